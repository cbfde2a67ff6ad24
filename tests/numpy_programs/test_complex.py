"""Complex values go through the language as they do through NumPy, with the same bits everywhere."""
import numpy as np

from agreement import Agreement, WithOpenCL, WithTheTestDriver
from server import IS_FULL

ANALYTIC = ("sqrt", "exp", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "sinh", "cosh", "tanh",
            "arcsin", "arccos", "arctan", "arcsinh", "arccosh", "arctanh", "reciprocal", "square")


def textbook_product(z, w):
    return (z.real * w.real - z.imag * w.imag) + 1j * (z.real * w.imag + z.imag * w.real)


class OnEveryDevice:
    def test_arithmetic_is_the_textbook_formula(self):
        for dtype in "complex64", "complex128":
            for shape in [(7, 33), (2, 3000)] + [(), (0,), (3, 1), (2, 40000)] * self.is_thorough:
                z, w = self.draw(shape, dtype), self.draw(shape[-1:], dtype)
                rows = z[None]  # NumPy 1 would compute its scalars in complex128
                expected = {"a": (textbook_product(rows, w[None]) - np.conj(rows) + 1j).reshape(shape),
                            "b": np.asarray(z.imag)}
                self.assert_close("a = z * w - conj(z) + 1j; b = z.imag", expected, z=z, w=w)

    def test_arrays_are_updated_in_place(self):
        z, w = self.draw((5, 300), "complex64"), self.draw(300, "complex64")
        self.assert_close("z = z * w", {"z": textbook_product(z, w)}, z=z, w=w)


class OnRequest:
    """Other devices take these in the long form."""

    def test_parts_and_neighbours_are_read_before_they_are_written(self):
        z = self.draw((5, 300), "complex64")
        self.assert_close("z = complex(z.imag, z.real)", {"z": z.imag + 1j * z.real}, z=z)
        turned = z.copy()
        turned[1:] = z[:-1] * 1j
        self.assert_close("z[1:] = z[:-1] * 1j", {"z": turned}, z=z)

    def test_an_output_is_read_by_later_stages(self):
        z = self.draw((4, 70), "complex64")
        both = np.concatenate([z, 2 * z])
        self.assert_close("a = concat([z, 2 * z]); b = a[::-1] - sum(a, axis=0)",
                          {"a": both, "b": both[::-1] - both.sum(0)}, 4, z=z)

    def test_views_building_and_indexing(self):
        inputs = {"z": self.draw((4, 5)), "x": self.draw((4, 5), "float32"), "i": np.array([3, -1, 0])}
        for text in ("z[1:, ::-2].T", "z.reshape(2, 10)[..., None]", "z.T.ravel()", "np.flip(z, 0)",
                     "np.swapaxes(z, 0, 1)", "np.moveaxis(z, 0, 1)", "np.squeeze(np.expand_dims(z, 1))",
                     "np.broadcast_to(z, (2, 4, 5))", "np.lib.stride_tricks.sliding_window_view(z, 2, axis=1)",
                     "np.concatenate([x, z], axis=1)", "np.stack([z, x], axis=1)", "np.roll(z, 3)",
                     "np.pad(z, 2, mode='reflect')", "np.tril(z)", "np.pad(z, (1, 2), constant_values=(1j, 3))",
                     "np.pad(z, 1)", "np.full((2, 3), 1 - 2j)", "np.full_like(z, 2)",
                     "np.full_like(x, 2j, dtype=np.complex64)", "np.ones(3, dtype=complex)",
                     "np.zeros_like(z, dtype=np.float32)", "np.arange(4, dtype=np.complex64)",
                     "np.array([[1, 2j], [x[0, 0], 4]])", "z[i]", "z[i, i]", "np.take(z, i, axis=1)",
                     "np.take_along_axis(z, i[None], axis=1)", "(z, x)[0] + len(z)", "np.where(x > 0, z, x)",
                     "np.where(z, 1j, 2)", "z.astype(np.complex64)", "x.astype(z.dtype)", "z.astype(bool)",
                     "z.shape[1] * z.real", "np.imag(x) + np.conjugate(x).real", "np.round(z * 3)"):
            self.assert_like_numpy(text, **inputs)

    def test_updates(self):
        z, x, i = self.draw(6), self.draw(6, "float64"), np.array([1, 1, -1])
        self.assert_close("z[::2] = 7; z[1] += 2j", {"z": np.array([7, z[1] + 2j, 7, z[3], 7, z[5]])}, z=z)
        self.assert_close("k = zeros(3); k[1] = z[0]; k", np.array([0, z[0], 0]), z=z)
        added = x + 0j
        np.add.at(added, i, z[:3])
        self.assert_close("index_add(x, i, z[:3])", added, 2, x=x, i=i, z=z)

    def test_comparisons(self):
        z = np.array([1, 1 + 1j, 1j, 0, complex(np.nan, 0), complex(0, np.inf), complex(-0.0, 0.0)])
        for text in ("z == z", "z != 1", "z == 1j", "z.real == z", "np.isnan(z)", "np.isinf(z)", "np.isfinite(z)",
                     "np.logical_and(z, z.real == 0)", "np.any(z[3:4])", "np.all(z[:3])", "np.count_nonzero(z)"):
            self.assert_like_numpy(text, z=z)

    def test_reductions_and_scans(self):
        for text in ("np.sum(z, axis=0)", "np.prod(z, axis=1)", "np.prod(z, keepdims=True)", "np.cumsum(z, axis=1)",
                     "np.cumprod(z, axis=1)", "np.cumprod(z)", "np.sum(z.real, dtype=np.complex128)"):
            for shape in (3, 0), (1, 1), (2, 2), (3, 7), (2, 16), (1, 37):
                self.assert_like_numpy(text, 16, z=self.draw(shape))
        for text in "np.mean(z)", "np.var(z, axis=1, ddof=1)", "np.std(z, axis=0)", "np.linalg.norm(z, ord=3, axis=1)":
            self.assert_like_numpy(text, 8, z=self.draw((5, 9), "complex64"))
        self.assert_close("var(z, ddof=2)", np.array(np.inf), z=np.array([1, 2], "complex128"))
        self.assert_close("cumulative_prod([1j, 1j], include_initial=true)", np.array([1, 1j, -1]))

    def test_an_infinite_part_of_a_deviation_hides_no_nan(self):
        self.assert_close("std(z, ddof=2)", np.float64("nan"), z=np.array([complex(1, np.nan), 2]))

    def test_products(self):
        inputs = {"a": self.draw((5, 300)), "b": self.draw((5, 300)), "x": self.draw((5, 300), "float64")}
        for text in ("a @ b.T", "x @ b.T", "a @ x[0]", "np.tensordot(a, b)", "np.convolve(a[0], b[0, :9], 'same')",
                     "np.convolve(x[0, :4], b[0])"):
            self.assert_like_numpy(text, 30, **inputs)
        for first, second in "ab", "ax", "xb":
            self.assert_close(f"vecdot({first}, {second})", np.sum(np.conj(inputs[first]) * inputs[second], 1), 30,
                              **{name: inputs[name] for name in (first, second)})

    def test_gradients(self):
        x, w = self.draw(4), self.draw(4)
        for function in ANALYTIC:
            self.assert_gradient(f"(np.{function}(x) * w).real", x=x, w=w)
        for loss in ("np.abs(x / w + w / x)", "np.angle(x * x[::-1].conj() + w)", "(x**w * w**x).imag",
                     "(np.prod(x) * w).real", "(np.cumprod(x) * w).imag", "np.abs(x[:, None] @ w[None] + np.sum(x))**2",
                     "np.var(x * w)", "(1 / (x[0] + w)).real"):
            self.assert_gradient(loss, x=x, w=w)
        self.assert_gradient("np.abs(np.exp(1j * x) + w)", x=x.real.copy(), w=w)
        self.assert_close("grad((sign(x) * w).real - (x / abs(x) * w).real + abs(x)**2, x)", 2 * x, 16, x=x, w=w)
        self.assert_close("grad(grad(exp(1j * x).real, x), x)", -np.cos(x.real), 4, x=x.real.copy())
        self.assert_close("grad(where(x == 0, 0, log(x)).real, x)", np.array([0, 0.5j]), x=np.array([0, 2j]))


