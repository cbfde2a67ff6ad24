"""Turns traced nodes into one program, and runs it."""
import functools
import itertools
from collections.abc import Sequence

from . import _core
from ._core import Array, Device, Launch, Program
from ._dtypes import DType, int64
from ._graph import Bound, Node, Operand
from ._templates import fill

# Numbers and sizes are inputs, so that new values build no kernel. A program has room for only 4,096 inputs, so
# further numbers go into one table for each type, and further sizes into the text.
_MOST_NUMBERS = _MOST_SIZES = 1024

_program = functools.lru_cache(maxsize=64)(Program)


class ShapeChanged(Exception):
    """A shape that Python looked at is not what it was in the trace. Nothing has been written."""


def on_host(x: Array) -> Array:
    return x if x.device is None or x.device._is_host else _core.transfer(x, _core.as_device(None))


def within_reach(bound: int) -> int:
    """Further out, a bound has the same effect, and could overflow."""
    return max(-1 << 62, min(bound, 1 << 62))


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
            return self.bounds.setdefault(operand.node, f"b{len(self.bounds)}")
        if operand not in self._sizes:
            if len(self._sizes) == _MOST_SIZES:
                return f"({operand})"
            self._sizes[operand] = f"n{len(self._sizes)}"
            self.fixed[self._sizes[operand]] = operand
        return self._sizes[operand]


class _Shapes:
    """Finds the shapes of nodes from the traced bounds, by a program that asks the library for them and no more."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        cpu = _core.as_device(None)
        text = _Text(_needed_by(nodes), {}, cpu)
        extents = [f"{text.names[node]}.shape[{axis}]" for node in nodes for axis in range(node.array.ndim)]
        outputs = tuple(f"y{i}" for i in range(len(extents)))
        text.lines += [f"{name} = {extent}" for name, extent in zip(outputs, extents, strict=True)]
        self.bounds = list(text.bounds)
        program = _program(cpu, "\n".join(text.lines), (*text.fixed, *text.bounds.values()), outputs)
        stand_ins = tuple(x if isinstance(x, int) or x.device is None
                          else _core.broadcast(_core.allocate((), x.dtype, cpu), x.shape) for x in text.fixed.values())
        self._blanks = (_core.blank((), int64, cpu),) * len(extents)
        self._launch = Launch(program, (), stand_ins, self._blanks, ())
        self._ranks = [node.array.ndim for node in nodes]

    def find(self, values: dict[Node, int]) -> list[tuple[int, ...]]:
        sizes = tuple(map(values.__getitem__, self.bounds))
        extents = map(_core.read_numbers, self._launch.run([], sizes, self._blanks))
        return [tuple(itertools.islice(extents, rank)) for rank in self._ranks]


class Plan:
    """Computes `results` as new arrays, and writes each of `updates`, a leaf and its new value, in place.

    `arguments` gives the position of each leaf that a run supplies. The other leaves are kept. The nodes in `pinned`
    must have the shapes that they had in the trace.
    """

    def __init__(self, results: Sequence[Node], updates: Sequence[tuple[Node, Node]], arguments: dict[Node, int],
                 pinned: Sequence[Node] = ()) -> None:
        values = [*results, *(value for _, value in updates)]
        nodes = _needed_by([*values, *(leaf for leaf, _ in updates)])
        device = _device_of(nodes) if nodes else _core.as_device(None)
        text = _Text(nodes, arguments, device)
        targets = [text.names[leaf] for leaf, _ in updates]
        text.lines += [f"y{i} = {text.names[value]}" for i, value in enumerate(values)]
        text.lines += [f"{name} = y{i}" for i, name in enumerate(targets, len(results))]
        inputs = (*text.arguments, *text.fixed, *text.bounds.values())
        places = {name: i for i, name in enumerate(inputs)}
        outputs = (*(f"y{i}" for i in range(len(results))), *targets)
        self._blanks = tuple(_core.blank(node.array.shape, node.array.dtype, device) for node in results)
        self._launch = None if not outputs else Launch(
            _program(device, "\n".join(text.lines), inputs, outputs), tuple(text.arguments.values()),
            tuple(text.fixed.values()), self._blanks, tuple(places[name] for name in targets))

        self._pinned_shapes = [node.array.shape for node in pinned]
        self._loose = [i for i, node in enumerate(results) if node.is_loose]
        self._shapes = _Shapes([*pinned, *(results[i] for i in self._loose)]) if pinned or self._loose else None
        self._bounds = list(text.bounds)
        # Bounds may be on another device than the work, as a position on the host is for an array on a GPU.
        groups: dict[Device, list[Node]] = {}
        self._given: dict[Node, int] = {}
        for node in dict.fromkeys(self._bounds + (self._shapes.bounds if self._shapes else [])):
            if node in arguments:
                self._given[node] = arguments[node]
            else:
                groups.setdefault(node.array.device, []).append(node)
        self._preludes = [(group, Plan(group, (), arguments)) for group in groups.values()]
        self.direct = None if self._bounds or self._shapes else self._launch  # its `run` does the same, sooner

    def _find_bounds(self, arguments: list[Array]) -> dict[Node, int]:
        found = [(node, arguments[position]) for node, position in self._given.items()]
        for nodes, plan in self._preludes:
            found += zip(nodes, plan.run(arguments), strict=True)
        return {node: within_reach(_core.read_numbers(on_host(x))) for node, x in found}

    def run(self, arguments: list[Array]) -> tuple[Array, ...]:
        try:
            values = self._find_bounds(arguments)
            shapes = self._shapes.find(values) if self._shapes else []
        except (ValueError, IndexError) as error:
            # With the new shapes, Python might have taken another way.
            if self._pinned_shapes:
                raise ShapeChanged from error
            raise
        if shapes[:len(self._pinned_shapes)] != self._pinned_shapes:
            raise ShapeChanged
        blanks = list(self._blanks)
        for i, shape in zip(self._loose, shapes[len(self._pinned_shapes):], strict=True):
            blanks[i] = _core.blank(shape, blanks[i].dtype, blanks[i].device)
        sizes = tuple(map(values.__getitem__, self._bounds))
        return self._launch.run(arguments, sizes, tuple(blanks)) if self._launch else ()
