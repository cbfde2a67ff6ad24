"""The functions against NumPy's. scripts/array-api-tests holds them to the whole standard."""
import inspect
import math
import operator

import lanewise as lw
import numpy as np
import pytest
from support import bits, check, counting, normal

X = np.array([[3.0, -1, 4, 1], [-5, 9, 2, 6], [5, 3, -5, 8]])

SAME_TEXT = [
    "x + x[0]", "2 - x", "x / 4", "x // 2", "x % 3", "x ** 2", "abs(-x)", "(x > 1) & (x != 4)", "x @ x.T", "x[0] @ x.T",
    "xp.where(x > 0, x, 0.5)", "xp.clip(x, -1, None)", "xp.maximum(x, 2)", "xp.sum(x, axis=0)", "xp.prod(x, axis=1)",
    "xp.mean(x, axis=1, keepdims=True)", "xp.var(x, axis=1)", "xp.min(x, axis=(0, 1))", "xp.argmax(x, axis=0)",
    "xp.any(x > 8, axis=1)", "xp.count_nonzero(x > 2, axis=0)", "xp.sort(x, axis=0)", "xp.argsort(x[1])",
    "xp.searchsorted(xp.sort(x[1]), x, side='right')", "xp.nonzero(x > 2)[0]", "xp.nonzero(x > 2)[1]",
    "xp.isin(x, x[0])", "xp.stack([x, -x], axis=-1)", "xp.roll(x, (1, -2), axis=(0, 1))", "xp.roll(x, 5)",
    "xp.tile(x, (2, 1, 3))", "xp.repeat(x, 2, axis=1)", "xp.repeat(x, xp.asarray([2, 0, 1]), axis=0)",
    "xp.flip(x, axis=1)", "xp.moveaxis(x[None], 0, -1)", "xp.reshape(x.T, (2, -1))", "xp.expand_dims(x, axis=(0, 2))",
    "xp.squeeze(x[:1], axis=0)", "xp.broadcast_to(x[0], (2, 4))", "xp.tril(x, k=1)", "xp.triu(x, k=-1)",
    "xp.diff(x, n=2, prepend=x[:, :1])", "xp.take(x, xp.asarray([2, -1]), axis=1)",
    "xp.tensordot(x, x, axes=([0], [0]))",
    "xp.take_along_axis(x, xp.argsort(x, axis=1), axis=1)", "xp.pad(x, ((1, 0), (2, 1)), mode='reflect')",
    "xp.pad(x, 1, constant_values=7)", "xp.convolve(x[0], x[1], mode='same')", "xp.frexp(x)[1]", "xp.modf(x / 4)[0]",
    "xp.arange(7, -4, -3)", "xp.arange(0, 2, 0.25)", "xp.linspace(1, 3, 5)", "xp.linspace(0, 1, 4, endpoint=False)",
    "xp.eye(3, 4, k=1)", "xp.eye(4, 2, k=-1)", "xp.full((2,), True)", "xp.meshgrid(x[0], x[:, 0])[1]",
    "xp.asarray([x[0], [1, 2, 3, 4]])", "xp.asarray([[1, 2.5], [True, 0]])", "xp.asarray([[], []])",
    "xp.conj(x + 2j) * (1 - 1j)", "xp.imag(x * 1j)", "xp.fft.fftfreq(4, d=0.5)", "xp.fft.fftshift(x)",
    "xp.fft.ifftshift(x, axes=0)", "xp.fft.rfft(x)", "xp.fft.fft(x + 1j, n=2, axis=0)", "xp.fft.hfft(x + 1j, n=4)",
    "xp.fft.ihfft(x)", "xp.fft.rfftn(x, s=(2, 4), axes=(0, 1))", "xp.fft.ifftn(x[:2] + 1j)",
    "xp.fft.irfftn(x[:2, :3] + 1j)", "xp.diff(x, 2, 0)", "xp.zeros_like(x, dtype=bool)", "x.astype(int)",
    "x.reshape(-1, 2, 3).swapaxes(1, 2)", "x.reshape((2, 3, 2)).T", "x.reshape(2, 3, 2).transpose(1, -1, 0)",
    "x.T.reshape(-1)",
    "xp.stack([x, x[::-1]], axis=1)", "xp.zeros((3, 70), dtype=xp.int16)", "x[xp.asarray([2, -3])]",
    "xp.asarray([1, 2.5, -3])", "xp.asarray([])", "xp.asarray([2**63, 2**64 - 1])", "xp.asarray(-4)", "xp.arange(-2)",
    "xp.arange(3, dtype=int)", "xp.asarray([1], dtype=complex)", "xp.sum(x > 0, dtype=float)",
]


