"""A template is program text with a place, such as {0}, for each operand.

It is an expression, or statements that assign {y}, or {y}_0, {y}_1 and so on for several results. An operand is an
array, or a Python integer for a size. Only our own words and checked integers go into a template.
"""
from collections.abc import Sequence

from ._core import Device, Program


def places(first: int, count: int) -> str:
    """A tuple of operands."""
    return "(" + "".join([f"{{{i}}}," for i in range(first, first + count)]) + ")"


def fill(template: str, result: str, operands: Sequence[str]) -> str:
    text = template.format(*operands, y=result)
    return text if "{y}" in template else f"{result} = {text}"


def _program_of(device: Device, template: str, count: int) -> Program:
    names = tuple(f"a{i}" for i in range(count))
    return Program(device, fill(template, "y", names), names, None)


Program.from_template = staticmethod(_program_of)
