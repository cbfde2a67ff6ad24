"""The errors of Fourier transforms beside SciPy's, both against SciPy's own in long double."""
import numpy as np
import scipy.fft

from agreement import Agreement
from server import IS_FULL

MOST_RATIO = 1.5
SAMPLES = 6000

# Each butterfly alone and repeated; the largest radix; and convolutions, also where SciPy would rather not use one.
LENGTHS = [*range(1, 20), 25, 27, 49, 64, 97, 121, 128, 199, 211, 229, 243, 256, 257, 343, 400, 422, 441, 512, 625, 892,
           1000, 1024, 2048, 4096, 199 * 64, 211 * 64, 691 * 16, 701 * 16, 10007]
MORE_LENGTHS = [*range(20, 1100), 2187, 2401, 3125, 16384, 20014, 44100, 48000, 65536, 65537, 211 * 211, 211 * 256,
                223 * 243, 257 * 512, 211 * 4096, 701 * 1024, 1000003, 1 << 20]


class BesideSciPy(Agreement):
    def others(self):
        return []

    def errors(self, function, dtype, n):
        """The root mean square errors, ours and SciPy's."""
        dtype = dtype if function == "rfft" else np.result_type(dtype, "complex64")
        x = self.draw((SAMPLES // n + 1, n // 2 + 1 if function == "irfft" else n), dtype)
        theirs, exact = (getattr(scipy.fft, function)(z, n) for z in (x, x.astype(np.result_type(x, np.longdouble))))
        ours = self.evaluate(f"{function}(x, n)", theirs, x=x, n=np.int64(n))
        return [float(np.sqrt(np.mean(np.abs(y - exact)**2))) for y in (ours, theirs)]

    def test_the_error_is_at_most_half_as_large_again(self):
        for function in "fft", "ifft", "rfft", "irfft":
            for dtype in "float32", "float64":
                for n in LENGTHS + MORE_LENGTHS * IS_FULL:
                    with self.subTest(function=function, dtype=dtype, n=n):
                        ours, theirs = self.errors(function, dtype, n)
                        self.assertLessEqual(ours, MOST_RATIO * theirs)