@pytest.mark.parametrize("text", SAME_TEXT)
def test_as_numpy(text):
    check(eval(text, {"xp": lw, "x": lw.asarray(X)}), eval(text, {"xp": np, "x": X}))


@pytest.mark.parametrize("text", [text for text in SAME_TEXT if "nonzero(x > 2)[" not in text])
def test_the_same_when_compiled(text):
    def function(x):
        return eval(text, {"xp": lw, "x": x})
    assert bits(lw.compile(function)(lw.asarray(X))) == bits(function(lw.asarray(X)))


def test_names_that_numpy_spells_otherwise():
    x = lw.asarray(X)
    check(lw.concat([x, x[:1].astype(lw.float32)]), np.concatenate([X, X[:1]]))
    check(lw.concat([x[:, :0], x[::-1], x], axis=-1), np.concatenate([X[::-1], X], axis=1))
    check(lw.cumulative_sum(x, axis=1, include_initial=True), np.cumsum(np.c_[np.zeros(3), X], axis=1))
    check(lw.cumulative_prod(x[0]), np.cumprod(X[0]))
    check(x.reshape(2, 2, 3).mT, X.reshape(2, 2, 3).swapaxes(1, 2))
    check(lw.vecdot(x, x, axis=0), (X * X).sum(0))
    check(lw.sliding_window_view(x, (2, 3)), np.lib.stride_tricks.sliding_window_view(X, (2, 3)))
    check(lw.vector_norm(x, axis=1, ord=math.inf), abs(X).max(1))
    check(lw.index_add(x[0], lw.asarray([1, 1, 3]), 2), X[0] + [0, 4, 0, 2])
    assert [part.tolist() for part in lw.top_k(x, 2, axis=0)] == [
        [[5, 9, 4, 8], [3, 3, 2, 6]], [[2, 1, 0, 2], [0, 2, 1, 1]]]


def test_distinct_values():
    x = lw.asarray([[2, math.nan, 0.0], [-0.0, 2, math.nan]])
    found = lw.unique_all(x)
    check(found.values, [0, 2, math.nan, math.nan])
    assert [part.tolist() for part in found[1:]] == [[2, 0, 1, 5], [[1, 2, 0], [0, 1, 3]], [2, 2, 1, 1]]
    check(lw.unique_counts(x).counts, [2, 2, 1, 1])
    check(lw.unique_values(lw.asarray([1 + 2j, 1 + 1j, 0j, 1 + 2j])), [0j, 1 + 1j, 1 + 2j])
    check(lw.isin(lw.asarray([1, 2, 44], dtype=lw.uint8), lw.asarray([300, 1.5, 1.0, 2.5])), [True, False, False])


MASK, ROWS = np.array([True, False, True]), np.array([[2, 0], [0, -1]])
KEYS = [1, -1, (1, 2, 3), np.s_[::-1, 1:3], np.s_[..., None, ::2], np.s_[5:], (), [2, 0, 2], MASK, ROWS, (ROWS, [1, 3]),
        np.s_[:, ROWS], np.s_[ROWS, :, 1], np.s_[:, 1, ROWS], np.s_[MASK, ..., [0, 4]], np.s_[None, [1], None, [2]],
        counting(3, 4, 5) % 3 == 0, counting(3, 4) > 4, np.s_[:, counting(4, 5) > 16], True, (0, False),
        [], np.int32(1)]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_subscripts(key):
    expected = counting(3, 4, 5)
    x, compiled = lw.asarray(expected, copy=True), lw.asarray(expected, copy=True)
    check(x[key], expected[key])
    for value in -1.0, -counting(*expected[key].shape):
        expected[key] = x[key] = value
        check(x, expected)
    if not any(getattr(part, "dtype", None) == np.dtype(bool) for part in (key if isinstance(key, tuple) else [key])):
        lw.compile(lambda x, value: x.__setitem__(key, value))(compiled, value)
        check(compiled, expected)


def test_views_share_memory():
    x = lw.zeros((2, 3))
    x.T[2] += 1
    lw.reshape(x, -1)[0] = 5
    x[0, 1:] = x[0, :2]
    check(x, [[5.0, 5, 0], [0, 0, 1]])


