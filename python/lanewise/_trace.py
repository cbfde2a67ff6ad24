"""Records what a function does to arrays, as nodes.

Nodes are values, but arrays change and share memory. So a traced array has a cell, which holds its present node. A
view's cell reads and writes through its parent's.
"""
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from . import _core
from ._core import Array, Device
from ._dtypes import DType
from ._graph import Bound, Node, Operand
from ._plan import Plan, on_host
from ._templates import places


class View(NamedTuple):
    """Templates on the parent and the sizes. `write` gives the parent's value after the view has become {v}.

    A node among the sizes is an index that the program itself computes. Only a write needs it beforehand.
    """

    read: str
    write: str
    sizes: tuple[Operand, ...] = ()
    is_loose: bool = False


class Cell:
    __slots__ = ("layout", "leaf", "moves", "node", "parent", "root", "seen", "trace", "view")

    def __init__(self, trace: "Trace", node: Node, layout: Array) -> None:
        self.trace, self.node, self.layout = trace, node, layout
        self.leaf: Node | None = None  # of an array from outside, to which changes go back
        self.parent: Cell | None = None
        self.root: Cell | None = None  # of a view
        self.view = View("", "")
        self.seen = node  # the parent's node when this was last read
        self.moves = False  # it is a view whose place may differ in another call

    def pin(self) -> None:
        """The extension calls this when Python looks at the shape. The root's shape decides the strides."""
        for node in self.node, (self.root or self).node:
            if node.is_loose:
                node.is_loose = False
                self.trace.pinned.append(node)


@contextmanager
def tracing(trace: "Trace | None") -> Iterator[None]:
    """None pauses the recording."""
    outer = _core.swap_trace(trace)
    try:
        yield
    finally:
        _core.swap_trace(outer)


def layout_of(x: Array) -> Array:
    """A blank like `x`, whose shape can be read without pinning it: for checks that the library will repeat."""
    return _core.traced(x, None)


def _rounded(template: str, dtype: DType) -> str:
    """A program would keep f16 as f32, and leave a float made of integers untyped. A separate call does neither."""
    return f"{dtype._spelling}({template})" if "floating" in dtype._kind else template


