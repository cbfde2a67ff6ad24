"""What NumPy's operators and ufuncs do with our arrays."""
import importlib
from typing import Any

from ._conversion import asarray
from ._core import Array, current_trace

# For each ufunc behind an operator, Python's name for it: "sub" stands for __rsub__ and __isub__.
_OPERATORS = {"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "floor_divide": "floordiv",
              "remainder": "mod", "divmod": "divmod", "power": "pow", "matmul": "matmul", "bitwise_and": "and",
              "bitwise_or": "or", "bitwise_xor": "xor", "left_shift": "lshift", "right_shift": "rshift"}
_COMPARISONS = {"less": "__gt__", "less_equal": "__ge__", "greater": "__lt__", "greater_equal": "__le__",
                "equal": "__eq__", "not_equal": "__ne__"}


def _update(target: Any, operator: str, x: Array) -> Any:
    if current_trace() is not None:
        raise TypeError("a traced function cannot update a NumPy array, since NumPy would go on to read the old "
                        "values: make it with lanewise, or write a = a + x")
    updated = getattr(asarray(target), f"__i{operator}__")(x)
    if not (target.flags.aligned and target.dtype.isnative):  # so that was a copy
        target[...] = updated
    return target


def array_ufunc(self: Array, ufunc: Any, method: str, /, *inputs: Any, **options: Any) -> Any:
    """An operator with NumPy's array on its left is computed by lanewise, and any other ufunc by NumPy."""
    numpy = importlib.import_module("numpy")
    first, outputs = inputs[0], options.get("out", ())
    is_plain = isinstance(first, (numpy.ndarray, numpy.generic)) and not hasattr(first, "mask")
    if method == "__call__" and is_plain and first.dtype.kind in "biufcV" and inputs[-1] is self:
        if ufunc.__name__ in _COMPARISONS and not options:
            # NumPy has made a 0-d array of a scalar.
            return getattr(self, _COMPARISONS[ufunc.__name__])(first if first.ndim else first[()])
        operator = _OPERATORS.get(ufunc.__name__)
        if operator and not options:
            return getattr(self, f"__r{operator}__")(first)
        # `a @= x` also names its axes.
        if operator and options.keys() - {"axes"} == {"out"} and len(outputs) == 1 and outputs[0] is first:
            return _update(first, operator, self)
    # NumPy's view of an OpenCL array is a copy, so what it wrote there would be lost.
    if any(type(x) is Array for x in ((first,) if method == "at" else outputs)):
        return NotImplemented

    def for_numpy(value: Any) -> Any:
        return numpy.asarray(value) if type(value) is Array else value

    return getattr(ufunc, method)(*map(for_numpy, inputs), **{name: for_numpy(x) for name, x in options.items()})
