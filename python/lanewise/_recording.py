"""A finished trace, ready to be run on arguments like those that it saw."""
from collections.abc import Sequence
from typing import Any

from . import _core
from ._core import Array
from ._graph import Node
from ._plan import Plan
from ._trace import Cell, Trace
from ._trees import flatten, rebuild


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
        self._computed_count = len(computed)
        self._shared = list(shared.values())
        places = {cell: i for i, cell in enumerate([*computed, *shared])}
        self._places = [places[cell] for cell in cells]

        updated = [(position, leaf, cell.node) for cell, (position, leaf) in outside.items() if cell.node is not leaf]
        self._written = {position for position, _, _ in updated}
        arguments = {leaf: position for position, leaf in outside.values() if position < argument_count}
        self._plan = Plan(list(computed.values()), [(leaf, node) for _, leaf, node in updated], arguments, trace.guards)
        # The plan's guards keep nodes, which must not keep this call's arguments alive.
        for leaf in arguments:
            leaf.array = _core.traced(leaf.array, None)

    def writes_shared_memory(self, arguments: Sequence[Array]) -> bool:
        """Whether an array that it updates may overlap another, which the trace took to be apart."""
        if not self._written:
            return False
        spans = sorted([(x._span, i in self._written) for i, x in enumerate([*arguments, *self._captured]) if x.size])
        reach = written_reach = (-1, 0)
        for (buffer, first, end), is_written in spans:
            if (buffer, first) < (reach if is_written else written_reach):
                return True
            reach = max(reach, (buffer, end))
            if is_written:
                written_reach = buffer, end
        return False

    def run(self, arguments: Sequence[Array]) -> Any:
        arrays: Sequence[Array] = self._plan.run(arguments)
        if self._shared:
            outside = [*arguments, *self._captured]
            arrays = [*arrays[:self._computed_count]]
            for position, like, offset in self._shared:
                x = outside[position]
                arrays.append(x if like is None
                              else _core.strided(x, like.shape, like._strides, offset, like._is_read_only))
        if self._structure is None:
            return arrays[0]
        return rebuild(self._structure, map(arrays.__getitem__, self._places))
