"""Arrays as text. A float is written with the fewest digits that give it back in its own type."""
import math
from typing import Any

from . import _core, _dtypes
from ._core import Array
from ._dtypes import DType
from ._plan import on_host
from ._trace import tracing

_MOST_SHOWN = 1000  # elements; a larger array shows only the ends of each axis
_SHOWN_AT_AN_END = 3
_LINE_WIDTH = 100


def _float_text(value: float, dtype: DType) -> str:
    if dtype is not _dtypes.float64 and math.isfinite(value):
        shorter = (float(f"{value:.{digits}e}") for digits in range(17))
        value = next((x for x in shorter if _core.read_numbers(_core.number(x, dtype)) == value), value)
    return repr(value)


def _element_text(value: Any, dtype: DType) -> str:
    if dtype in _dtypes.PART_OF:
        real, imag = (_float_text(part, _dtypes.PART_OF[dtype]) for part in (value.real, value.imag))
        return f"{real}{'' if imag.startswith('-') else '+'}{imag}j"
    return _float_text(value, dtype) if dtype in _dtypes.REALS else str(value)


def _words(x: Array, is_cut: bool) -> Any:
    """Nested lists of text, with an ellipsis for what is left out."""
    if x.ndim == 0:
        return _element_text(_core.read_numbers(on_host(x)), x.dtype)
    if is_cut and len(x) > 2 * _SHOWN_AT_AN_END:
        return [*_words(x[:_SHOWN_AT_AN_END], is_cut), ..., *_words(x[-_SHOWN_AT_AN_END:], is_cut)]
    return [_words(row, is_cut) for row in (on_host(x) if x.size <= _MOST_SHOWN else x)]


def _width(words: Any) -> int:
    return max(map(_width, words)) if isinstance(words, list) else 0 if words is ... else len(words)


def _lay_out(words: Any, rank: int, width: int, indent: int) -> str:
    if words is ...:
        return "..."
    if rank == 0:
        return f"{words:>{width}}"
    items = [_lay_out(item, rank - 1, width, indent + 1) for item in words]
    if rank == 1:
        count = max((_LINE_WIDTH - indent) // (width + 2), 1)
        items = [", ".join(items[i:i + count]) for i in range(0, len(items), count)]
    return "[" + ("," + "\n" * max(rank - 1, 1) + " " * (indent + 1)).join(items) + "]"


def _body(x: Array, indent: int) -> str:
    if x._cell is not None:
        return "<traced>"
    if x.size == 0:
        return "[]"
    with tracing(None):
        words = _words(x, x.size > _MOST_SHOWN)
    return _lay_out(words, x.ndim, _width(words), indent)


def to_str(x: Array) -> str:
    return to_repr(x) if x._cell is not None else _body(x, 0)


def to_repr(x: Array) -> str:
    hides_shape = x._cell is not None or x.size > _MOST_SHOWN or (x.size == 0 and x.ndim > 1)
    shape = f", shape={x.shape}" if hides_shape else ""
    device = "" if x.device is _core.as_device(None) else f", device={x.device!r}"
    return f"Array({_body(x, len('Array('))}{shape}, dtype={x.dtype}{device})"
