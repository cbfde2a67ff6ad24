"""lanewise.grad and lanewise.value_and_grad"""
import functools
from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._arguments import integers
from ._conversion import asarray, is_foreign_array
from ._core import Array
from ._dtypes import REALS
from ._recording import Recording
from ._trace import Trace, View, tracing
from ._trees import Structure, flatten, keep, rebuild, walker

_ITSELF = View("{0}", "{v}")


@walker
def _as_variable(value: object, arrays: list[Array]) -> Structure:
    if value is None:
        return keep(value, arrays)
    if not isinstance(value, float) and not is_foreign_array(value):
        raise TypeError(f"grad differentiates by floats and arrays of them, not by {type(value)}")
    arrays.append(asarray(value))
    return None


def _split(result: Any, has_aux: bool) -> Array:
    if has_aux and not (isinstance(result, tuple | list) and len(result) == 2):
        raise TypeError("with has_aux, the function must return a pair: the value, and anything else")
    value = result[0] if has_aux else result
    if not isinstance(value, Array) or value.ndim > 0 or value.dtype not in REALS:
        found = f"{value.dtype} of shape {value.shape}" if isinstance(value, Array) else type(value)
        raise TypeError(f"grad needs a function that returns a 0-d array of real floats, not {found}")
    return value


def _differentiate(trace: Trace, function: Callable[..., Any], args: Sequence[Any], positions: tuple[int, ...],
                   has_aux: bool) -> tuple[Any, tuple[Any, ...]]:
    if len({i % len(args) for i in positions if -len(args) <= i < len(args)}) < len(positions):
        raise TypeError(f"argnums is {positions}, but must name different ones of the {len(args)} positional arguments")
    arrays: list[Array] = []
    structure = flatten(tuple(args[i] for i in positions), arrays, _as_variable)
    for x in arrays:
        if x.dtype not in REALS:
            raise TypeError(f"grad differentiates by real floats, not by {x.dtype}")
    # Each gets a name of its own, so that a use of the same array from elsewhere counts as a constant.
    variables = [trace.view(x, x, _ITSELF) for x in arrays]
    targets = [trace.node_of(x) for x in variables]
    for target in targets:
        target.has_gradient = True
    args = list(args)
    for i, tree in zip(positions, rebuild(structure, variables), strict=True):
        args[i] = tree
    with trace.scope():
        result = function(*args)
    value = trace.node_of(_split(result, has_aux))
    gradients = (trace.add(_core.blank(x.shape, x.dtype, x.device), x.dtype._spelling + "(grad({0}, {1}))",
                           value, target) for x, target in zip(arrays, targets, strict=True))
    return result, rebuild(structure, map(trace.wrap, gradients))


def _transformed(function: Callable[..., Any], argnums: int | Sequence[int], has_aux: bool,
                 pick: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    if not callable(function):
        raise TypeError(f"grad needs a function, not {type(function)}")
    positions = integers(argnums)

    def record(trace: Trace, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        result, gradients = _differentiate(trace, functools.partial(function, **kwargs), args, positions, has_aux)
        return pick(result, gradients if isinstance(argnums, Sequence) else gradients[0])

    @functools.wraps(function)
    def transformed(*args: Any, **kwargs: Any) -> Any:
        if (outer := _core.current_trace()) is not None:
            return record(outer, args, kwargs)
        trace = Trace(is_kept=False)
        try:
            with tracing(trace):
                result = record(trace, args, kwargs)
            recording = Recording(trace, 0, result)
        finally:
            trace.close()
        if recording.writes_shared_memory([]):
            raise ValueError("grad cannot follow an update of an array that shares memory with another: copy one first")
        return recording.run([])

    return transformed


def value_and_grad(function: Callable[..., Any], /, argnums: int | Sequence[int] = 0, *,
                   has_aux: bool = False) -> Callable[..., tuple[Any, Any]]:
    """As `grad`, but the new function gives (what `function` returns, the gradient)."""
    return _transformed(function, argnums, has_aux, lambda result, gradient: (result, gradient))


def grad(function: Callable[..., Any], /, argnums: int | Sequence[int] = 0, *,
         has_aux: bool = False) -> Callable[..., Any]:
    """A function that gives the gradient of `function`, which returns a 0-d float, by its argument `argnums`.

    That argument may be nested, and the gradient is nested alike. Several `argnums` give a tuple of gradients. With
    `has_aux`, `function` returns (value, anything else), and the new function (gradient, that).
    """
    return _transformed(function, argnums, has_aux,
                        lambda result, gradient: (gradient, result[1]) if has_aux else gradient)


def stop_gradient(x: Array, /) -> Array:
    """A copy of `x` through which no gradient passes."""
    result = _core.call(None, "stop_gradient({0})", asarray(x))
    if result._cell is not None:
        result._cell.node.has_gradient = False
    return result
