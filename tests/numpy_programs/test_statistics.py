"""The statistics and their gradients, against their definitions in long double and the bounds of the manual."""
import random
from typing import Any, Iterator

import numpy as np
from numpy import inf, nan

from server import PREPARE, RUN, RUN_PREPARED, Refused, WithServers

Array = np.ndarray[Any, Any]
FLOATS = "float32", "float64"
SHAPES_AND_AXES = [((3, 5, 9), 2), ((2, 30, 70), 2),
                   ((5,), None), ((1, 7), 0), ((33, 3), 1), ((9, 70), -1), ((1300, 5), 0), ((3, 4, 50), (0, 2)),
                   ((2, 40003), 1), ((), None)]


def samples(dtype: str) -> Iterator[tuple[Array, Any]]:
    """Ordinary values, values that differ in their last bits, many sizes, ties, and an outlier that comes first."""
    rng = np.random.default_rng(1)
    for shape, axis in SHAPES_AND_AXES:
        x = rng.normal(size=shape)
        outlier = np.where(np.arange(x.size).reshape(shape) == 0, 60, x)
        for values in x, 7 + 30 * np.finfo(dtype).eps * x, x * np.exp(x), np.round(x), outlier:
            yield np.asarray(values, dtype), axis


def total(x: Array, axis: Any) -> Array:
    return np.sum(x, axis, keepdims=True)


def centred(x: Array, axis: Any) -> Array:
    d = x - np.mean(x, axis, keepdims=True)
    return d - np.mean(d, axis, keepdims=True)


def log_sum(x: Array, axis: Any) -> Array:
    """logsumexp less the maximum."""
    d = x - np.max(x, axis, keepdims=True)
    return np.log1p(total(np.where(d == 0, 0, np.exp(d)), axis) + (total(d == 0, axis) - 1))


def softmax(x: Array, axis: Any) -> Array:
    return np.exp(x - np.max(x, axis, keepdims=True) - log_sum(x, axis))


