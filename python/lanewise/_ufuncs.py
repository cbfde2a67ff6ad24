"""What NumPy's operators and ufuncs do with our arrays."""
import importlib
import operator
from collections.abc import Callable
from typing import Any

from ._conversion import asarray
from ._core import Array

# For each ufunc behind an operator: our method for `a + x`, and the function for `a += x`.
_OPERATORS: dict[str, tuple[str, Callable[[Any, Any], Any] | None]] = {
    "add": ("__radd__", operator.iadd),
    "subtract": ("__rsub__", operator.isub),
    "multiply": ("__rmul__", operator.imul),
    "divide": ("__rtruediv__", operator.itruediv),
    "floor_divide": ("__rfloordiv__", operator.ifloordiv),
    "remainder": ("__rmod__", operator.imod),
    "power": ("__rpow__", operator.ipow),
    "matmul": ("__rmatmul__", operator.imatmul),
    "bitwise_and": ("__rand__", operator.iand),
    "bitwise_or": ("__ror__", operator.ior),
    "bitwise_xor": ("__rxor__", operator.ixor),
    "left_shift": ("__rlshift__", operator.ilshift),
    "right_shift": ("__rrshift__", operator.irshift),
    "divmod": ("__rdivmod__", None),
    "less": ("__gt__", None),
    "less_equal": ("__ge__", None),
    "greater": ("__lt__", None),
    "greater_equal": ("__le__", None),
    "equal": ("__eq__", None),
    "not_equal": ("__ne__", None),
}


def array_ufunc(self: Array, ufunc: Any, method: str, /, *inputs: Any, **options: Any) -> Any:
    """An operator with NumPy's array on its left is computed by lanewise, and any other ufunc by NumPy."""
    numpy = importlib.import_module("numpy")
    first, outputs = inputs[0], options.get("out", ())
    if method == "__call__" and ufunc.__name__ in _OPERATORS and isinstance(first, (numpy.ndarray, numpy.generic)):
        reflected, in_place = _OPERATORS[ufunc.__name__]
        if inputs[1] is self and not options:
            return getattr(self, reflected)(first)
        # `a @= x` also names its axes.
        if inputs[1] is self and in_place and options.keys() - {"axes"} == {"out"} and outputs[0] is first:
            in_place(asarray(first, copy=False), self)
            return first
    # NumPy's view of an OpenCL array is a copy, so what it wrote there would be lost.
    if any(type(x) is Array for x in ((first,) if method == "at" else outputs)):
        return NotImplemented

    def for_numpy(value: Any) -> Any:
        return numpy.asarray(value) if type(value) is Array else value

    return getattr(ufunc, method)(*map(for_numpy, inputs), **{name: for_numpy(x) for name, x in options.items()})
