"""Ordinary layouts and types on one thread, beside NumPy, which also writes into an array that is there."""
from typing import Any, Callable, Iterator

import numpy as np

from .binding import Array, Device
from .contest import Contest, is_chosen
from .single_ops import aligned
from .targets import ALL_TYPES

DTYPES = dict(zip(ALL_TYPES, (np.uint8, np.int16, np.int32, np.int64, np.float16, np.float32, np.float64)))

# The program, and NumPy's form of it.
Work = tuple[str, Callable[..., Any]]
Layout = Callable[[Callable[..., Array], int], tuple[Array, Array]]

MAPS: list[Work] = [("a + b", np.add), ("a * b", np.multiply), ("maximum(a, b)", np.maximum), ("a < b", np.less)]

# From a maker of arrays and a side: two operands, with about side**2 elements.
LAYOUTS: dict[str, Layout] = {
    "packed": lambda make, n: (make(n, n), make(n, n)),
    "transposed": lambda make, n: (make(n, n).T, make(n, n)),
    "reversed": lambda make, n: (make(n, n)[:, ::-1], make(n, n)),
    "strided": lambda make, n: (make(n, 2 * n)[:, ::2], make(n, n)),
    "cropped": lambda make, n: (make(n, n)[1:, 1:], make(n - 1, n - 1)),
    "with a row": lambda make, n: (make(n, n), make(n)),
    "with a column": lambda make, n: (make(n, n), make(n, 1)),
    "last axis 2": lambda make, n: (make(n * n // 2, 2), make(2)),
    "last axis 3": lambda make, n: (make(n * n // 3, 3), make(n * n // 3, 1)),
    "last axis 4": lambda make, n: (make(n * n // 4, 4), make(4)),
}


def maker(type_name: str) -> Callable[..., Array]:
    generator = np.random.default_rng(1)
    # Sums of these stay finite in f16.
    scale = 1 / 4096 if type_name[0] == "f" else 1
    return lambda *shape: aligned((generator.integers(-99, 100, shape) * scale).astype(DTYPES[type_name]))


def reduction(name: str, axis: Any) -> Work:
    """np.sum and np.max would add a layer of Python to these."""
    forms: dict[str, Callable[..., Any]] = {"sum": np.add.reduce, "max": np.maximum.reduce, "argmax": np.ndarray.argmax}
    theirs = forms[name]
    return f"{name}(a, axis={axis})", lambda a, out=None: theirs(a, axis, out=out)


def race(device: Device, title: str, type_name: str, work: Work, *inputs: Array) -> Contest:
    text, theirs = work
    expected = np.asarray(theirs(*inputs))
    out = np.empty_like(expected)
    # NumPy's own sums are less accurate than that, in f16 by far.
    tolerance = 0 if type_name[0] != "f" or "sum" not in text else 0.5 if type_name == "f16" else 1e-3

    def reset() -> None:
        out[...] = expected == 0
    contenders = {"lanewise": device.program(text, dict(zip("ab", inputs)), {"out": out}),
                  "NumPy": lambda: theirs(*inputs, out=out)}
    return Contest(title, type_name, inputs[0].size, expected, tolerance, contenders, reset)


def named(device: Device) -> Iterator[Contest]:
    make = maker("f32")
    square = make(2048, 2048)
    yield race(device, "sum of a transpose", "f32", reduction("sum", None), square.T)
    yield race(device, "max of a transpose", "f32", reduction("max", None), square.T)
    yield race(device, "column sums", "f32", reduction("sum", 0), square)
    yield race(device, "column sums of 4 rows", "f32", reduction("sum", 0), make(4, 1 << 20))
    for type_name in "u8", "i16":
        make = maker(type_name)
        for work in MAPS[:2]:
            yield race(device, work[0], type_name, work, make(1 << 20), make(1 << 20))
    yield race(device, "a // 7", "i32", ("a // 7", lambda a, out=None: np.floor_divide(a, 7, out=out)),
               maker("i32")(1 << 18))


def survey(device: Device) -> Iterator[Contest]:
    """In the second-level cache, and from memory."""
    reductions = [reduction(name, axis) for name in ("sum", "max", "argmax") for axis in (None, 0, 1)]
    for type_name in ALL_TYPES:
        for side in 256, 2048:
            for name, layout in LAYOUTS.items():
                works = MAPS + ([] if "with" in name else reductions)
                titled = [(f"{work[0]}, {name}, {side}", work) for work in works]
                chosen = [(title, work) for title, work in titled if is_chosen(title)]
                inputs = layout(maker(type_name), side) if chosen else ()
                for title, work in chosen:
                    yield race(device, title, type_name, work, *inputs[:2 if work in MAPS else 1])