class Trace:
    """`is_kept` says that it will serve other calls, so Python may not look at values that vary."""

    def __init__(self, is_kept: bool) -> None:
        self.is_kept = is_kept
        self.pinned: list[Node] = []  # loose, until Python looked at their shapes
        self.outside: list[Cell] = []  # of the arguments and the captured arrays
        self._captured: dict[int, Cell] = {}
        self._node_count = 0
        self._values: dict[Node, Array] = {}
        self._scopes: list[tuple[int, dict[Node, Node]]] = []

    def close(self) -> None:
        """Cells and their trace refer to each other, which would keep the caller's arrays until a collection."""
        self.outside, self.pinned, self._captured, self._values = [], [], {}, {}

    # ---- Nodes ----

    def _new_node(self, array: Array, template: str = "", operands: tuple[Operand, ...] = ()) -> Node:
        self._node_count += 1
        return Node(self._node_count, array, template, operands)

    def add(self, layout: Array, template: str, *operands: Operand) -> Node:
        if self._scopes:
            operands = tuple([self._enter(x, len(self._scopes)) if isinstance(x, Node) else x for x in operands])
        return self._new_node(layout, template, operands)

    def _enter(self, node: Node, depth: int) -> Node:
        if depth == 0 or node.index > self._scopes[depth - 1][0]:
            return node
        entered = self._scopes[depth - 1][1]
        if node not in entered:
            # The compiler merges equal values, but never the target of a gradient, even of one that is not used.
            entered[node] = self._new_node(node.array, "{y} = {0}; {y}_ = grad({y}, {y})",
                                           (self._enter(node, depth - 1),))
        return entered[node]

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Earlier values are as opaque in here as inputs are. A gradient's bits depend on which values are merged,
        and must not depend on whether the work before it was traced too."""
        self._scopes.append((self._node_count, {}))
        try:
            yield
        finally:
            self._scopes.pop()

    # ---- Cells ----

    def wrap(self, node: Node) -> Array:
        return _core.traced(node.array, Cell(self, node, node.array))

    def constant(self, x: Array) -> Array:
        """For an array that nothing else refers to."""
        return self.wrap(self._new_node(x))

    def admit(self, x: Array) -> Cell:
        leaf = self._new_node(x)
        leaf.varies = True
        cell = Cell(self, leaf, layout_of(x))
        cell.leaf = leaf
        self.outside.append(cell)
        return cell

    def cell_of(self, x: Array) -> Cell:
        cell = x._cell
        if cell is None:
            if id(x) not in self._captured:
                self._captured[id(x)] = self.admit(x)
            return self._captured[id(x)]
        if cell.trace is not self:
            raise TypeError("a traced array was kept from another call of compile or grad: return it from there")
        return cell

    @staticmethod
    def _change(cell: Cell, node: Node) -> None:
        """An array's shape is the same for its whole life."""
        node.is_loose, cell.node = cell.node.is_loose, node

    def _read(self, cell: Cell) -> Node:
        if cell.parent is None:
            return cell.node
        chain = []
        while cell.parent is not None:
            chain.append(cell)
            cell = cell.parent
        node = cell.node
        for view in reversed(chain):
            if view.seen is not node:
                view.seen = node
                self._change(view, self.add(view.layout, view.view.read, node, *view.view.sizes))
            node = view.node
        return node

    def node_of(self, x: Array) -> Node:
        return self._new_node(x) if x.device is None else self._read(self.cell_of(x))

    def view(self, x: Array, layout: Array, view: View) -> Array:
        parent = self.cell_of(x)
        seen = self._read(parent)
        layout = layout_of(layout)
        cell = Cell(self, self.add(layout, view.read, seen, *view.sizes), layout)
        cell.parent, cell.root, cell.view, cell.seen = parent, parent.root or parent, view, seen
        cell.node.is_loose |= view.is_loose
        cell.moves = parent.moves or seen.is_loose or not all(isinstance(size, int) for size in view.sizes)
        return _core.traced(layout, cell)

    def allocate(self, shape: tuple[int, ...], dtype: DType, device: Device) -> Array:
        template = f"zeros({places(0, len(shape))}, dtype={dtype._spelling})"
        return self.wrap(self.add(_core.blank(shape, dtype, device), template, *shape))

    def allocate_like(self, x: Array, dtype: DType, device: Device) -> Array:
        if device is not x.device or not self.cell_of(x).node.is_loose:
            return self.allocate(x.shape, dtype, device)
        layout = _core.blank(layout_of(x).shape, dtype, device)
        return self.wrap(self.add(layout, f"zeros({{0}}.shape, dtype={dtype._spelling})", self.node_of(x)))

    def value_of(self, x: Array, is_rounded: bool) -> Array:
        """For Python to look at. No gradient is lost with a value that `is_rounded` to a bool or an integer."""
        node = self.node_of(x)
        if node.varies and self.is_kept:
            raise TypeError("a compiled function cannot look at the value of a traced array, to branch on it or to "
                            "size a result, since that may differ in the next call: use lanewise.where, pass a "
                            "Python number, or do this outside compile")
        if node.has_gradient and self._scopes and not is_rounded:
            raise TypeError("grad cannot follow a float into Python or another library, and its gradient would be "
                            "lost: compute with lanewise's functions, or pass it through stop_gradient first")
        return self.peek(node)

    def peek(self, node: Node) -> Array:
        """The value in this call, on the host."""
        if node not in self._values:
            self._values[node] = on_host(Plan([node], (), {}).run([])[0] if node.template else node.array)
        return self._values[node]

    # ---- What the extension calls instead of computing ----

    def apply(self, op: str, layout: Array, operands: tuple[Array, ...]) -> Array:
        template = _rounded(op + ("({0})", "({0}, {1})", "({0}, {1}, {2})")[len(operands) - 1], layout.dtype)
        return self.wrap(self.add(layout, template, *map(self.node_of, operands)))

    def reduce(self, op: str, layout: Array, x: Array, axes: tuple[int, ...], keepdims: int) -> Array:
        template = _rounded(f"{op}({{0}}, axis={axes}, keepdims={bool(keepdims)})", layout.dtype)
        return self.wrap(self.add(layout, template, self.node_of(x)))

    def call(self, template: str, layouts: tuple[Array, ...], operands: Sequence[Array | int]) -> tuple[Array, ...]:
        nodes = [x if isinstance(x, int) else self.node_of(x) for x in operands]
        if "{y}" not in template:
            return (self.wrap(self.add(layouts[0], _rounded(template, layouts[0].dtype), *nodes)),)
        whole = self.add(layouts[0], template, *nodes)
        return tuple(self.wrap(self._new_node(layout, _rounded(f"{{0}}_{i}", layout.dtype), (whole,)))
                     for i, layout in enumerate(layouts))

    def assign(self, target: Array, source: Array) -> None:
        cell = self.cell_of(target)
        if (cell.layout.size == 0 and not cell.node.is_loose) or self._is_same_place(cell, source):
            return
        value = "{0}" + "[0]" * (source.ndim - target.ndim)
        if source.dtype is not target.dtype:
            value = f"{target.dtype._spelling}({value})"
        if source.ndim > target.ndim:
            self.cell_of(source).pin()
        node = self.node_of(source)
        if cell.node.is_loose:
            node = self.add(cell.layout, f"broadcast_to({value}, {{1}}.shape)", node, self._read(cell))
        elif not node.is_loose and source.shape == target.shape:
            node = self.add(cell.layout, value, node)
        else:
            node = self.add(cell.layout, f"broadcast_to({value}, {places(1, target.ndim)})", node, *target.shape)
        while cell.parent is not None:
            sizes = [Bound(size) if isinstance(size, Node) else size for size in cell.view.sizes]
            template = cell.view.write.replace("{v}", f"{{{len(sizes) + 1}}}")
            cell = cell.parent
            node = self.add(cell.layout, template, self._read(cell), *sizes, node)
        self._change(cell, node)

    def _is_same_place(self, cell: Cell, source: Array) -> bool:
        """Python follows `x[i] += 1` by assigning the view to itself."""
        other = source._cell
        return (other is not None and (other.root or other) is (cell.root or cell) and not cell.moves
                and not other.moves and source._offset == cell.layout._offset
                and _core.signature([source]) == _core.signature([cell.layout]))
