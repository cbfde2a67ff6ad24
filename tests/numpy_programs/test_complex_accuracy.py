"""The complex functions keep the bounds of docs/complex.md, and have the special values of C's Annex G.

The references are the C library's, in long double. Run this file to print the worst errors."""
import os
import re
import unittest
from pathlib import Path

import numpy as np

from agreement import Agreement
from server import IS_FULL

WIDE = np.clongdouble
COUNT = int(os.environ.get("LANEWISE_TEST_SAMPLES", 40000 if IS_FULL else 4000))


def pair(real, imaginary, dtype=WIDE):
    z = np.empty(np.broadcast(real, imaginary).shape, dtype)
    z.real, z.imag = real, imaginary
    return z


def expm1(z):
    x, y, far = z.real, z.imag, np.exp(z)
    return pair(np.where(abs(x) < 2, np.expm1(x) * np.cos(y) - 2 * np.sin(y / 2)**2, far.real - 1), far.imag)


def log1p(z):
    """log(w) / (w - 1) varies so slowly that the rounding of w = 1 + z does not matter to it."""
    w = pair(1 + z.real, z.imag)
    return np.where(abs(z) < 1e-25, z, np.where(abs(z) < 0.5, np.log(w) * (z / (w - 1)), np.log(w)))


def logarithm(base):
    return lambda z: pair(np.log(z).real / np.log(np.longdouble(base)), np.log(z).imag / np.log(np.longdouble(base)))


UNARY = {"abs": np.abs, "angle": np.angle, "sign": lambda z: np.where(z == 0, 0, z / abs(z)), "sqrt": np.sqrt,
         "exp": np.exp, "expm1": expm1, "log": np.log, "log2": logarithm(2), "log10": logarithm(10), "log1p": log1p,
         "sin": np.sin, "cos": np.cos, "tan": np.tan, "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh,
         "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "asinh": np.arcsinh, "acosh": np.arccosh,
         "atanh": np.arctanh, "reciprocal": lambda z: 1 / z, "square": lambda z: z * z}
BINARY = {"multiply": np.multiply, "divide": np.divide, "pow": lambda z, w: np.exp(w * np.log(z))}


def stated_bounds():
    page = (Path(__file__).parents[2] / "docs" / "complex.md").read_text()
    rows = re.findall(r"^\| ((?:`\w+`(?:, )?)+) \| ([\d.]+)", page, re.MULTILINE)
    return {name: float(bound) for names, bound in rows for name in re.findall(r"\w+", names)}


def errors(got, exact):
    """In ULP of the exact result's magnitude. A part that overflows must be infinite, and then has no error."""
    limits = np.finfo(got.dtype)
    unit = np.maximum(np.exp2(np.floor(np.log2(abs(exact))) - limits.nmant), limits.smallest_subnormal)
    parts = []
    for ours, theirs in (got.real, exact.real), (got.imag, exact.imag):
        overflows = np.isinf(ours) & (theirs * np.sign(ours) > limits.max * np.longdouble(0.999999))
        parts.append(np.where(overflows | (ours == theirs), 0, (ours - theirs) / unit))
    return np.where(np.isfinite(exact), np.nan_to_num(np.hypot(*parts), nan=np.inf), 0)


