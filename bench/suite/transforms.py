"""Fourier transforms on one thread, beside scipy.fft. Both sides are called from Python, and allocate their results."""
from functools import partial
from typing import Iterator

import lanewise as lw
import numpy as np
import scipy.fft

from .binding import Array
from .contest import Contest, is_chosen
from .single_ops import aligned

BATCH_ELEMENTS = 1 << 18
POWERS_OF_TWO = [1 << bits for bits in range(8, 17)]
REALS = {"f32": np.float32, "f64": np.float64}
ONE_THREAD = lw.Device("cpu", threads=1)


def noise(type_name: str, is_real: bool, rows: int, length: int) -> Array:
    parts = np.random.default_rng(length).uniform(-1, 1, (rows, length * (2 - is_real))).astype(REALS[type_name])
    return aligned(parts if is_real else parts.view(np.result_type(parts, np.complex64)))


def contests(name: str, type_name: str, rows: int, length: int) -> Iterator[Contest]:
    work = f"{name} {rows}x{length}"
    if is_chosen(work):
        x = noise(type_name, name == "rfft", rows, length)
        theirs = partial(getattr(scipy.fft, name), x)
        ours = partial(getattr(lw.fft, name), lw.asarray(x, device=ONE_THREAD))
        yield Contest(work, type_name, x.size, theirs(), 1e-5, {"lanewise": ours, "SciPy": theirs})


def powers_of_two() -> Iterator[Contest]:
    for type_name in REALS:
        for name in "fft", "rfft":
            for length in POWERS_OF_TWO:
                for rows in 1, BATCH_ELEMENTS // length:
                    yield from contests(name, type_name, rows, length)


def other_lengths() -> Iterator[Contest]:
    for type_name in REALS:
        yield from contests("rfft", type_name, 3000, 400)
        yield from contests("fft", type_name, 1, 10007)
