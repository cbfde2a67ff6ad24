"""A finished trace, ready to be run on arguments like those that it saw."""
from typing import Any

from . import _core
from ._core import Array
from ._graph import Node
from ._plan import Plan
from ._trace import Cell, Trace
from ._trees import flatten, make_container


class Recording:
    """The first `argument_count` of the trace's outside arrays are arguments, and the rest were captured."""

    def __init__(self, trace: Trace, argument_count: int, result: object) -> None:
        leaves: list[Array] = []
        self._structure = flatten(result, leaves)
        cells = [trace.cell_of(x) for x in leaves]
        outside = {cell: (position, cell.leaf) for position, cell in enumerate(trace.outside) if cell.leaf}
        self._captured = [leaf.array for position, leaf in outside.values() if position >= argument_count]

        # A result that is a view of an outside array stays one, as it would without a trace.
        computed: dict[Cell, Node] = {}
        shared: dict[Cell, tuple[int, Array | None, int]] = {}
        for x, cell in zip(leaves, cells, strict=True):
            root = cell.root or cell
            if root in outside and not cell.moves:
                like = None if cell is root else cell.layout
                shared[cell] = outside[root][0], like, cell.layout._offset - root.layout._offset
            else:
                computed[cell] = trace.node_of(x)
        self._shared = list(shared.values())
        places = {cell: i for i, cell in enumerate([*computed, *shared])}
        self._places: list[int] | None = [places[cell] for cell in cells]
        if not shared and len(computed) == len(cells):
            self._places = None

        updated = [(position, leaf, cell.node) for cell, (position, leaf) in outside.items() if cell.node is not leaf]
        written = {position for position, _, _ in updated}
        self.updates = bool(written)
        self._is_written = bytes(i in written for i in range(len(trace.outside)))
        arguments = {leaf: position for position, leaf in outside.values() if position < argument_count}
        plan = Plan(list(computed.values()), [(leaf, node) for _, leaf, node in updated], arguments, trace.pinned)
        self._run = (plan.direct or plan).run
        # The plan keeps nodes, which must not keep this call's arguments alive.
        for leaf in arguments:
            leaf.array = _core.traced(leaf.array, None)

    def writes_shared_memory(self, arguments: list[Array]) -> bool:
        """Whether an array that it updates may overlap another, which the trace took to be apart."""
        return self.updates and _core.writes_overlap(arguments + self._captured, self._is_written)

    def _in_order(self, computed: tuple[Array, ...], arguments: list[Array], places: list[int]) -> list[Array]:
        arrays, outside = list(computed), arguments + self._captured
        for position, like, offset in self._shared:
            x = outside[position]
            arrays.append(x if like is None
                          else _core.strided(x, like.dtype, like.shape, like._strides, offset, like._is_read_only))
        return [arrays[place] for place in places]

    def run(self, arguments: list[Array]) -> Any:
        computed = self._run(arguments)
        arrays = computed if self._places is None else self._in_order(computed, arguments, self._places)
        return arrays[0] if self._structure is None else _core.rebuild(self._structure, arrays, make_container)
