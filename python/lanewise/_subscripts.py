"""x[key] and x[key] = value, for all but the plain subscripts that the extension handles, by NumPy's rules."""
import math
import operator
from typing import Any

from . import _core, _dtypes
from ._conversion import asarray, cast, copy_of, is_foreign_array
from ._core import Array, current_trace
from ._creation import positions
from ._dtypes import Number
from ._graph import Bound, Operand
from ._plan import within_reach
from ._searching import nonzero
from ._trace import Trace, View
from ._views import broadcast_shapes, broadcast_to, moveaxis, reshape, untraced

_ALL = slice(None)


def _part_of(item: Any, x: Array) -> Any:
    """None, an ellipsis, a slice, an integer, or an array of integers or bools."""
    if item is None or item is ... or type(item) in (int, slice):
        return item
    if type(item) is not Array:
        if hasattr(item, "__index__") and not isinstance(item, bool) and not hasattr(item, "__len__"):
            return operator.index(item)
        if not isinstance(item, bool | list | tuple | range) and not is_foreign_array(item):
            raise IndexError(f"an index is an integer, a slice, None, an ellipsis or an array, not {type(item)}")
        is_empty_list = isinstance(item, list | tuple | range) and not item
        item = asarray(item, dtype=_dtypes.int64 if is_empty_list else None, device=x.device)
    if item.dtype is not _dtypes.bool and item.dtype not in _dtypes.INTEGERS:
        raise IndexError(f"an array of indices holds integers or bools, not {item.dtype}")
    return item


def _is_mask(part: object) -> bool:
    return type(part) is Array and part.dtype is _dtypes.bool


def _is_advanced(part: object) -> bool:
    return type(part) is Array and (part.ndim > 0 or part.dtype is _dtypes.bool)


def _axes_used(part: Any) -> int:
    return part.ndim if _is_mask(part) else part is not None and part is not ...


def _parts_of(x: Array, key: Any) -> tuple[list[Any], int]:
    """Also gives how many axes an ellipsis stands for."""
    parts = [_part_of(item, x) for item in (key if isinstance(key, tuple) else (key,))]
    used = sum(map(_axes_used, parts))
    if sum(part is ... for part in parts) > 1:
        raise IndexError("a subscript can have only one ellipsis")
    if used > x.ndim:
        raise IndexError(f"{used} indices are too many for an array of {x.ndim} axes")
    return parts, x.ndim - used


class _TracedSubscript:
    """Builds the text of a plain subscript, and a key that gives its layout in this call."""

    def __init__(self, trace: Trace, x: Array) -> None:
        self.trace, self.device = trace, x.device
        self.words: list[str] = []
        self.key: list[Any] = []
        self.sizes: list[Operand] = []
        self.is_loose = False

    def _place(self, size: Operand) -> str:
        self.sizes.append(size)
        return f"{{{len(self.sizes)}}}"

    def _bound(self, bound: Any) -> tuple[str, int | None]:
        if bound is None:
            return "", None
        if type(bound) is Array and bound.ndim == 0 and bound.dtype in _dtypes.INTEGERS:
            node = self.trace.node_of(bound)
            self.is_loose |= node.varies and self.trace.is_kept
            return self._place(Bound(node)), within_reach(_core.read_numbers(self.trace.peek(node)))
        value = within_reach(operator.index(bound))
        return self._place(value), value

    def add_index(self, part: Array | int) -> None:
        if isinstance(part, int):
            self.key.append(part)
            self.words.append(self._place(part))
            return
        # A bound makes a view that costs nothing. But it would be computed twice, or wait for the device.
        node = self.trace.node_of(part)
        is_bound = part.device is not self.device or (node.is_scalar and self.device._is_host)
        if node.is_scalar and not is_bound:
            # The language would take it for a position, which must be on the host.
            node = self.trace.node_of(_core.max(part[None], None, False))
        self.key.append(0)
        self.words.append(self._place(Bound(node) if is_bound else node))

    def add_slice(self, part: slice) -> None:
        (start, first), (stop, end) = self._bound(part.start), self._bound(part.stop)
        step = 1 if part.step is None else within_reach(operator.index(part.step))
        self.key.append(slice(first, end, step))
        self.words.append(f"{start}:{stop}:{step if abs(step) == 1 else self._place(step)}")


def _view(x: Array, parts: list[Any], spare: int) -> Array:
    trace = current_trace()
    if trace is None:
        return _core.subscripted(untraced(x), tuple([int(p) if type(p) is Array else p for p in parts]))
    subscript = _TracedSubscript(trace, x)
    for part in parts:
        if part is None:
            subscript.key.append(None)
            subscript.words.append("None")
        elif part is ... or type(part) is slice:
            for _ in range(spare if part is ... else 1):
                subscript.add_slice(_ALL if part is ... else part)
        else:
            subscript.add_index(part)
    text = ", ".join(subscript.words) or "..."
    view = View(f"{{0}}[{text}]", f"{{y}} = {{0}}; {{y}}[{text}] = {{v}}", tuple(subscript.sizes), subscript.is_loose)
    return trace.view(x, _core.subscripted(x, tuple(subscript.key)), view)