def test_numbers_take_the_type_of_arrays():
    small, half = lw.asarray([200], dtype=lw.uint8), lw.ones(1, dtype=lw.float16)
    assert [x.dtype for x in (small + 1, small * 0.5, half * 0.5, half * 1j, small / 400, small @ small)] == [
        lw.uint8, lw.float64, lw.float16, lw.complex64, lw.float64, lw.uint8]
    assert ((small < 256).item(), (small > -2**70).item(), (small / 400).item()) == (True, True, 0.5)
    assert lw.asarray(2**64 - 1).item() == 2**64 - 1
    assert lw.result_type(lw.float16, lw.bfloat16) is lw.float32
    assert lw.asarray(1 + 2**-8, dtype=lw.bfloat16).item() == 1


@pytest.mark.parametrize("dtype", [lw.float16, lw.bfloat16, lw.float32, lw.float64])
def test_limits_of_floats(dtype):
    info = lw.finfo(dtype)
    one = lw.ones((), dtype=dtype)
    assert (lw.nextafter(one, 2).item(), lw.nextafter(one * lw.inf, 0).item()) == (1 + info.eps, info.max)
    assert lw.nextafter(one * 0, 1).item() == info.smallest_normal * info.eps


def test_random_numbers_are_the_languages():
    assert lw.random.uniform(42, 2, dtype=lw.float64).tolist() == [0.4267275666499091, 0.015010069515314584]
    assert lw.random.randint(lw.random.key(42), 8, 1, 7).tolist() == [3, 1, 4, 5, 5, 4, 4, 4]
    assert bits(lw.random.normal(lw.random.split(7, 3), (2,))) == bits(lw.evaluate("normal(fold_in(7, arange(3)), 2)"))
    assert bits(lw.random.bits(-1, 3)) == bits(lw.random.bits(2**64 - 1, 3))
    assert bits(lw.random.permutation(1, 9)) == bits(lw.evaluate("permutation(1, 9)"))


def test_counts_can_be_named_as_in_programs():
    x = lw.asarray(X)
    assert bits(lw.top_k(x, k=2)) == bits(lw.evaluate("y, i = top_k(x, k=2)", x=x))
    assert bits(lw.random.permutation(1, n=9)) == bits(lw.evaluate("permutation(1, n=9)"))
    assert bits(lw.random.split(1, count=3)) == bits(lw.random.fold_in(1, n=lw.arange(3)))


def test_a_dtype_of_none_is_the_default():
    made = lw.random.uniform(1, dtype=None), lw.random.normal(1, dtype=None), lw.frombuffer(bytes(8), dtype=None)
    assert [x.dtype for x in made] == [lw.float32, lw.float32, lw.float64]


def test_evaluate():
    x = normal(1, 5)
    assert bits(lw.evaluate("a*b + exp(-c*c)", a=np.asarray(x), b=0.1, c=x)) == bits(x * 0.1 + lw.exp(-x * x))
    assert bits(lw.evaluate("s, c = sincos(x)", x=x)) == bits((lw.sin(x), lw.cos(x)))
    assert bits(lw.evaluate("y = x + 1; x[0] = 2", ["y"], x=x)) == bits((normal(1, 5) + 1,))
    assert [lw.evaluate("x[:n]", x=x, n=n).shape for n in (2, lw.asarray(3), lw.asarray(4))] == [(2,), (3,), (4,)]


