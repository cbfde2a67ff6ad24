"""Random programs give what NumPy gives, in any layout and under any overlap, with the same bits on every backend."""
import os
import random

import numpy as np

from generator import Generator, inputs_of, run_in_numpy
from server import IS_FULL, OPENCL, PREPARE, RUN, RUN_PREPARED, Memory, Refused, WithServers

# A stage's result, with its axes reordered: as an output, in place, under a reshape, stored for a later stage, and
# beside itself in another order.
ROTATED = "v = np.transpose(xa @ xb, (2, 0, 1))"
REORDERED = [f"{ROTATED}; y = v * 2 + xc; z = xa @ xb", f"{ROTATED}; xc = xc - v", f"{ROTATED}; y = v.reshape(-1)",
             f"{ROTATED}; u = v + xc; y = u @ np.swapaxes(u, 1, 2); z = np.transpose(u, (1, 2, 0)) * (xa @ xb)",
             f"{ROTATED}; y = v[1:] + 1; z = v[::-1] + v", "v = xb.T @ (xb + 1)[::-1]; y = v.T - 2 * v",
             "y = np.transpose(np.sum(xd, axis=3), (1, 0, 2)) + xc"]


def seeds(count):
    first = int(os.environ.get("LANEWISE_TEST_SEED", 1))
    count *= 20 if IS_FULL else 1
    return range(first, first + int(os.environ.get("LANEWISE_TEST_CASES", count)))


class Call:
    """The arrays of one run, and what their memory should become."""

    def __init__(self, rng, inputs, results):
        memory = Memory(rng)
        input_places = {name: memory.reserve(value.shape, value.dtype) for name, value in inputs.items()}
        output_places, self.overlaps_by_name_only = {}, True
        for name, value in results.items():
            alike = [other for other, place in input_places.items() if place not in output_places.values()
                     and other[0] == "x" and inputs[other].shape == value.shape
                     and other not in results.keys() - {name}]
            if alike and rng.random() < (0.8 if name in alike else 0.3):
                other = name if name in alike else rng.choice(alike)
                output_places[name] = input_places[other]
                self.overlaps_by_name_only &= other == name
            else:
                output_places[name] = memory.reserve(value.shape, value.dtype)
        self.block = memory.allocate()
        self.inputs = {name: memory.view(self.block, place) for name, place in input_places.items()}
        self.outputs = {name: memory.view(self.block, place) for name, place in output_places.items()}
        for name, view in self.inputs.items():
            view[...] = inputs[name]
        self.memory, self.places, self.results = memory, output_places, results

    def run(self, server, request, on_device=False):
        after = server.run(request, self.block, self.inputs, self.outputs, on_device)
        expected = self.block.copy()
        for name, place in self.places.items() if request != PREPARE else ():
            got = self.memory.view(after, place)
            np.testing.assert_array_equal(got, self.results[name], f"{name} on {server.name}")
            self.memory.view(expected, place)[...] = got
        assert (after == expected).all(), f"{server.name} wrote outside the outputs"
        return after.tobytes()


class Programs(WithServers):
    def draw_call(self, rng, text, inputs, names):
        """None if NumPy refuses these inputs."""
        try:
            values = run_in_numpy(text, inputs)
        except (ValueError, IndexError, TypeError):
            return None
        return Call(rng, inputs, {name: values[name] for name in names})

    def run_prepared(self, call, server, is_example):
        """Other sizes than the example's may be refused, but never computed wrongly."""
        try:
            return call.run(server, RUN_PREPARED)
        except Refused as refusal:
            if not ("needs a copy" in str(refusal) and not call.overlaps_by_name_only
                    or "prepared" in str(refusal) and "needs a copy" not in str(refusal) and not is_example):
                raise

    def try_seed(self, seed, servers, real_time, rounds):
        rng = random.Random(seed)
        generator = Generator(rng)
        text = generator.program(rng.choice([1, 2, 3, 5, 8, 14]))
        names = generator.outputs()
        try:
            for server in [*servers, real_time]:
                server.compile(text)
            for turn in range(rounds):
                sizes = [rng.randint(rng.random() < 0.9, size) if rng.random() < 0.5 else size
                         for size in generator.sizes]
                inputs = inputs_of(text, generator.draw_inputs(sizes) if turn > 1 else generator.example)
                call = self.draw_call(rng, text, inputs, names)
                if not call:
                    continue
                if turn == 0:
                    call.run(real_time, PREPARE)
                results = {call.run(server, RUN, rng.random() < 0.7) for server in servers}
                results.add(self.run_prepared(call, real_time, turn <= 1))
                self.assertEqual(len(results - {None}), 1, "the bits differ")
        except (AssertionError, Refused) as failure:
            shapes = {name: value.shape or value for name, value in generator.example.items()}
            self.fail(f"LANEWISE_TEST_SEED={seed}: {failure}\n{text}\nfor {names}, first on {generator.dtype} {shapes}")

    def try_reordered(self, servers, sizes):
        rng = random.Random(1)
        for text in REORDERED:
            for server in servers:
                server.compile(text)
            for b, m, n in sizes:
                shapes = {"xa": (b, m, 5), "xb": (5, n), "xc": (n, b, m), "xd": (b, n, m, 3)}
                inputs = {name: np.random.default_rng(m).integers(-3, 4, shape).astype("float32")
                          for name, shape in shapes.items() if name in text}
                with self.subTest(text=text, sizes=(b, m, n)):
                    values = run_in_numpy(text, inputs)
                    call = Call(rng, inputs, {name: values[name] for name in ("y", "z", "xc") if f"{name} =" in text})
                    for server in servers:
                        call.run(server, RUN, True)


class OnCpu(Programs):
    def test_products_and_sums_are_stored_with_their_axes_reordered(self):
        self.try_reordered([self.open("cpu", 2)], [(2, 3, 4), (3, 3, 3), (1, 4, 4), (3, 70, 130), (2, 0, 3)])

    def test_programs_equal_numpy(self):
        servers, real_time = [self.open("cpu", 2), self.open("cpu:scalar", 1)], self.open("cpu", 1)
        for seed in seeds(1500):
            self.try_seed(seed, servers, real_time, 6)

    def test_slices_follow_numpy_in_every_corner(self):
        server, rng = self.open("cpu", 1), random.Random(1)
        for text in "y = x[a:b:c]", "y = x[:b:c]", "y = x[a::c]":
            server.compile(text)
            for n, a, b, c in np.ndindex(4, 11, 11, 7):
                bounds = {"a": a - 5, "b": b - 5, "c": c - 3 or 2**62}
                inputs = {"x": np.arange(n, dtype="float32"),
                          **{k: np.array(v) for k, v in bounds.items() if k in text}}
                Call(rng, inputs, {"y": eval(text[4:], {"x": inputs["x"], **bounds})}).run(server, RUN)


class OnOpenCL(Programs):
    def test_programs_equal_numpy_and_the_cpu(self):
        device, real_time = self.open(OPENCL, 0), self.open("cpu", 1)
        self.try_reordered([device], [(3, 3, 3), (2, 70, 30)])
        for seed in seeds(14):
            self.try_seed(seed, [device], real_time, 4)
