"""Gradients of the first three orders through random programs, against differences along a random direction."""
import random

import numpy as np

from generator import Generator, inputs_of, run_in_numpy
from server import RUN, WithServers
from test_programs import seeds

STEP = 1e-6


def run(server, inputs, name, shape):
    return server.run_in_layout(RUN, random.Random(0), inputs, {name: np.empty(shape)})[name]


def weighted(name):
    return f"np.sum({name} * np.cos(np.arange({name}.size).reshape({name}.shape)))"


class Gradients(WithServers):
    def try_gradients(self, seed, server):
        rng = random.Random(seed)
        generator = Generator(rng, is_smooth=True)
        body = generator.program(rng.choice([1, 2, 3, 5, 8]))
        text = f"x0 = z\n{body}\nl0 = {weighted(generator.recent[-1])} + np.sum(np.sin(z))"
        inputs = inputs_of(text, {**generator.example, "z": generator.example["x0"]})
        z = inputs.pop("x0")
        server.compile(text + "".join(f"\ng{k} = grad(l{k}, z); l{k + 1} = {weighted(f'g{k}')}" for k in range(3)))
        direction = np.random.default_rng(seed).uniform(-1, 1, z.shape)
        for order in range(3):
            points = [{**inputs, "z": z + steps * STEP * direction} for steps in (-2, -1, 1, 2)]
            losses = [run(server, at, f"l{order}", ()) if order else run_in_numpy(text, at)["l0"] for at in points]
            slope = np.dot(losses, [1, -8, 8, -1]) / (12 * STEP)
            terms = run(server, inputs, f"g{order}", z.shape) * direction
            self.assertAlmostEqual(np.sum(terms), slope, delta=1e-5 * (1 + np.sum(abs(terms))),
                                   msg=f"LANEWISE_TEST_SEED={seed}: order {order + 1} of\n{text}")

    def test_gradients_equal_differences(self):
        server = self.open("cpu", 1)
        for seed in seeds(400):
            self.try_gradients(seed, server)
