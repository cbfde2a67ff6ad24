"""Runs a program on several servers, in random layouts, and requires the same bits of them all."""
import os
import random

import numpy as np

from server import PREPARE, RUN, RUN_PREPARED, Memory, Refused, Server

IS_FULL = bool(os.environ.get("LANEWISE_TEST_FULL"))


class Agreement:
    """A part of a TestCase. `others` gives the servers that must agree with the CPU."""
    is_thorough = True

    def others(self):
        return [(self.open("cpu", 1), RUN_PREPARED)]

    def open(self, selector, threads, **environment):
        server = Server(selector, threads, environment)
        self.addCleanup(server.close)
        if server.failure:
            print("SKIPPED:", server.failure)
            self.skipTest(server.failure)
        return server

    def setUp(self):
        self.layouts, self.rng, self.text = random.Random(1), np.random.default_rng(1), None
        self.servers = [(self.open("cpu", 3), RUN), *self.others()]
        self.enterContext(np.errstate(all="ignore"))

    def draw(self, shape, dtype="complex128"):
        x = self.rng.normal(size=shape) + 1j * self.rng.normal(size=shape)
        return np.asarray(x if np.dtype(dtype).kind == "c" else np.real(x)).astype(dtype)

    def run_on(self, server, request, inputs, outputs):
        """An output that has an input's name is that very array."""
        memory = Memory(self.layouts)
        places = {name: memory.reserve(like.shape, like.dtype) for name, like in {**outputs, **inputs}.items()}
        block = memory.allocate()
        views = {name: memory.view(block, place) for name, place in places.items()}
        for name, value in inputs.items():
            views[name][...] = value
        arrays = [{name: views[name] for name in names} for names in (inputs, outputs)]
        on_device = self.layouts.random() < 0.5
        if request == RUN_PREPARED:
            server.run(PREPARE, block, *arrays, on_device)
        after = server.run(request, block, *arrays, on_device)
        results = {name: memory.view(after, places[name]).copy() for name in outputs}
        for name, result in results.items():
            views[name][...] = result
        self.assertTrue((after == block).all(), f"{self.text} on {server.name} wrote outside the outputs")
        return results

    def evaluate(self, text, outputs, **inputs):
        """`outputs` is an array of the type and shape of `out`, or such arrays by name."""
        named = outputs if isinstance(outputs, dict) else {"out": np.asarray(outputs)}
        inputs = {name: np.asarray(value) for name, value in inputs.items()}
        if text != self.text:
            self.text = None
            for server, _ in self.servers:
                server.compile(text)
            self.text = text
        first, *rest = [self.run_on(server, request, inputs, named) for server, request in self.servers]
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
        return [(self.open(os.environ.get("LANEWISE_TEST_OPENCL", "opencl:PoCL"), 0), RUN)]


class WithTheTestDriver(Agreement):
    """It describes a GPU, and checks every access."""
    is_thorough = IS_FULL

    def others(self):
        return [(self.open("opencl", 0, OCL_ICD_VENDORS=os.environ["LANEWISE_TEST_VENDORS"]), RUN)]