class Statistics(WithServers):
    def setUp(self) -> None:
        self.server, self.rng = self.open("cpu", 2), random.Random(1)
        self.enterContext(np.errstate(all="ignore"))

    def call(self, request: int, shape: tuple[int, ...], dtype: Any, **inputs: Array) -> Array:
        return self.server.run_in_layout(request, self.rng, inputs, {"out": np.empty(shape, dtype)})["out"]

    def assert_near(self, text: str, x: Array, expected: Any, bound: Any, **more: Array) -> None:
        """`bound` is in units of the type's epsilon. What is not finite must be equal."""
        self.server.compile(text)
        dtype = x.dtype if x.dtype.kind == "f" else np.dtype("float64")
        expected = np.asarray(expected, np.longdouble)
        got, rounded = self.call(RUN, expected.shape, dtype, x=x, **more), expected.astype(dtype)
        is_near = abs(got - expected) <= bound * np.finfo(dtype).eps + np.finfo(dtype).smallest_subnormal
        is_right = np.where(np.isfinite(rounded), is_near, (got == rounded) | np.isnan(got) & np.isnan(rounded))
        self.assertTrue(is_right.all(), f"{text} of {dtype} {x.shape} {x.ravel()[:5]}: "
                                        f"{got[~is_right][:5]} is not {expected[~is_right][:5]}")

    def assert_close(self, text: str, x: Array, expected: Any, relative_bound: Any = 0, **more: Array) -> None:
        self.assert_near(text, x, expected, relative_bound * abs(np.asarray(expected, np.longdouble)), **more)

    def test_spreads_and_norms_are_within_their_bounds(self) -> None:
        for dtype in FLOATS:
            for x, axis in samples(dtype):
                wide = x.astype(np.longdouble)
                squares, count = total(centred(wide, axis)**2, axis), total(np.ones_like(wide), axis)
                self.assert_close(f"var(x, axis={axis}, keepdims=true)", x, squares / count, 6)
                self.assert_close(f"x.var({axis}, ddof=1)", x, np.squeeze(squares / (count - 1), axis), 6)
                self.assert_close(f"std(x, axis={axis}, correction=0.5)", x,
                                  np.squeeze(np.sqrt(squares / (count - 0.5)), axis), 4)
                for order in 0, 1, 2, 3, 1.5, -1, 200, -200, inf, -inf:
                    size = abs(wide)
                    unit = (np.max if order > 0 else np.min)(size, axis, keepdims=True)
                    ratios = np.where(size == unit, 1, size / unit)
                    norm = total(size != 0, axis) if order == 0 else total(ratios**order, axis)**(1 / order) * unit
                    bound = 0 if order in (0, inf, -inf) else 4 if order in (1, 2) else 4 + np.log(count)
                    self.assert_close(f"vector_norm(x, axis={axis}, ord={order}, keepdims=true)", x, norm, bound)

    def test_exponentials_are_within_their_bounds(self) -> None:
        for dtype in FLOATS:
            for x, axis in samples(dtype):
                wide = x.astype(np.longdouble)
                peak, rest = np.max(wide, axis, keepdims=True), log_sum(wide, axis)
                bound = 4 + np.ptp(wide, axis, keepdims=True) / 2
                self.assert_near(f"logsumexp(x, {axis}, keepdims=true)", x, peak + rest,
                                 abs(peak + rest) + bound * rest)
                self.assert_close(f"softmax(x, {axis})", x, softmax(wide, axis), bound)
                self.assert_close(f"log_softmax(x, axis={axis})", x, wide - peak - rest, bound)
            self.assert_close("logsumexp(x)", np.array([-40, 0], dtype), np.exp(np.longdouble(-40)), 2)

    def test_narrow_floats_are_computed_in_f32_and_rounded_once(self) -> None:
        x = np.random.default_rng(2).normal(size=(7, 3000)).astype("float32") * 200
        for name in "var", "std", "vector_norm", "logsumexp", "softmax", "log_softmax":
            for narrow in "f16", "bf16":
                self.assert_close(f"h = {narrow}(x); y = {name}(h, axis=1)\n"
                                  f"all(asarray(y, y.dtype) == {narrow}({name}(f32(h), axis=1)))", x, 1)

    def test_integers_and_bools_are_taken_as_floats(self) -> None:
        for x in np.array([200, 3, 255], "uint8"), np.array([-128, 5], "int8"), np.array([True, False, False]):
            wide = x.astype(np.longdouble)
            self.assert_close("var(x)", x, np.var(wide), 6)
            self.assert_close("std(x, ddof=k)", x, np.std(wide, ddof=1), 4, k=np.array(1, "int8"))
            self.assert_close("np.linalg.norm(x)", x, np.sqrt(np.sum(wide**2)), 4)
            self.assert_close("norm(x, inf)", x, np.max(abs(wide)))
            self.assert_close("norm(x, 0)", x, np.count_nonzero(x))
            self.assert_close("softmax(x)", x, softmax(wide, None), 4)
            self.assert_close("f32(std(x) + logsumexp(x)) == std(f32(x)) + logsumexp(f32(x))", x, 1)

    def test_equal_values_have_no_spread(self) -> None:
        for dtype in "float16", *FLOATS:
            row = np.array([0.1, -1 / 3, 1234.567, np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal], dtype)
            for name in "var", "std":
                self.assert_close(f"{name}(x, axis=0)", np.tile(row, (50000, 1)), np.zeros(5))
                self.assert_close(f"grad({name}(x, axis=0), x)", np.tile(row, (7, 1)), np.zeros((7, 5)))

    def test_a_variance_whose_squares_underflow_is_not_negative(self) -> None:
        rng = np.random.default_rng(3)
        x = np.ldexp(1 + rng.integers(0, 3, (20000, 9)) * 2.0**-23, rng.integers(-56, -48, (20000, 1)))
        self.assert_close("any(signbit(var(x, axis=1)))", x.astype("float32"), 0)

    def test_norms_and_their_gradients_keep_their_range(self) -> None:
        self.assert_close("vector_norm(x) == 5e20", np.array([3e20, 4e20], "float32"), 1)
        for dtype in FLOATS:
            info = np.finfo(dtype)
            powers = np.arange(info.minexp - info.nmant, info.maxexp - 3)[:, None]
            x = np.ldexp(np.array([3, 0, -4], dtype), powers)
            wide = x.astype(np.longdouble)
            for text, d, p in (("vector_norm(x, axis=1)", wide, 2), ("vector_norm(x, axis=1, ord=3)", wide, 3),
                               ("std(x, axis=1, ddof=2)", centred(wide, 1), 2)):
                norm = total(abs(d)**p, 1)**(1 / np.longdouble(p))
                self.assert_close(text, x, norm[:, 0], 4)
                self.assert_near(f"grad({text}, x)", x, np.sign(d) * (abs(d) / norm)**(p - 1), 8)
            for order in 1, 2, 3, 0.5, inf:
                self.assert_close(f"grad(vector_norm(x, ord={order}), x)", np.zeros(3, dtype), np.zeros(3))
            far_apart = np.array([info.max / 8, 2**-30], dtype)
            for order in 2, 3, -1, -2:
                self.assert_near(f"grad(vector_norm(x, ord={order}), x)", far_apart, [order > 0, order < 0], 4)

    def test_norms_of_fractional_orders_count_every_element(self) -> None:
        rng = np.random.default_rng(5)
        for dtype in FLOATS:
            info = np.finfo(dtype)
            powers = rng.integers(info.minexp, info.maxexp - 1, (4000, 3))
            powers[::2] = powers[::2, :1]
            x = np.ldexp(rng.uniform(1, 2, powers.shape) * [1, -1, 1], powers).astype(dtype)
            size = abs(x.astype(np.longdouble))
            for order in 0.75, 0.5, 0.3, 0.05, 1 / info.maxexp, -1 / info.maxexp, -0.3:
                text, order = f"vector_norm(x, axis=1, ord={order}, keepdims=true)", np.longdouble(order)
                norm = total(size**order, 1)**(1 / order)
                self.assert_close(text, x, norm, 4 / abs(order) + abs(np.log(norm)))
                slope = np.sign(x) * (size / norm)**(order - 1)
                rows = (np.hstack([norm, abs(slope)]) < info.max / 2).all(1) & (norm[:, 0] > info.tiny)
                floor = np.maximum(1, info.tiny / info.eps / size)
                bound = (4 / abs(order) + 3 * np.max(abs(np.log(size)), 1, keepdims=True)) * (abs(slope) + floor)
                self.assert_near(f"grad({text}, x)", x[rows], slope[rows], bound[rows])

    def test_gradients_of_norms_hold_at_subnormals(self) -> None:
        rng = np.random.default_rng(6)
        for dtype in FLOATS:
            info = np.finfo(dtype)
            powers = rng.integers(info.minexp - info.nmant, info.minexp + 8, (4000, 3))
            powers[::2, 1:] = rng.integers(info.minexp, info.maxexp - 1, (2000, 2))
            x = np.ldexp(rng.uniform(1, 2, powers.shape) * [1, -1, 1], powers).astype(dtype)
            size = abs(x.astype(np.longdouble))
            for order in 3, 1.5, 1 + 2**-6, 1 - 2**-6, 0.75, 0.25, 0.125, 2**-4, -2**-4, -0.25, -0.5, -1, -2:
                p = np.longdouble(order)
                slope = np.sign(x) * (size / total(size**p, 1)**(1 / p))**(p - 1)
                rows = (abs(slope) < info.max / 2**20).all(1)
                bound = (8 + 4 / abs(p) + (0 < p < 1) * np.max(abs(np.log(size)), 1, keepdims=True)) * (abs(slope) + 1)
                self.assert_near(f"grad(vector_norm(x, axis=1, ord={order}), x)", x[rows], slope[rows], bound[rows])

    def test_second_derivatives_of_norms_are_their_closed_form(self) -> None:
        for dtype in FLOATS:
            x, w = np.array([[3, -1, 2], [-0.5, 0.25, 1]], dtype), np.array([1, 2, -1], dtype)
            wide = x.astype(np.longdouble)
            for p in 3, 1.25, 0.5, 0.125, -0.25, -1:
                norm = total(abs(wide)**p, 1)**(1 / np.longdouble(p))
                slope = np.sign(wide) * (abs(wide) / norm)**(p - 1)
                own, shared = (p - 1) * slope * w / wide, (p - 1) * slope * total(slope * w, 1) / norm
                self.assert_near(f"grad(grad(vector_norm(x, axis=1, ord={p}), x) * w, x)", x, own - shared,
                                 (8 + 4 / abs(p)) * total(abs(own) + abs(shared), 1), w=w)

    def test_a_zero_element_leaves_a_norm_of_negative_order_flat(self) -> None:
        for order in -0.1, -0.5, -1, -2:
            self.assert_close(f"grad(vector_norm(x, ord={order}), x)", np.array([0, 1, 2], "float32"), np.zeros(3))
            self.assert_close(f"grad(grad(vector_norm(x, ord={order}), x), x)", np.array([0, 1, 2], "float32"),
                              np.zeros(3))

    def test_gradients_hold_where_the_elements_of_a_row_are_far_apart(self) -> None:
        rng = np.random.default_rng(4)
        for dtype in FLOATS:
            reach = np.finfo(dtype).maxexp - 25
            x = np.ldexp(rng.uniform(1, 2, (5000, 3)) * [1, -1, 1], rng.integers(-reach, reach, (5000, 3)))
            wide = (x := x.astype(dtype)).astype(np.longdouble)
            for text, d, p in (("std(x, axis=1, ddof=2)", centred(wide, 1), 2),
                               *((f"vector_norm(x, axis=1, ord={p})", wide, p) for p in (1, 2, 3, 1.5, -1, -2))):
                slope = np.sign(d) * (abs(d) / total(abs(d)**p, 1)**(1 / np.longdouble(p)))**(p - 1)
                self.assert_near(f"grad({text}, x)", x, slope, 8)
            self.assert_near("grad(logsumexp(x, 1), x)", x, softmax(wide, 1), 8)

    def test_values_that_are_not_finite_give_what_scipy_and_numpy_do(self) -> None:
        cases = [([inf, 1], inf, [nan, nan], [nan, -inf], nan, inf, 1),
                 ([-inf, -inf], -inf, [nan, nan], [nan, nan], nan, inf, inf),
                 ([inf, -inf], inf, [nan, nan], [nan, -inf], nan, inf, inf),
                 ([-inf, 1], 1, [0, 1], [-inf, 0], nan, inf, 1),
                 ([1, nan], nan, [nan, nan], [nan, nan], nan, nan, nan),
                 ([inf, nan], nan, [nan, nan], [nan, nan], nan, nan, nan),
                 ([0, 2.0**100], 2.0**100, [0, 1], [-2.0**100, 0], 2.0**198, 2.0**100, 0),
                 ([], -inf, [], [], nan, 0, inf)]
        for dtype in FLOATS:
            for values, log_total, shares, log_shares, variance, norm, negative_norm in cases:
                x = np.array(values, dtype)
                for text, expected in (("logsumexp(x)", log_total), ("softmax(x)", shares), ("var(x)", variance),
                                       ("log_softmax(x)", log_shares), ("std(x)", np.sqrt(variance)),
                                       ("vector_norm(x, ord=-1)", negative_norm),
                                       *((f"vector_norm(x, ord={order})", norm) for order in (1, 2, 3, inf))):
                    self.assert_close(text, x, expected)
            self.assert_close("var(x, ddof=3)", np.array([1, 2], dtype), inf)
        self.assert_close("var(x)", np.array([1e30, 3.3e30, 7e30], "float32"), inf)

    def test_rows_may_be_empty_in_one_call_and_not_in_the_next(self) -> None:
        self.server.compile("logsumexp(x, axis=1) + vector_norm(x, axis=1)")
        for rows, columns in (2, 0), (2, 1), (0, 3), (3, 0), (0, 0), (2, 1):
            got = self.call(RUN, (rows,), "float32", x=np.ones((rows, columns), "float32"))
            self.assertEqual(list(got), [2 if columns else -inf] * rows)
        self.call(PREPARE, (2,), "float32", x=np.ones((2, 3), "float32"))
        with self.assertRaisesRegex(Refused, "logsumexp was not prepared for empty rows"):
            self.call(RUN_PREPARED, (2,), "float32", x=np.ones((2, 0), "float32"))

    def test_gradients_are_their_closed_forms(self) -> None:
        for dtype in FLOATS:
            masked = np.array([[-inf, 2, 2, -300], [0, -1000, -inf, -inf], [1e30, -1e30, 1e30, 0]], dtype)
            for x, axis in [*samples(dtype), (masked, 1)]:
                w = np.cos(np.arange(x.size)).reshape(x.shape).astype(dtype)
                wide, weights = x.astype(np.longdouble), w.astype(np.longdouble)
                p, d, count = softmax(wide, axis), centred(wide, axis), total(np.ones_like(wide), axis)
                self.assert_near(f"grad(logsumexp(x, {axis}), x)", x, p, 8)
                self.assert_near(f"grad(softmax(x, {axis}) * w, x)", x, p * (weights - total(p * weights, axis)), 8,
                                 w=w)
                self.assert_near(f"grad(grad(logsumexp(x, {axis}), x) * w, x)", x,
                                 p * (weights - total(p * weights, axis)), 8, w=w)
                self.assert_near(f"grad(where(isinf(x), 0, log_softmax(x, {axis})) * w, x)", x,
                                 weights * np.isfinite(x) - p * total(weights * np.isfinite(x), axis),
                                 8 * (1 + p * count), w=w)
                if x is masked:
                    continue
                largest = np.max(abs(d), axis, keepdims=True)
                self.assert_near(f"grad(var(x, axis={axis}), x)", x, 2 * d / count, 16 * largest / count)
                self.assert_near(f"grad(grad(var(x, axis={axis}), x) * w, x)", x, 2 * centred(weights, axis) / count,
                                 16 / count, w=w)
                for text, v in (f"vector_norm(x, axis={axis})", wide), (f"std(x, axis={axis})", d):
                    norm = np.sqrt(total(v**2, axis) * (count if v is d else 1))
                    self.assert_near(f"grad({text}, x)", x, np.nan_to_num(v / norm), 8)

    def test_second_derivatives_of_a_norm_follow_its_scale(self) -> None:
        w = np.array([1, -2], "float32")
        for power in -60, -30, 0, 30, 60:
            x = np.ldexp(np.array([3, 4], "float32"), power)
            self.assert_close("grad(grad(vector_norm(x), x) * w, x)", x, np.ldexp([0.32, -0.24], -power), 16, w=w)

    def test_a_masked_row_that_is_left_out_does_no_harm(self) -> None:
        x = np.array([[-inf, -inf], [3, 3]], "float32")
        self.assert_close("y = logsumexp(x, 1); grad(where(isinf(y), 0, y), x)", x, [[0, 0], [0.5, 0.5]])
        self.assert_close("grad(softmax(x, 1)[1, 0], x)", x, [[0, 0], [0.25, -0.25]])

    def test_a_mistake_is_named(self) -> None:
        for text, message in (("var(x, axis=2)", "var: axis 2 is out of range for shape"),
                              ("var(x, 0)", "write axis= for an axis"),
                              ("std(x, ddof=x)", "std: expected one number, not an array of shape"),
                              ("std(x, ddof=1, correction=1)", "'correction' is given twice"),
                              ("x + softmax(None)", "softmax needs an array or a number"),
                              ("vector_norm(x, ord=nan)", "vector_norm: ord must be a number"),
                              ("vector_norm(x, ord=x[0, 0])", "vector_norm: ord must be a number"),
                              ("np.linalg.norm(x, 2)", "it is a matrix norm"),
                              ("vector_norm(x[:0], ord=-inf)", "of no elements has no value"),
                              ("_variance(x, 0, 0)", "unknown function")):
            with self.assertRaisesRegex(Refused, message):
                self.assert_close(text, np.ones((2, 3), "float32"), 0)
