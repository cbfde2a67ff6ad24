"""convolve has NumPy's modes and the bits of the chain order."""
import numpy as np

import references
from agreement import Agreement, WithOpenCL, WithTheTestDriver
from server import IS_FULL

MODES = "full", "same", "valid"
LENGTHS = [(1, 1), (9, 1), (5, 5), (4, 7), (7, 4), (6, 11), (300, 8), (1031, 33), (700, 256), (257, 900), (1300, 600)]


def in_chain_order(x, h, mode):
    """For elements so short that each product is exact, which makes an fma an addition."""
    x, h = (h, x) if len(h) > len(x) else (x, h)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, len(h) - 1), len(h))
    full = references.chain_sum((windows[:, ::-1] * h).T) + x.dtype.type(0)
    length = len(np.convolve(x, h, mode))
    return full[(len(full) - length) // 2:][:length]


class Cases:
    types = "float32", "float64"

    def short(self, shape, dtype):
        return np.ldexp(self.rng.integers(-1023, 1024, shape), self.rng.integers(-20, 0, shape)).astype(dtype)

    def test_the_filters_positions_number_the_terms(self):
        for mode in MODES:
            for dtype in self.types:
                for n, m in LENGTHS:
                    x, h = self.short(n, dtype), self.short(m, dtype)
                    self.assert_close(f"convolve(x, h, mode='{mode}')", in_chain_order(x, h, mode), x=x, h=h)


class OnCpu(Cases, Agreement):
    def test_the_modes_are_numpys(self):
        for mode in MODES:
            for n, m in [(n, m) for n in range(1, 7) for m in range(1, 7)] + LENGTHS:
                self.assert_like_numpy(f"np.convolve(x, h, '{mode}')", x=self.rng.integers(-99, 99, n),
                                       h=self.rng.integers(-99, 99, m))
            self.assert_like_numpy(f"np.convolve(x, h, '{mode}')", 8, x=self.draw(40), h=self.draw(6))

    def test_leading_axes_are_batches(self):
        x, h = self.short((3, 1, 400), "float32"), self.short((5, 20), "float32")
        for mode in MODES:
            expected = [[in_chain_order(row[0], taps, mode) for taps in h] for row in x]
            self.assert_close(f"convolve(x, h, '{mode}')", expected, x=x, h=h)

    def test_blocks_that_overlap_by_the_filter_give_the_whole(self):
        x, h = self.draw(2000, "float32"), self.draw(300, "float32")
        whole = self.evaluate("convolve(x, h, 'valid')", np.zeros(1701, "float32"), x=x, h=h)
        for first, count in (0, 1), (1, 64), (65, 333), (398, 1303):
            self.assert_close("convolve(x, h, 'valid')", whole[first:][:count], x=x[first:][:count + 299], h=h)

    def test_narrow_floats_are_summed_in_f32(self):
        x, h = np.full(6001, 0.5, "float16"), np.ones(6000, "float16")
        self.assert_close("convolve(x, h, 'valid')", np.full(2, 3000, "float16"), x=x, h=h)

    def test_a_sample_that_is_not_finite_reaches_only_as_far_as_the_filter(self):
        x, h = self.short(200, "float32"), np.float32([1, 2, 3, 4])
        x[[0, 50, 120]] = np.nan, np.inf, -np.inf
        self.assert_close("convolve(x, h)", in_chain_order(x, h, "full"), x=x, h=h)

    def test_gradients(self):
        for mode in MODES:
            for n, m in (9, 4), (3, 6):
                self.assert_gradient(f"np.sin(np.convolve(x, h, '{mode}'))", x=self.draw(n, "float64"),
                                     h=self.draw(m, "float64"))

    def test_refusals(self):
        x = np.ones(3)
        self.assert_refused("convolve(x, x[:0])", "at least one element", x, x=x)
        self.assert_refused("convolve(x, x, 'wrap')", "'full'.*'same'.*'valid'", x, x=x)


class OnOpenCL(Cases, WithOpenCL):
    types = Cases.types[:1 + IS_FULL]


class OnTheTestDriver(Cases, WithTheTestDriver):
    types = Cases.types[:1 + IS_FULL]