class Accuracy(Agreement):
    def others(self):
        return []

    def samples(self, dtype):
        """Over the whole range, at moderate sizes, and where some formula cancels, switches or overflows."""
        limits, rng = np.finfo(dtype), self.rng

        def sizes(low, high):
            return np.exp2(rng.uniform(low, high, COUNT)) * rng.choice([-1, 1], COUNT)

        def near(centre):
            return centre + pair(sizes(-60, 0), sizes(-60, 0))

        def anything():
            return sizes(limits.minexp - limits.nmant, limits.maxexp - 0.001)
        turns = np.exp(1j * sizes(-10, 2))
        edge = sizes(0, 1.2) * np.log(limits.max) * 0.95
        groups = [pair(anything(), anything()), pair(sizes(-6, 4), sizes(-6, 4)), pair(sizes(-3, 1), sizes(-3, 1)),
                  pair(sizes(-30, 7), sizes(-30, 7)), anything() * turns, turns * near(1), turns - 1,
                  sizes(59, 61) * turns, near(rng.choice([1, -1, 1j, -1j], COUNT)),
                  pair(rng.choice([1, -1], COUNT), anything()),
                  near(rng.integers(-9, 9, COUNT) * rng.choice([np.pi / 2, np.pi / 2 * 1j], COUNT)),
                  pair(edge, anything()), pair(anything(), edge), pair(sizes(-4, 4), rng.choice([0.0, -0.0], COUNT)),
                  sizes(limits.maxexp - 4, limits.maxexp - 0.001) * turns,
                  sizes(limits.minexp - 9, limits.minexp + 30) * turns]
        return np.concatenate(groups).astype(dtype)

    def worst_error(self, name, dtype):
        z = self.samples(dtype)
        inputs = {"z": z} if name in UNARY else {"z": z, "w": self.rng.permutation(z)}
        wide = [value.astype(WIDE) for value in inputs.values()]
        exact = {**UNARY, **BINARY}[name](*wide)
        got = self.evaluate(f"{name}({', '.join(inputs)})", z if exact.dtype.kind == "c" else z.real, **inputs)
        found = errors(got, exact)
        if name in ("multiply", "square", "pow"):  # a part may be anything once the magnitude overflows
            found[abs(exact) > np.finfo(dtype).max] = 0
        if name == "pow":
            condition = abs(wide[1] * np.log(wide[0]))
            found = np.where(condition < 1000, found / (1 + condition), 0)
        return float(found.max()), [value[found.argmax()] for value in inputs.values()]

    def test_every_function_keeps_its_bound(self):
        bounds = stated_bounds()
        for name in {**UNARY, **BINARY}:
            for dtype in "complex64", "complex128":
                error, where = self.worst_error(name, dtype)
                if __name__ == "__main__":
                    print(f"{name:10} {dtype:10} {error:.2f} at {where}")
                with self.subTest(name=name, dtype=dtype):
                    self.assertLessEqual(error, bounds[name], where)

    def test_small_whole_powers_are_products(self):
        n = np.arange(-15, 16)[:, None]
        for dtype in "complex64", "complex128":
            z = (self.draw(COUNT // 10) * 0.2 + np.exp(6j * self.draw(COUNT // 10, "float64")) * 1.5).astype(dtype)
            got = self.evaluate("z**n", z * n.astype(dtype), z=z, n=n)
            self.assertTrue((errors(got, z.astype(WIDE)**n) <= 2.5 * abs(n)).all())
            self.assert_close("z**n", np.array([[2 + 11j, -1j, -8], [0.4 - 0.2j, -1j, -0.5]], dtype),
                              z=np.array([2 + 1j, 1j, -2], dtype), n=np.array([[3], [-1]]))
            self.assert_close("z * z", got[n.ravel() == 2][0], z=z)
        far = self.evaluate("z**n", np.complex64([0]), z=np.complex64([2.0**70]), n=np.int64(-2))
        self.assertEqual(far, 2.0**-140)

    def test_special_values_and_branch_cuts(self):
        values = [sign * size for size in (0.0, 0.5, 1, 2, 30, np.inf) for sign in (1.0, -1.0)] + [np.nan]
        z = pair(*np.meshgrid(values, values)).ravel()
        for name in UNARY.keys() - {"sign", "reciprocal", "square"}:
            exact = UNARY[name](z)
            if name == "tanh":  # where the Array API standard departs from C
                exact.imag = np.where(np.isinf(z.real) & np.isfinite(z.imag), np.copysign(0, z.imag), exact.imag)
            if name == "tan":
                exact.real = np.where(np.isinf(z.imag) & np.isfinite(z.real), np.copysign(0, z.real), exact.real)
            for dtype in "complex64", "complex128":
                narrow = z.astype(dtype)
                got = self.evaluate(f"{name}(z)", narrow if exact.dtype.kind == "c" else narrow.real, z=narrow)
                for given, ours, theirs in zip(z, got, exact):
                    self.assert_special(name, given, ours, theirs)

    def assert_special(self, name, given, ours, theirs):
        """Annex G leaves a sign open only where an input is NaN, or the sine of an infinity is taken."""
        turns = given.real if name in ("sin", "cos", "tan") else given.imag
        has_sine = name in ("sin", "cos", "tan", "exp", "expm1", "sinh", "cosh", "tanh")
        for part, (a, b) in enumerate([(ours.real, theirs.real), (ours.imag, theirs.imag)]):
            is_open = np.isnan(given) or (has_sine and np.isinf(turns)) or (name in ("expm1", "log1p") and part == 0)
            if is_open and (b == 0 or np.isinf(b) or np.isnan(theirs) or np.isnan(given)):
                a, b = abs(a), abs(b)
            agree = np.isnan(a) if np.isnan(b) else np.isclose(a, b, 1e-6, 1e-30) and np.signbit(a) == np.signbit(b)
            with self.subTest():
                self.assertTrue(agree, f"{name}({given}) is {ours}, and should be {theirs}")

    def test_signs_that_a_nan_does_not_hide(self):
        nan, inf = np.nan, np.inf
        for name, z, part, expected in [("acos", (nan, inf), "imag", -inf), ("acosh", (-inf, nan), "real", inf),
                                        ("asinh", (-inf, nan), "real", -inf),
                                        ("atanh", (nan, -inf), "imag", -np.pi / 2), ("tanh", (-inf, nan), "real", -1),
                                        ("cosh", (-inf, nan), "real", inf), ("log", (nan, -inf), "real", inf),
                                        ("sqrt", (nan, -inf), "imag", -inf), ("expm1", (-inf, nan), "real", -1)]:
            self.assert_close(f"{name}(z).{part}", np.float64(expected), z=pair(*z, "complex128"))

    def test_quotients_and_powers_at_zero_and_infinity(self):
        z = pair([2, 2, 2, np.inf, 0], [-1, 1, 1, 1, 0], "complex64")
        w = pair([0, np.inf, -np.inf, 1, 0], [0, 1, np.inf, 1, 0], "complex64")
        quotients = pair([np.inf, 0, 0, np.inf, np.nan], [-np.inf, 0, 0, -np.inf, np.nan], "complex64")
        self.assert_close("z / w", quotients, z=z, w=w)
        self.assert_close("z**w", np.complex64([1, 1, 0]), z=np.complex64([0, np.nan, 0]),
                          w=np.complex64([0, 0, 2 + 1j]))
        self.assert_close("sign(z)", np.complex64([0, complex(np.nan, np.nan)]), z=np.complex64([0, np.nan]))


if __name__ == "__main__":
    unittest.main()
