"""The values that a trace records."""
from typing import NamedTuple

from ._core import Array


class Node:
    """A template on earlier nodes, or a leaf, whose `array` has data. Otherwise `array` gives only the layout."""

    __slots__ = ("array", "has_gradient", "index", "is_loose", "is_scalar", "operands", "template", "varies")

    def __init__(self, index: int, array: Array, template: str, operands: "tuple[Operand, ...]") -> None:
        self.index, self.array, self.template, self.operands = index, array, template, operands
        self.varies = False  # its value may differ in another call
        self.is_loose = False  # so may its shape, which follows from a slice with a traced bound
        self.is_scalar = array.ndim == 0  # and so is all that it is computed from
        self.has_gradient = False  # it is computed from what `grad` differentiates by
        for operand in operands:
            if isinstance(operand, Node):
                if operand.has_gradient:
                    self.has_gradient = "floating" in array.dtype._kind or "{y}" in template
                self.varies |= operand.varies
                self.is_loose |= operand.is_loose and array.ndim > 0
                self.is_scalar &= operand.is_scalar
            elif isinstance(operand, Bound):
                self.varies |= operand.node.varies


class Bound(NamedTuple):
    """A traced integer that serves as a size, and so is computed before the program that uses it."""

    node: Node


Operand = Node | Bound | int
