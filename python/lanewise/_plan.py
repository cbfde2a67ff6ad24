"""Turns traced nodes into one program, and runs it."""
import functools
from collections.abc import Sequence

from . import _core
from ._core import Array, Device, Program
from ._dtypes import DType
from ._graph import Bound, Guard, Node, Operand
from ._templates import fill

# Numbers and sizes are inputs, so that new values build no kernel. A program has room for only 4,096 inputs, so
# further numbers go into one table for each type, and further sizes into the text.
_MOST_NUMBERS = _MOST_SIZES = 1024

_program = functools.lru_cache(maxsize=64)(Program)


class GuardError(Exception):
    """A subscript has another extent than it had in the trace. Nothing has been written."""


def on_host(x: Array) -> Array:
    return x if x.device is None or x.device._is_host else _core.transfer(x, _core.as_device(None))


def _needed_by(results: Sequence[Node]) -> list[Node]:
    found, waiting = set(results), list(results)
    while waiting:
        for operand in waiting.pop().operands:
            if type(operand) is Node and operand not in found:
                found.add(operand)
                waiting.append(operand)
    return sorted(found, key=lambda node: node.index)


def _device_of(nodes: Sequence[Node]) -> Device:
    devices = {node.array.device for node in nodes if node.array.device is not None}
    if len(devices) > 1:
        raise ValueError(f"a traced function runs on one device, but this uses {sorted(map(repr, devices))}")
    return devices.pop()


class _Text:
    """Names follow from the order of use, so that the same work always has the same text."""

    def __init__(self, nodes: Sequence[Node], arguments: dict[Node, int], device: Device) -> None:
        self.lines: list[str] = []
        self.names: dict[Node, str] = {}
        self.arguments: dict[str, int] = {}
        self.fixed: dict[str, Array | int] = {}
        self.bounds: dict[Node, str] = {}
        self.guards: set[Guard] = set()
        self._sizes: dict[int, str] = {}
        self._number_count = 0
        self._tables: dict[DType, list[Array]] = {}
        for node in nodes:
            self._add(node, f"v{len(self.names)}", arguments.get(node))
        for dtype, numbers in self._tables.items():
            table = _core.allocate((len(numbers),), dtype, None)
            _core.write_numbers(table, [_core.read_numbers(number) for number in numbers])
            self.fixed[f"table_{dtype}"] = _core.transfer(table, device)

    def _add(self, node: Node, name: str, position: int | None) -> None:
        self.names[node] = name
        is_number = node.array.device is None
        self._number_count += is_number
        if node.template:
            self.lines.append(fill(node.template, name, [self._name_of(operand) for operand in node.operands]))
        elif position is not None:
            self.arguments[name] = position
        elif is_number and self._number_count > _MOST_NUMBERS and not node.array._is_untyped:
            table = self._tables.setdefault(node.array.dtype, [])
            self.lines.append(f"{name} = table_{node.array.dtype}[{len(table)}]")
            table.append(node.array)
        else:
            self.fixed[name] = node.array

    def _name_of(self, operand: Operand) -> str:
        if isinstance(operand, Node):
            return self.names[operand]
        if isinstance(operand, Bound):
            self.guards.add(operand.guard)
            return self.bounds.setdefault(operand.node, f"b{len(self.bounds)}")
        if operand not in self._sizes:
            if len(self._sizes) == _MOST_SIZES:
                return f"({operand})"
            self._sizes[operand] = f"n{len(self._sizes)}"
            self.fixed[self._sizes[operand]] = operand
        return self._sizes[operand]


class Plan:
    """Computes `results` as new arrays, and writes each of `updates`, a leaf and its new value, in place.

    `arguments` gives the position of each leaf that a run supplies. The other leaves are kept.
    """

    def __init__(self, results: Sequence[Node], updates: Sequence[tuple[Node, Node]], arguments: dict[Node, int],
                 guards: Sequence[Guard] = ()) -> None:
        values = [*results, *(value for _, value in updates)]
        nodes = _needed_by([*values, *(leaf for leaf, _ in updates)])
        device = _device_of(nodes) if nodes else _core.as_device(None)
        text = _Text(nodes, arguments, device)
        targets = [text.names[leaf] for leaf, _ in updates]
        text.lines += [f"y{i} = {text.names[value]}" for i, value in enumerate(values)]
        text.lines += [f"{name} = y{i}" for i, name in enumerate(targets, len(results))]
        inputs = (*text.arguments, *text.fixed, *text.bounds.values())
        outputs = (*(f"y{i}" for i in range(len(results))), *targets)
        self._program = _program(device, "\n".join(text.lines), inputs, outputs) if outputs else None
        self._positions = list(text.arguments.values())
        self._fixed = tuple(text.fixed.values())
        self._blanks = tuple(_core.blank(node.array.shape, node.array.dtype, device) for node in results)
        self._targets = [inputs.index(name) for name in targets]

        self._guards = text.guards.union(guards)
        self._bounds = list(text.bounds)
        # Bounds may be on another device than the work, as a position on the host is for an array on a GPU.
        groups: dict[Device, list[Node]] = {}
        for node in sorted({node for guard in self._guards for node in guard.nodes()}, key=lambda node: node.index):
            groups.setdefault(node.array.device, []).append(node)
        self._preludes = [(group, Plan(group, (), arguments)) for group in groups.values()]

    def _find_bounds(self, arguments: Sequence[Array]) -> tuple[int, ...]:
        values = {node: _core.read_numbers(on_host(value))
                  for nodes, plan in self._preludes for node, value in zip(nodes, plan.run(arguments), strict=True)}
        if not all(guard.holds(values) for guard in self._guards):
            raise GuardError
        return tuple([min(values[node], 1 << 62) for node in self._bounds])

    def run(self, arguments: Sequence[Array]) -> tuple[Array, ...]:
        inputs = (*map(arguments.__getitem__, self._positions), *self._fixed)
        if self._preludes:
            inputs += self._find_bounds(arguments)
        outputs = (*self._blanks, *map(inputs.__getitem__, self._targets)) if self._targets else self._blanks
        return self._program.run(inputs, outputs) if self._program else ()
