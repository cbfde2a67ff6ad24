"""Complex arithmetic and a log-mel spectrogram, on one thread beside NumPy and SciPy."""
import importlib
from functools import partial
from typing import Any, Callable, Iterator

import numpy as np

from .binding import Array, Device
from .contest import Contest, optional, peers_on_one_thread
from .single_ops import aligned, poison, random_f32

# That of examples/log_mel.c.
SPECTROGRAM = """frames = sliding_window_view(pad(x, (before, after), mode='reflect'), 400)[::160]
s = rfft(frames * window)
level = log10(maximum((s.real**2 + s.imag**2) @ filters.T, 1e-10))
peak = maximum(peak, max(level))
mel = (maximum(level, peak - 8) + 4) / 4"""

ARITHMETIC: dict[str, Callable[[Array, Array, Any], Any]] = {
    "z + w": lambda z, w, out: np.add(z, w, out=out),
    "z * w": lambda z, w, out: np.multiply(z, w, out=out),
    "z / w": lambda z, w, out: np.divide(z, w, out=out),
    "z.T * w": lambda z, w, out: np.multiply(z.T, w, out=out),
    "abs(z)": lambda z, w, out: np.abs(z, out=out),
    "sqrt(z)": lambda z, w, out: np.sqrt(z, out=out),
    "exp(z)": lambda z, w, out: np.exp(z, out=out),
    "log(z)": lambda z, w, out: np.log(z, out=out),
    "sum(z)": lambda z, w, out: np.sum(z, out=out),
    "z @ w": lambda z, w, out: np.matmul(z, w, out=out),
}


def arithmetic(device: Device) -> Iterator[Contest]:
    with peers_on_one_thread():
        for type_name, dtype in ("c64", np.complex64), ("c128", np.complex128):
            z, w = (aligned(random_f32(seed, 256, 512).view(np.complex64).astype(dtype)) for seed in (1, 2))
            for text, theirs in ARITHMETIC.items():
                out = aligned(np.asarray(theirs(z, w, None)))
                ours = device.program(text, {"z": z, "w": w} if "w" in text else {"z": z}, {"out": out})
                yield Contest(text, type_name, z.size, out.copy(), 1e-4,
                              {"lanewise": ours, "NumPy": partial(theirs, z, w, out)}, partial(poison, out))


def log_mel_in_scipy(x: Array, window: Array, filters: Array) -> Array:
    """In place wherever that is possible, and in blocks that stay in the cache."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(x, (200, 40), mode="reflect"), 400)[::160]
    rfft, level, block = importlib.import_module("scipy.fft").rfft, np.empty((len(frames), 80), np.float32), 128
    for first in range(0, len(frames), block):
        power = np.abs(rfft(frames[first:first + block] * window, overwrite_x=True))
        np.matmul(np.square(power, out=power), filters.T, out=level[first:first + block])
    np.log10(np.maximum(level, 1e-10, out=level), out=level)
    np.maximum(level, level.max() - 8, out=level)
    level *= 0.25
    level += 1
    return level


def log_mel(device: Device) -> Iterator[Contest]:
    """Both sides take the filters as a dense matrix, so their values do not matter."""
    window, filters = aligned(np.hanning(401)[:-1].astype(np.float32)), aligned(abs(random_f32(2, 80, 201)) / 1000)
    with peers_on_one_thread():
        for seconds in (30, 1) if optional("scipy") else ():
            inputs = {"x": random_f32(1, 16000 * seconds), "window": window, "filters": filters}
            mel = aligned(log_mel_in_scipy(**inputs))
            start = {"before": np.array(200), "after": np.array(40), "peak": np.array(-np.inf, np.float32)}
            yield Contest(f"log-mel of {seconds} s", "f32", mel.size * 400 // 80, mel.copy(), 1e-4,
                          {"lanewise": device.program(SPECTROGRAM, {**inputs, **start}, {"mel": mel}),
                           "SciPy": partial(log_mel_in_scipy, **inputs)}, partial(poison, mel))