@pytest.mark.parametrize("action, error, message", [
    (lambda x: x + x.T, ValueError, r"\(3, 4\) and \(4, 3\) do not broadcast"),
    (lambda x: x @ x, ValueError, "^matmul: shapes"),
    (lambda x: x[3], IndexError, "index 3 is out of range for axis 0"),
    (lambda x: x[[0, 7]], IndexError, "index 7 is out of range"),
    (lambda x: x[[0], [4]], IndexError, "index 4 is out of range"),
    (lambda x: operator.setitem(x, [5], 0), IndexError, "index 5 is out of range"),
    (lambda x: x[0, 0, 0], IndexError, "too many"),
    (lambda x: x[1.0], IndexError, "not <class 'float'>"),
    (lambda x: x[[True]], IndexError, "mask of shape"),
    (lambda x: x & x, TypeError, "bitwise_and"),
    (lambda x: x + "1", TypeError, "unsupported operand"),
    (lambda x: bool(x), ValueError, "use any or all"),
    (lambda x: lw.sum(x, axis=2), lw.AxisError, "axis 2 is out of range"),
    (lambda x: lw.vecdot(x, x, axis=2), lw.AxisError, "axis 2 is out of range"),
    (lambda x: lw.evaluate("sum(x, axis=2)", x=x), lw.AxisError, "axis 2 is out of range"),
    (lambda x: lw.sum([1]), TypeError, "convert it with asarray"),
    (lambda x: lw.max(x[:0]), ValueError, "no elements"),
    (lambda x: lw.reshape(x, (5, -1)), ValueError, "cannot be reshaped"),
    (lambda x: lw.reshape(x.T, -1, copy=False), ValueError, "must be copied"),
    (lambda x: x.astype(lw.int8) + 200, OverflowError, "200 is out of range for int8"),
    (lambda x: operator.iadd(x.astype(lw.int8), 0.5), TypeError, "in place"),
    (lambda x: operator.iadd(x[0], x), ValueError, "in place"),
    (lambda x: operator.iadd(lw.broadcast_to(x, (2, 3, 4)), 1), ValueError, "read-only"),
    (lambda x: (x * 1j).astype(lw.float64), TypeError, "imaginary part"),
    (lambda x: lw.asarray([[1], [2, 3]]), ValueError, "differ in length"),
    (lambda x: lw.asarray(["1"]), TypeError, "cannot make an array of <class 'str'>"),
    (lambda x: lw.zeros(3, dtype="float32"), TypeError, "not a lanewise dtype"),
    (lambda x: lw.fft.fftfreq(4, dtype=lw.int32), TypeError, "need a floating type"),
    (lambda x: lw.zeros(-1), ValueError, "negative"),
    (lambda x: lw.zeros((1,) * 9), ValueError, "at most 8 axes"),
    (lambda x: lw.zeros(2**55), MemoryError, "cannot allocate"),
    (lambda x: lw.zeros(1, device="tpu"), (RuntimeError, ValueError), "tpu"),
    (lambda x: x + x.to_device(lw.Device("cpu", threads=3)), ValueError, "different devices"),
    (lambda x: lw.pad(x, 1, mode="edge') + f('"), ValueError, "mode must be one of"),
    (lambda x: lw.sort(x, axis="0"), TypeError, "integer"),
    (lambda x: lw.evaluate("x +", x=x), ValueError, "line 1, column"),
    (lambda x: lw.evaluate("x + y", x=x), ValueError, "'y'"),
    (lambda x: lw.evaluate("x", x=x, z=1), TypeError, "no input 'z'"),
])
def test_errors_name_their_cause(action, error, message):
    with pytest.raises(error, match=message):
        action(lw.asarray(X, copy=True))


def test_every_public_name_is_documented():
    for module in lw, lw.fft, lw.random:
        assert not [name for name in module.__all__ if callable(item := getattr(module, name)) and not item.__doc__]


@pytest.mark.parametrize("op, names", [(lw.exp, "x"), (lw.atan2, "a b"), (lw.mix, "a b c"),
                                       (lw.where, "condition a b"), (lw.ldexp, "x exponent")])
def test_parameters_have_the_names_that_the_docstring_uses(op, names):
    assert list(inspect.signature(op).parameters) == names.split()


@pytest.mark.parametrize("source", [lw.bool, lw.int8, lw.uint16, lw.int32, lw.uint32, lw.int64, lw.uint64, lw.float16,
                                    lw.bfloat16, lw.float32, lw.float64])
def test_short_routes_have_the_bits_of_programs(source):
    """Small contiguous arrays skip the planning of a call. Any bytes will do, NaNs with payloads among them."""
    raw = lw.random.bits(1, (3, 1024)).view(lw.uint8)
    raw[:, :512] |= lw.where(raw[:, 512:1024] > 99, lw.asarray(0xFD, dtype=lw.uint8), 0)
    x, y = (raw[i].view(source)[:300] for i in range(2))
    mask = raw[2, :300] > 127

    def function(x, y, mask):
        casts = [x.astype(dtype) for dtype in (source, lw.bool, lw.uint8, lw.int32, lw.int64, lw.float16, lw.bfloat16,
                                               lw.float32, lw.float64)]
        return casts, x == y, x != y, x < y, x >= y, lw.isnan(x), lw.where(mask, x, y), lw.concat([x, y])
    assert bits(function(x, y, mask)) == bits(lw.compile(function)(x, y, mask))
    assert bits(x[mask]) == bits(x[lw.nonzero(mask)])


def test_reversed_and_divmod():
    x = lw.asarray([-7, 2, 5])
    assert [int(item) for item in reversed(x)] == [5, 2, -7]
    assert [part.tolist() for part in (*divmod(x, 3), *divmod(9, x))] == [[-3, 0, 1], [2, 2, 2], [-2, 4, 1], [-5, 1, 4]]
