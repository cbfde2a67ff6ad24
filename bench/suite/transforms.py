"""Fourier transforms on one thread, beside scipy.fft."""
from typing import Any, Callable, Iterator

import numpy as np
import scipy.fft

from .binding import Array, Device
from .contest import Contest, is_chosen
from .single_ops import aligned, poison

BATCH_ELEMENTS = 1 << 18
POWERS_OF_TWO = [1 << bits for bits in range(8, 17)]
REALS = {"f32": np.float32, "f64": np.float64}


def noise(type_name: str, is_real: bool, rows: int, length: int) -> Array:
    parts = np.random.default_rng(length).uniform(-1, 1, (rows, length * (2 - is_real))).astype(REALS[type_name])
    return aligned(parts if is_real else parts.view(np.result_type(parts, np.complex64)))


def contests(device: Device, name: str, type_name: str, rows: int, length: int) -> Iterator[Contest]:
    work = f"{name} {rows}x{length}"
    if is_chosen(work):
        x = noise(type_name, name == "rfft", rows, length)
        peer: Callable[[Array], Any] = getattr(scipy.fft, name)
        y = aligned(expected := peer(x))
        yield Contest(work, type_name, x.size, expected, 1e-5,
                      {"lanewise": device.program(f"{name}(x)", {"x": x}, {"out": y}), "SciPy": lambda: peer(x)},
                      lambda: poison(y))


def powers_of_two(device: Device) -> Iterator[Contest]:
    for type_name in REALS:
        for name in "fft", "rfft":
            for length in POWERS_OF_TWO:
                for rows in 1, BATCH_ELEMENTS // length:
                    yield from contests(device, name, type_name, rows, length)


def other_lengths(device: Device) -> Iterator[Contest]:
    for type_name in REALS:
        yield from contests(device, "rfft", type_name, 3000, 400)
        yield from contests(device, "fft", type_name, 1, 10007)
