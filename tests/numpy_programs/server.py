"""Drives program_server. Numbers are 64-bit, and bytes follow their length. Each request is answered by an error
message, which is empty on success. A run sends a block of memory and views of it, and gets the block back twice:
from the host, and from the device."""
import os
import struct
import subprocess

import numpy as np

COMPILE, RUN, PREPARE, RUN_PREPARED = range(4)
TYPES = {"bool": 1, "int8": 2, "int16": 3, "int32": 4, "int64": 5, "uint8": 6, "uint32": 8, "uint64": 9,
         "float16": 10, "float32": 12, "float64": 13, "complex64": 14, "complex128": 15}


class Refused(Exception):
    pass


def numbers(*values):
    return struct.pack(f"{len(values)}q", *values)


def address(array):
    return array.__array_interface__["data"][0]


class Server:
    def __init__(self, selector, threads, environment=()):
        self.name = f"{selector} with {threads} threads"
        self.process = subprocess.Popen([os.environ["LANEWISE_SERVER"], selector, str(threads)], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE,
                                        env={"LANEWISE_CACHE_DIR": "off", **os.environ, **dict(environment)})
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
        if message := self.send(COMPILE, text.encode()):
            raise Refused(message)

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