def _check_mask(mask: Array, lengths: tuple[int, ...]) -> None:
    if any(own not in (0, length) for own, length in zip(mask.shape, lengths, strict=False)):
        raise IndexError(f"a mask of shape {mask.shape} does not fit axes of shape {lengths[:mask.ndim]}")


class _Selection:
    """A subscript with arrays, as one array of `indices` into the `count` axes of `view` from `axis` on."""

    def __init__(self, x: Array, parts: list[Any], spare: int) -> None:
        plain: list[Any] = []
        chosen: dict[int, Array] = {}  # by the axis of the view
        axis = 0
        for part in parts:
            if part is ...:
                plain += [_ALL] * spare
                axis += spare
                continue
            if _is_mask(part):
                _check_mask(part, x.shape[axis:])
                chosen.update(enumerate(nonzero(part if part.ndim else part[None]), len(plain)))
                plain += [_ALL] * part.ndim or [None]
            elif part is None or type(part) is slice:
                plain.append(part)
            else:
                chosen[len(plain)] = asarray(part, device=x.device) if type(part) is int else part
                plain.append(_ALL)
            axis += _axes_used(part)
        picks = [i for i, part in enumerate(parts) if type(part) in (int, Array)]
        self.axis = min(chosen) if picks[-1] - picks[0] < len(picks) else 0
        self.count = len(chosen)
        self.view = moveaxis(x[tuple(plain)], tuple(chosen), range(self.axis, self.axis + self.count))
        shape, end = self.view.shape, self.axis + self.count
        self.before, self.lengths, self.after = shape[:self.axis], shape[self.axis:end], shape[end:]
        self.arrays = list(chosen.values())
        try:
            self.shape = broadcast_shapes(*[indices.shape for indices in self.arrays])
        except ValueError as error:
            raise IndexError(f"among the indices, {error}") from None

    def flat_indices(self) -> Array:
        """Checked, not negative, and row-major through the chosen axes."""
        total = None
        for indices, length in zip(self.arrays, self.lengths, strict=True):
            checked = _core.call(self.view.device, "take(arange({0}), {1})", length, broadcast_to(indices, self.shape))
            total = checked if total is None else total * length + checked
        assert total is not None
        return total

    def merged(self) -> Array:
        return reshape(self.view, (*self.before, math.prod(self.lengths), *self.after))

    def read(self) -> Array:
        indices = self.arrays[0] if self.count == 1 else self.flat_indices()
        return _core.call(None, f"take({{0}}, {{1}}, axis={self.axis})", self.merged(), indices)

    def write(self, value: Array) -> None:
        """Where an index comes twice, the last value wins."""
        indices = reshape(self.flat_indices(), -1)
        shape = (*self.before, *self.shape, *self.after)
        while value.ndim > len(shape) and value.shape[0] == 1:
            value = value[0]
        values = reshape(broadcast_to(cast(value, self.view.dtype), shape), (*self.before, indices.size, *self.after))
        if current_trace() is None and self.view.device._is_host and not self.view._is_read_only:
            _core.scatter(self.view, self.axis, self.count, indices, copy_of(values))
        elif values.size > 0:
            everywhere = positions(math.prod(self.lengths), self.view.device)
            order = _core.call(None, "argsort({0})", indices)
            last = order[_core.call(None, "searchsorted({0}, {1}, side='right')", indices[order], everywhere) - 1]
            is_hit = reshape(indices[last] == everywhere, (-1, *[1] * len(self.after)))
            taken = _core.call(None, f"take({{0}}, {{1}}, axis={self.axis})", values, last)
            _core.assign(self.view, reshape(_core.where(is_hit, taken, self.merged()), self.view.shape))


def get_item(x: Array, key: Any) -> Array:
    if type(key) is Array and key.ndim > 0 and x.ndim > 0 and key.dtype in _dtypes.INTEGERS:
        return _core.call(None, "take({0}, {1}, axis=0)", x, key)
    parts, spare = _parts_of(x, key)
    return _Selection(x, parts, spare).read() if any(map(_is_advanced, parts)) else _view(x, parts, spare)


def set_item(x: Array, key: Any, value: Any) -> None:
    parts, spare = _parts_of(x, key)
    if not any(map(_is_advanced, parts)):
        is_ready = isinstance(value, Array | Number)
        _core.assign(_view(x, parts, spare), value if is_ready else asarray(value, dtype=x.dtype, device=x.device))
        return
    if type(value) is not Array:
        value = asarray(value, dtype=x.dtype, device=x.device)
    mask = parts[0]
    if len(parts) == 1 and _is_mask(mask) and mask.shape == x.shape[:mask.ndim] and value.ndim <= spare:
        # No shape depends on the mask, so this can be compiled.
        value = broadcast_to(cast(value, x.dtype), x.shape[mask.ndim:])
        _core.assign(x, _core.where(mask[(..., *[None] * spare)], value, x))
    else:
        _Selection(x, parts, spare).write(value)
