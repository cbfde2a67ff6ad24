"""Runs a program on several servers, in random layouts, and requires the same bits of them all."""
import os
import random

import numpy as np

from server import IS_FULL, OPENCL, PREPARE_AND_RUN, RUN, Refused, WithServers


class Agreement(WithServers):
    """`others` gives the servers that must agree with the CPU."""
    is_thorough = True

    def others(self):
        return [(self.open("cpu", 1), PREPARE_AND_RUN)]

    def setUp(self):
        self.layouts, self.rng = random.Random(1), np.random.default_rng(1)
        self.servers = [(self.open("cpu", 3), RUN), *self.others()]
        self.enterContext(np.errstate(all="ignore"))

    def draw(self, shape, dtype="complex128"):
        x = self.rng.normal(size=shape) + 1j * self.rng.normal(size=shape)
        return np.asarray(x if np.dtype(dtype).kind == "c" else np.real(x)).astype(dtype)

    def evaluate(self, text, outputs, **inputs):
        """`outputs` is an array of the type and shape of `out`, or such arrays by name."""
        named = outputs if isinstance(outputs, dict) else {"out": np.asarray(outputs)}
        inputs = {name: np.asarray(value) for name, value in inputs.items()}
        for server, _ in self.servers:
            if server.text != text:
                server.compile(text)
        first, *rest = [server.run_in_layout(request, self.layouts, inputs, named, self.layouts.random() < 0.5)
                        for server, request in self.servers]
        for results, (server, _) in zip(rest, self.servers[1:]):
            for name in named:
                self.assertTrue(results[name].tobytes() == first[name].tobytes(), f"{name} of {text} on {server.name}")
        return first if isinstance(outputs, dict) else first["out"]

    def assert_close(self, text, expected, ulps=0, **inputs):
        """Within so many units in the last place of the largest element."""
        expected = expected if isinstance(expected, dict) else {"out": np.asarray(expected)}
        for name, got in self.evaluate(text, expected, **inputs).items():
            slack = ulps and ulps * np.finfo(got.dtype).eps * np.abs(expected[name]).max(initial=0)
            np.testing.assert_allclose(got, expected[name], 0, slack, err_msg=f"{name} of {text}")

    def assert_like_numpy(self, text, ulps=0, **inputs):
        used = {name: value for name, value in inputs.items() if name in compile(text, "", "eval").co_names}
        self.assert_close(text, eval(text, {"np": np, **inputs}), ulps, **used)

    def assert_refused(self, text, message, outputs=np.zeros(3, "complex128"), **inputs):
        with self.assertRaisesRegex(Refused, message, msg=text):
            self.evaluate(text, outputs, **inputs)

    def assert_gradient(self, loss, **inputs):
        """By x, against central differences of the same text in NumPy."""
        x, step = inputs["x"], 1e-6
        expected = np.zeros_like(x)
        for index in np.ndindex(x.shape):
            for unit in (1, 1j) if x.dtype.kind == "c" else (1,):
                sides = [x.copy(), x.copy()]
                sides[0][index] += step * unit
                sides[1][index] -= step * unit
                above, below = (np.sum(eval(loss, {"np": np, **inputs, "x": side})) for side in sides)
                expected[index] += unit * (above - below) / (2 * step)
        self.assert_close(f"grad({loss}, x)", expected, 1e9, **inputs)


class WithOpenCL(Agreement):
    is_thorough = IS_FULL  # each new kernel takes a second to compile

    def others(self):
        return [(self.open(OPENCL, 0), RUN)]


class WithTheTestDriver(Agreement):
    """It describes a GPU, and checks every access."""
    is_thorough = IS_FULL

    def others(self):
        return [(self.open("opencl", 0, OCL_ICD_VENDORS=os.environ["LANEWISE_TEST_VENDORS"]), RUN)]