class OnCpu(OnEveryDevice, OnRequest, Agreement):
    def test_a_real_operand_has_no_imaginary_part(self):
        z = np.array([complex(np.inf, -0.0)])
        for text in "z * 2", "2 * z", "z / 2", "z + 1", "1 + z", "z - 1":
            self.assertEqual(self.evaluate(text, z, z=z).tobytes(), z.tobytes(), text)

    def test_nothing_overflows_on_the_way(self):
        for dtype, scale in [("complex64", 2.0**100), ("complex64", 2.0**126), ("complex64", 2.0**-149),
                             ("complex128", 2.0**1022)]:
            z, w = np.array([[3 + 1j], [1 + 1j]], "complex128") * scale
            self.assert_close("z / w", np.array([2 - 1j], dtype), z=z.astype(dtype), w=w.astype(dtype))
        self.assert_close("abs(z)", np.float32([5 * 2.0**100]), z=np.complex64([(3 + 4j) * 2.0**100]))

    def test_untyped_values_are_computed_in_the_type_that_they_meet(self):
        z = self.draw(50, "complex64")
        for dtype, cast in ("complex64", "f32"), ("complex128", "f64"):
            typed = self.evaluate(f"z * log(exp(2j * {cast}(arange(50))) / (1j + {cast}(arange(50))))", z.astype(dtype),
                                  z=z.astype(dtype))
            self.assert_close("z * log(exp(2j * arange(50)) / (1j + arange(50)))", typed, z=z.astype(dtype))
        self.assert_close("x * 0.1j", np.complex64([np.float32(0.1) * 1j]), x=np.float16([1]))

    def test_what_has_no_meaning_is_refused(self):
        z, x = self.draw(3), self.draw(3, "float64")
        for text in ("z < 1", "maximum(z, 0)", "clip(z, 0, 1)", "floor(z)", "z % 2", "z & 1", "erf(z)", "max(z)",
                     "argmin(z)", "sort(z)", "top_k(z, 1)[0]", "softmax(z)", "searchsorted(z, 1)", "complex(z, 1)",
                     "ldexp(z, 1)", "take(z, z)", "uniform(1, z.shape, c64)", "rfft(z)", "arange(z[0])", "z[1j]"):
            self.assert_refused(text, "does not take complex numbers", z=z)
        for text in "f32(z)", "i8(z)", "sum(z, dtype=f64)", "full(3, z[0], f32)", "pad(z.real, 1, constant_values=1j)":
            self.assert_refused(text, "would drop its imaginary part", z=z)
        self.assert_refused("z", "would drop its imaginary part", x, z=z)
        self.assert_refused("x[0] = 1j", "would drop its imaginary part", {"x": x}, x=x)
        self.assert_refused("grad(z * z, z)", "needs a real value", z=z)
        self.assert_refused("z * w", "do not broadcast", z=z, w=self.draw(2))
        self.assert_refused("z", r"output 'out' has shape \(2,\)", z[:2], z=z)


class OnOpenCL(OnEveryDevice, *[OnRequest] * IS_FULL, WithOpenCL):
    pass


class OnTheTestDriver(OnEveryDevice, *[OnRequest] * IS_FULL, WithTheTestDriver):
    pass
