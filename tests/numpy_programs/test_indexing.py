"""Gathers, scans, sorts and sums at indices have exactly the bits that the manual defines, in any layout."""
import numpy as np

import references
from agreement import Agreement, WithOpenCL, WithTheTestDriver
from server import IS_FULL, RUN, Refused

EVERY_TYPE = "float32", "float64", "int32", "int64", "float16", "uint8", "int8", "int16", "bool", "uint32", "uint64"
MATRICES = [(1, 1), (3, 0), (0, 3), (1, 7), (5, 2), (9, 33), (70, 8), (17, 257), (300, 19), (2, 1100), (1, 4097),
            (3, 9000)]
LONG_ROWS = [(1, 70001), (2, 140000), (8, 66000), (66000, 9)]


def draw(rng, shape, dtype, has_specials=True):
    """Many ties, and for floats both zeros, infinities and NaNs of either sign."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    if dtype.kind != "f":
        limits = np.iinfo(dtype)
        x = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        return np.where(rng.random(shape) < 0.3, rng.choice(np.array([limits.min, 0, 1, limits.max], dtype), shape), x)
    specials = [0.0, -0.0, 1, 1 + np.finfo(dtype).eps] + [np.inf, -np.inf, np.nan, -np.nan] * has_specials
    return np.where(rng.random(shape) < 0.3, rng.choice(specials, shape), rng.normal(size=shape)).astype(dtype)


def canonical(x):
    return np.where(np.isnan(x), np.abs(x.dtype.type("nan")), x) if x.dtype.kind == "f" else x


class Cases:
    """A subclass gives the types and shapes that it has time for."""
    types, long_rows = EVERY_TYPE, LONG_ROWS[:4 if IS_FULL else 1]

    def assert_gives(self, text, expected, **inputs):
        expected = expected if isinstance(expected, dict) else {"out": np.asarray(expected)}
        for name, got in self.evaluate(text, expected, **inputs).items():
            if got.tobytes() != expected[name].tobytes():
                np.testing.assert_array_equal(got, expected[name], f"{name} of {text}")
                self.fail(f"{name} of {text}, of {got.dtype} {got.shape}: a zero or a NaN differs")

    def matrices(self, types, has_specials=True):
        for dtype in (name for name in types if name in self.types):
            for shape in MATRICES + self.long_rows if dtype == "float32" or IS_FULL else MATRICES[:10:2]:
                yield draw(self.rng, shape, dtype, has_specials)

    def test_cumulative_sums_and_products(self):
        for text, function, axis in ("cumsum(x, axis=1)", np.add, 1), ("cumprod(x, axis=0)", np.multiply, 0):
            for x in self.matrices(["float32", "float64", "int64", "int8"], False):
                if x.dtype.kind == "f" and function is np.multiply:
                    x = 1 + x / 64
                if x.dtype.kind == "f" and x.size > 20:
                    x.flat[-9] = -np.nan
                terms = x if x.dtype.kind == "f" else x.astype("int64")
                expected = canonical(references.chain_scan(function, terms))
                self.assert_gives(text, expected if axis else expected.T, x=x if axis else x.T)

    def test_sorts(self):
        for axis, descending in (1, False), (0, True):
            arguments = f"x, axis={axis}, descending={descending}"
            for x in self.matrices(EVERY_TYPE if axis else EVERY_TYPE[:1]):
                x = x if axis else x.T
                order = references.argsort(x, axis, descending)
                self.assert_gives(f"y, i = sort({arguments}), argsort({arguments})",
                                  {"y": canonical(np.take_along_axis(x, order, axis)), "i": order}, x=x)

    def test_top_k(self):
        for x in self.matrices(["float32", "uint8", "uint64"]):
            order = references.argsort(x, -1, True)
            for k in {0, min(3, x.shape[1]), min(40, x.shape[1]), x.shape[1] // 2}:
                self.assert_gives("y, i = top_k(x, k)",
                                  {"y": np.take_along_axis(x, order[:, :k], 1), "i": order[:, :k]},
                                  x=x, k=np.array(k))

    def test_gathers(self):
        for text, axis in ("x[i]", 0), ("take(x, i, axis=1)", 1), ("take_along_axis(x, i, axis=1)", None):
            for x in self.matrices(EVERY_TYPE[:6] if axis == 0 else EVERY_TYPE[:1]):
                extent = x.shape[axis != 0]
                count = min(extent * 3, 200000 // max(x.size // max(extent, 1), 1) + 1)
                i = self.rng.integers(-extent, max(extent, 1), (len(x), count) if axis is None else count,
                                      "int64" if axis == 0 else "int32")
                self.assert_gives(text, np.take_along_axis(x, i, 1) if axis is None else np.take(x, i, axis), x=x, i=i)

    def test_gathers_inside_reductions(self):
        text = "y = sum(x[i] * 2, axis=1); m = take_along_axis(x, argmax(x, axis=1, keepdims=true), 1); "
        text += "s = sum(x[i], axis=0)"
        for x in (np.round(x * 3) + 0 for x in self.matrices(["float32"], False) if x.size):
            i = self.rng.integers(0, len(x), 5)
            self.assert_gives(text, {"y": np.sum(x[i] * 2, 1), "m": np.max(x, 1, keepdims=True), "s": np.sum(x[i], 0)},
                              x=x, i=i)

    def test_searchsorted(self):
        for x in self.matrices(["float32", "float64", "int32", "uint64", "float16"]):
            table = np.sort(np.concatenate([x.ravel()[::3], draw(self.rng, x.shape[0], x.dtype)]))
            self.assert_gives("l, r = searchsorted(a, x), searchsorted(a, x, side='right')",
                              {"l": np.searchsorted(table, x), "r": np.searchsorted(table, x, "right")}, a=table, x=x)

    def test_sums_at_indices(self):
        for axis in 0, 1:
            for v in self.matrices(["float32", "float64", "int64"] if axis == 0 else ["float32"], False):
                v = v.T if axis == 0 else v
                for extent in 1, 5, 700:
                    x = draw(self.rng, (extent, v.shape[1]) if axis == 0 else (len(v), extent), v.dtype, False)
                    i = np.minimum(self.rng.geometric(0.3, v.shape[axis]) - 1, extent - 1)
                    i -= extent * (self.rng.random(i.shape) < 0.3)
                    self.assert_gives(f"index_add(x, i, v, axis={axis})", references.index_add(x, i, v, axis),
                                      x=x, i=i, v=v)

    def test_a_bad_index_is_named_and_nothing_is_written(self):
        x = np.arange(600, dtype="float32")
        for text in "y = x + 1; z = x[i]", "y = concat([x[:9], x[9:]]); z = index_add(x, i, 1)[i]":
            for server, request in self.servers:
                server.compile(text)
                for bad in 600, -601, 2**63 - 1, -2**63:
                    i = np.arange(-600, 600, 3)
                    i[123] = bad
                    with self.assertRaisesRegex(Refused, f"index {bad} is out of range for an axis of 600$"):
                        server.run_in_layout(request, self.layouts, {"x": x, "i": i}, {"y": x, "z": x[:400]})


class OnCpu(Cases, Agreement):
    def others(self):
        return [*super().others(), (self.open("cpu:scalar", 2), RUN)]

    def test_the_reference_scan_is_the_sum_of_each_prefix(self):
        x = self.rng.normal(size=140000).astype("float32")
        y = references.chain_scan(np.add, x)
        for end in 1, 256, 257, 512, 1000, 65536, 65537, 66000, 131072, 140000:
            self.assertEqual(y[end - 1], references.chain_sum(x[:end]))

    def test_threads_share_the_blocks_and_spans_of_long_rows(self):
        for shape in LONG_ROWS[1:3]:
            x = self.rng.normal(size=shape).astype("float32")
            self.assert_gives("s, y = cumsum(x, 1), sort(x)",
                              {"s": references.chain_scan(np.add, x), "y": np.sort(x)}, x=x)

    def test_every_length_is_sorted(self):
        for length in [*range(1, 200), *range(200, 700, 7), *range(700, 40000, 1997)]:
            x = draw(self.rng, length, "int32" if length % 3 else "int64")
            self.assert_gives("sort(x)", np.sort(x), x=x)

    def test_subscripts_with_arrays_follow_numpy(self):
        x = self.rng.normal(size=(4, 5, 6, 3))
        inputs = {"x": x, "i": np.array([[0, -1], [2, 2]]), "j": np.array([1, -3], "int8")}
        for index in ("i", "[0, 2]", "(0, 2)", "[]", ":, i", "..., j", "i, j", "i, :, j", ":, i, j", "1, :, j",
                      ":, 1, j", "i, None, j", "None, i, ..., 0", "::-1, j, 1:, i", "i, j, i, j", "[[0], [1]], (3, 4)",
                      "argmax(j)", "1:, argmax(j), j"):
            text = f"x[{index}]"
            self.assert_gives(text, eval(text, {"argmax": np.argmax, **inputs}),
                              **{name: value for name, value in inputs.items() if name in text})


class OnOpenCL(Cases, WithOpenCL):
    types = EVERY_TYPE if IS_FULL else ("float32", "int64")


class OnTheTestDriver(Cases, WithTheTestDriver):
    types = EVERY_TYPE if IS_FULL else ("float32", "float64")
