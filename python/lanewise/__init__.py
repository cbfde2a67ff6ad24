"""Array math with the same bits on every device.

This is a namespace of the Python Array API standard, 2025.12, with `fft`. Beyond the standard it has `compile`, `grad`,
`evaluate`, `random`, float16 and bfloat16, and more functions, such as `softmax`, `gelu` and `top_k`.
"""
import math as _math

from . import _core, _info, _methods, fft, random  # noqa: F401 (importing _methods completes Array)
from ._compile import compile
from ._conversion import asarray, astype, from_dlpack, frombuffer
from ._core import (
    Array, AxisError, Device, abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert,
    bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, cbrt, ceil, copysign, cos, cosh, divide,
    equal, erf, erfc, exp, exp10, exp2, expm1, floor, floor_divide, fma, fmod, gelu, gelu_tanh, greater,
    greater_equal, hypot, isfinite, isinf, isnan, ldexp, less, less_equal, log, log10, log1p, log2, logaddexp,
    logical_and, logical_not, logical_or, logical_xor, maximum, minimum, mix, multiply, negative, nextafter,
    not_equal, positive, pow, reciprocal, relu, remainder, round, rsqrt, sigmoid, sign, signbit, silu, sin, sinh,
    smoothstep, softplus, sqrt, square, step, subtract, tan, tanh, trunc, where,
)
from ._creation import (
    arange, empty, empty_like, eye, full, full_like, linspace, meshgrid, ones, ones_like, tril, triu, zeros,
    zeros_like,
)
from ._dtypes import (
    DType, bfloat16, bool, can_cast, complex64, complex128, finfo, float16, float32, float64, iinfo, int8, int16,
    int32, int64, isdtype, result_type, uint8, uint16, uint32, uint64,
)
from ._elementwise import angle, clip, complex, conj, frexp, imag, modf, real, sincos
from ._evaluate import evaluate
from ._grad import grad, stop_gradient, value_and_grad
from ._indexing import index_add, take, take_along_axis
from ._info import __array_namespace_info__
from ._manipulation import concat, diff, pad, repeat, roll, stack, tile
from ._products import convolve, matmul, tensordot, vecdot
from ._searching import argmax, argmin, argsort, count_nonzero, nonzero, searchsorted, sort, top_k
from ._sets import isin, unique_all, unique_counts, unique_inverse, unique_values
from ._statistics import (
    all, any, cumulative_prod, cumulative_sum, is_zero, log_softmax, logsumexp, max, mean, min, prod, softmax, std,
    sum, var, vector_norm,
)
from ._trees import tree_leaves, tree_map
from ._views import (
    broadcast_arrays, broadcast_shapes, broadcast_to, expand_dims, flip, matrix_transpose, moveaxis, permute_dims,
    ravel, reshape, sliding_window_view, squeeze, swapaxes, unstack,
)

__version__ = _core.version
__array_api_version__ = _info.API_VERSIONS[-1]

numerics_version = _core.numerics_version
"""Goes up whenever any result bit changes. Two machines with the same number compute the same bits."""

e, inf, nan, pi = _math.e, _math.inf, _math.nan, _math.pi
newaxis = None

__all__ = [
    "Array", "AxisError", "DType", "Device", "__array_api_version__", "__array_namespace_info__", "abs", "acos",
    "acosh", "add", "all", "angle", "any", "arange", "argmax", "argmin", "argsort", "asarray", "asin", "asinh",
    "astype", "atan", "atan2", "atanh", "bfloat16", "bitwise_and", "bitwise_invert", "bitwise_left_shift",
    "bitwise_or", "bitwise_right_shift", "bitwise_xor", "bool", "broadcast_arrays", "broadcast_shapes",
    "broadcast_to", "can_cast", "cbrt", "ceil", "clip", "compile", "complex", "complex128", "complex64", "concat",
    "conj", "convolve", "copysign", "cos", "cosh", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff",
    "divide", "e", "empty", "empty_like", "equal", "erf", "erfc", "evaluate", "exp", "exp10", "exp2", "expand_dims",
    "expm1", "eye", "fft", "finfo", "flip", "float16", "float32", "float64", "floor", "floor_divide", "fma", "fmod",
    "frexp", "from_dlpack", "frombuffer", "full", "full_like", "gelu", "gelu_tanh", "grad", "greater",
    "greater_equal", "hypot", "iinfo", "imag", "index_add", "inf", "int16", "int32", "int64", "int8", "is_zero",
    "isdtype", "isfinite", "isin", "isinf", "isnan", "ldexp", "less", "less_equal", "linspace", "log", "log10",
    "log1p", "log2", "log_softmax", "logaddexp", "logical_and", "logical_not", "logical_or", "logical_xor",
    "logsumexp", "matmul", "matrix_transpose", "max", "maximum", "mean", "meshgrid", "min", "minimum", "mix",
    "modf", "moveaxis", "multiply", "nan", "negative", "newaxis", "nextafter", "nonzero", "not_equal",
    "numerics_version", "ones", "ones_like", "pad", "permute_dims", "pi", "positive", "pow", "prod", "random",
    "ravel", "real", "reciprocal", "relu", "remainder", "repeat", "reshape", "result_type", "roll", "round",
    "rsqrt", "searchsorted", "sigmoid", "sign", "signbit", "silu", "sin", "sincos", "sinh", "sliding_window_view",
    "smoothstep", "softmax", "softplus", "sort", "sqrt", "square", "squeeze", "stack", "std", "step",
    "stop_gradient", "subtract", "sum", "swapaxes", "take", "take_along_axis", "tan", "tanh", "tensordot", "tile",
    "top_k", "tree_leaves", "tree_map", "tril", "triu", "trunc", "uint16", "uint32", "uint64", "uint8",
    "unique_all", "unique_counts", "unique_inverse", "unique_values", "unstack", "value_and_grad", "var", "vecdot",
    "vector_norm", "where", "zeros", "zeros_like",
]
