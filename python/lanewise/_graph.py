"""The values that a trace records."""
from dataclasses import dataclass

from ._core import Array


class Node:
    """A template on earlier nodes, or a leaf, whose `array` has data. Otherwise `array` gives only the layout."""

    __slots__ = ("array", "index", "operands", "template", "varies")

    def __init__(self, index: int, array: Array, template: str, operands: "tuple[Operand, ...]", varies: bool) -> None:
        self.index, self.array, self.template, self.operands = index, array, template, operands
        self.varies = varies  # it may differ in another call


@dataclass(frozen=True, eq=False)
class Guard:
    """A subscript with traced bounds, and the extent that it gave in the trace; None for a single index."""

    start: Node | int | None
    stop: Node | int | None
    step: int
    axis_extent: int
    extent: int | None

    def nodes(self) -> list[Node]:
        return [bound for bound in (self.start, self.stop) if isinstance(bound, Node)]

    def holds(self, values: dict[Node, int]) -> bool:
        start = values[self.start] if isinstance(self.start, Node) else self.start
        stop = values[self.stop] if isinstance(self.stop, Node) else self.stop
        if self.extent is None:
            return start is not None and -self.axis_extent <= start < self.axis_extent
        return len(range(self.axis_extent)[start:stop:self.step]) == self.extent


@dataclass(frozen=True, eq=False)
class Bound:
    """A traced integer that serves as a size, and so is computed before the program that uses it."""

    node: Node
    guard: Guard


Operand = Node | Bound | int
