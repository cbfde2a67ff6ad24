"""Drives program_server. Numbers are 64-bit, and bytes follow their length. Each request is answered by an error
message, which is empty on success. A run sends a block of memory and views of it, and gets the block back twice:
from the host, and from the device."""
import os
import struct
import subprocess
import unittest

import numpy as np

IS_FULL = bool(os.environ.get("LANEWISE_TEST_FULL"))
OPENCL = os.environ.get("LANEWISE_TEST_OPENCL", "opencl:PoCL")
COMPILE, RUN, PREPARE, RUN_PREPARED = range(4)
PREPARE_AND_RUN = -1  # for run_in_layout, which sends both
TYPES = {"bool": 1, "int8": 2, "int16": 3, "int32": 4, "int64": 5, "uint8": 6, "uint32": 8, "uint64": 9,
         "float16": 10, "float32": 12, "float64": 13, "complex64": 14, "complex128": 15}


class Refused(Exception):
    pass


def numbers(*values):
    return struct.pack(f"{len(values)}q", *values)


def address(array):
    return array.__array_interface__["data"][0]


class Server:
    def __init__(self, selector, threads, environment):
        self.name, self.text = f"{selector} with {threads} threads", None
        self.process = subprocess.Popen([os.environ["LANEWISE_SERVER"], selector, str(threads)], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE,
                                        env={"LANEWISE_CACHE_DIR": "off", **os.environ, **environment})
        self.failure = self.receive().decode()

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0

    def receive(self):
        size = self.process.stdout.read(8)
        assert size, f"{self.name} has stopped"
        return self.process.stdout.read(struct.unpack("q", size)[0])

    def send(self, request, data, rest=b""):
        self.process.stdin.write(numbers(request, len(data)) + data + rest)
        self.process.stdin.flush()
        return self.receive().decode()

    def compile(self, text):
        self.text = None
        if message := self.send(COMPILE, text.encode()):
            raise Refused(message)
        self.text = text

    def run(self, request, memory, inputs, outputs, on_device=False):
        """The arrays are views of `memory`. Returns what that becomes. Integers with no axes stay on the host."""
        described = numbers(len(inputs), len(outputs))
        for index, (name, array) in enumerate([*inputs.items(), *outputs.items()]):
            stays = index < len(inputs) and array.ndim == 0 and array.dtype.kind == "i"
            described += name.encode().ljust(16, b"\0") + numbers(
                on_device and not stays, TYPES[array.dtype.name], address(array) - address(memory), array.ndim,
                *array.shape, *(stride // array.itemsize for stride in array.strides))
        message = self.send(request, memory.tobytes(), described)
        after = [self.receive(), self.receive()]
        assert after[not on_device] == memory.tobytes(), "memory that was not bound has changed"
        if message:
            assert after[on_device] == memory.tobytes(), f"a refused call wrote: {message}"
            raise Refused(message)
        return np.frombuffer(after[on_device], np.uint8)

    def run_in_layout(self, request, rng, inputs, outputs, on_device=False):
        """Lays the arrays out at random, and gives the outputs by name, with the types and shapes of `outputs`.
        An output that has an input's name is that very array."""
        memory = Memory(rng)
        places = {name: memory.reserve(like.shape, like.dtype) for name, like in {**outputs, **inputs}.items()}
        block = memory.allocate()
        views = {name: memory.view(block, place) for name, place in places.items()}
        for name, value in inputs.items():
            views[name][...] = value
        arrays = [{name: views[name] for name in names} for names in (inputs, outputs)]
        if request == PREPARE_AND_RUN:
            self.run(PREPARE, block, *arrays, on_device)
            request = RUN_PREPARED
        after = self.run(request, block, *arrays, on_device)
        results = {name: memory.view(after, places[name]).copy() for name in outputs}
        for name, result in results.items():
            views[name][...] = result
        assert (after == block).all(), f"{self.text} on {self.name} wrote outside the outputs"
        return results


class WithServers(unittest.TestCase):
    def open(self, selector, threads, **environment):
        """An OpenCL device that is missing skips the test."""
        server = Server(selector, threads, environment)
        self.addCleanup(server.close)
        if server.failure:
            self.assertFalse(selector.startswith("cpu"), server.failure)
            print("SKIPPED:", server.failure)
            self.skipTest(server.failure)
        return server


class Memory:
    """A block that holds all the arrays of a call, with noise between them."""

    def __init__(self, rng):
        self.rng, self.places, self.size = rng, [], 64

    def reserve(self, shape, dtype, is_plain=False):
        """Room for an array in a random layout. Returns its number."""
        strides, step = [0] * len(shape), np.dtype(dtype).itemsize
        axes = list(range(len(shape)))[::-1]
        is_plain = is_plain or self.rng.random() < 0.5
        for axis in axes if is_plain else self.rng.sample(axes, len(axes)):
            step *= 1 if is_plain else self.rng.choice([1, 1, 1, 2])
            strides[axis] = step if is_plain or self.rng.random() < 0.8 else -step
            step *= max(shape[axis], 1)
        first = self.size + sum(-stride * (extent - 1) for stride, extent in zip(strides, shape) if stride < 0 < extent)
        self.size += step + 64 - step % 8
        self.places.append((shape, dtype, first, strides))
        return len(self.places) - 1

    def allocate(self):
        return np.random.default_rng(self.size).integers(0, 256, self.size, np.uint8)

    def view(self, block, place):
        shape, dtype, first, strides = self.places[place]
        return np.lib.stride_tricks.as_strided(block[first:first + 16].view(dtype), shape, strides)
