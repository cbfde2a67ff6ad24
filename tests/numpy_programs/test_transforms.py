"""fft, ifft, rfft and irfft in programs: NumPy's arguments, gradients, and their place among other stages."""
import numpy as np

from agreement import Agreement, WithOpenCL, WithTheTestDriver
from server import IS_FULL

FUNCTIONS = "fft", "ifft", "rfft", "irfft"


def in_numpy(function, x, **arguments):
    """In the precision of x."""
    y = getattr(np.fft, function)(x.astype(np.result_type(x, "float64")), **arguments)
    return y.astype(np.result_type(x.real, "complex64" if y.dtype.kind == "c" else "float32"))


class OnEveryDevice:
    def test_each_direction_on_the_callers_arrays(self):
        for function in FUNCTIONS:
            for shape in [(5, 12), (2, 201)] + [(3, 2), (0, 6)] * self.is_thorough:
                x = self.draw(shape, "float32" if function == "rfft" else "complex64")
                self.assert_close(f"{function}(x)", in_numpy(function, x), 8, x=x)

    def test_parts_that_are_laid_out_differently(self):
        for shape in [(35, 12), (3, 1024)] + [(1, 5), (17, 4 * 1201), (1, 1 << 17)] * self.is_thorough:
            x, y = self.draw(shape, "float32"), self.draw(shape[::-1], "float32")
            whole = in_numpy("fft", x + 1j * y.T)
            self.assert_close("fft(complex(x, y.T)).real", whole.real, 16, x=x, y=y)
            self.assert_close("irfft(complex(x, y.T))", in_numpy("irfft", x + 1j * y.T), 16, x=x, y=y)
            half = in_numpy("rfft", x)
            self.assert_close("s = rfft(x); a = s.real; b = s.imag.T", {"a": half.real, "b": half.imag.T}, 16, x=x)


class OnRequest:
    """Other devices take these in the long form."""

    def test_a_filter_in_place(self):
        x, h = self.draw((3, 50), "float32"), self.draw(26, "complex64")
        spectrum = in_numpy("rfft", x)
        self.assert_close("s = rfft(x); x = irfft(s * h)", {"s": spectrum, "x": in_numpy("irfft", spectrum * h)}, 8,
                          x=x, h=h)


class OnCpu(OnEveryDevice, OnRequest, Agreement):
    def test_lengths_axes_and_norms(self):
        for function in FUNCTIONS:
            for axis, norm in (0, "backward"), (-1, "ortho"), (1, "forward"), (-2, None):
                for dtype in ("float32", "float64") + ("complex64", "complex128") * (function != "rfft"):
                    x = self.draw((4, 7, 2), dtype)
                    text = f"np.fft.{function}(x, axis={axis}, norm={norm!r})"
                    self.assert_close(text, in_numpy(function, x, axis=axis, norm=norm), 8, x=x)
                    for n in 1, 2, 7, 12, 13:
                        expected = in_numpy(function, x, n=n, axis=axis, norm=norm)
                        self.assert_close(text.replace("x,", "x, n,"), expected, 8, x=x, n=np.int64(n))

    def test_written_lengths_views_and_untyped_values(self):
        for text in ("np.fft.fft(z[0, :1])", "np.fft.fft(z, 1)", "np.fft.ifft(z[:, :0], 3)",
                     "np.fft.irfft(z[:, :1], 1)", "np.fft.rfft([1, 2, 3, 4], 3)", "np.fft.fft([1, 2j], 5)",
                     "np.fft.irfft(z.ravel()[::-2])", "np.fft.irfft(z.T.reshape(2, 12), axis=0)",
                     "np.fft.fft(np.fft.fft(z), axis=0)", "np.fft.fft(z).real", "np.fft.fft(z).imag",
                     "np.fft.ifft(z, norm='forward').real", "np.fft.rfft(np.arange(9)).imag * z[0, 0]",
                     "np.fft.irfft(np.broadcast_to(z[:, :1] * 2, (4, 6)))", "np.fft.fft(z)[[0, 2]]",
                     "np.fft.rfft(np.lib.stride_tricks.sliding_window_view(z.real.ravel(), 5)[::2])"):
            self.assert_like_numpy(text, 8, z=self.draw((4, 6)))
        z = self.draw(8)
        self.assert_close("z = fft(z)", {"z": np.fft.fft(z)}, 8, z=z)
        self.assert_close("a = fft(z); b = a; c = a.imag",
                          {"a": np.fft.fft(z), "b": np.fft.fft(z), "c": np.fft.fft(z).imag}, 8, z=z)

    def test_irfft_ignores_the_imaginary_parts_at_both_ends(self):
        self.assert_close("irfft([8 + 3j, 0, 4 - 5j], n=4)", np.float32([3, 1, 3, 1]))

    def test_a_bad_index_leaves_a_transformed_output_unwritten(self):
        self.assert_refused("a = fft(z); b = z[i64(a.real) + 99]", "out of range",
                            {"a": self.draw(3), "b": self.draw(3)}, z=self.draw(3))

    def test_gradients(self):
        for function in FUNCTIONS:
            for arguments in "", ", 5, norm='ortho'", ", 8, norm='forward'", ", 1", ", axis=0":
                x = self.draw((3, 6), "float64" if function == "rfft" else "complex128")
                w = self.draw(eval(f"np.fft.{function}(x{arguments})").shape)
                self.assert_gradient(f"np.abs(np.fft.{function}(x{arguments}) + w)", x=x, w=w)
        x, w = self.draw(7, "float64"), self.draw(7, "float64")
        for loss in ("np.fft.fft(x).imag * w", "np.fft.rfft(x * w).real",
                     "np.fft.irfft(np.fft.rfft(x) * np.fft.rfft(w), 7)**2"):
            self.assert_gradient(loss, x=x, w=w)
        self.assert_close("s = fft(x); grad(grad(s.real**2 + s.imag**2, x) * w, x)", 14 * w, 16, x=x, w=w)
        self.assert_close("grad(grad(irfft(rfft(x), 7)**2, x) * w, x)", 2 * w, 16, x=x, w=w)

    def test_bad_arguments_are_refused(self):
        z = self.draw(3)
        for text, message in [("fft(z, 0)", "at least 1, and is 0"), ("rfft(z.real, -2)", "at least 1, and is -2"),
                              ("fft(z[:0])", "at least 1"), ("irfft(z[:1])", "at least 1"),
                              ("fft(z, 2.5)", "needs an integer"), ("fft(z, axis=1)", "axis 1 is out of range"),
                              ("fft(z[0])", "out of range"),
                              ("fft(z, norm='unit')", "'backward', 'ortho' or 'forward'"),
                              ("fft(z, 2j)", "needs an integer"),
                              ("fft(z, 2**30 + 1)[:3]", r"at most 2\^30, and is 1073741825")]:
            self.assert_refused(text, message, z=z)


class OnOpenCL(OnEveryDevice, *[OnRequest] * IS_FULL, WithOpenCL):
    pass


class OnTheTestDriver(OnEveryDevice, *[OnRequest] * IS_FULL, WithTheTestDriver):
    pass
