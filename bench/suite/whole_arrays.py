"""Statistics and random numbers: on one thread beside NumPy and SciPy, and on OpenCL beside the CPU backend."""
import re
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np

from .binding import Array, Device
from .contest import Contest, optional
from .single_ops import aligned, poison, random_f32

special = optional("scipy") and optional("scipy.special")
SHAPES = {"2^20": (1 << 20,), "rows of 64": (1 << 14, 64), "rows of 8": (1 << 17, 8)}
TYPES = {"f32": np.float32, "f64": np.float64}
generator = np.random.default_rng(1)


def deciles(draws: Array) -> Array:
    return np.quantile(draws, np.arange(1, 10) / 10)


@dataclass(frozen=True)
class Row:
    name: str
    text: str  # of some of the inputs that `inputs_for` makes
    peer: str
    theirs: Callable[..., Any]  # of those inputs by name, and of `out`, which is None at first
    summary: Callable[[Array], Array] = lambda result: result  # what must agree
    tolerance: float = 1e-4


def inputs_for(shape: tuple[int, ...], type_name: str) -> dict[str, Array]:
    return {"x": aligned(random_f32(1, *shape).astype(TYPES[type_name])), "key": np.array(7, np.uint64)}


ROWS = [
    Row("var", "var(x, axis=-1)", "NumPy", lambda x, out: np.var(x, -1, out=out)),
    Row("std", "std(x, axis=-1)", "NumPy", lambda x, out: np.std(x, -1, out=out)),
    Row("vector_norm", "vector_norm(x, axis=-1)", "NumPy", lambda x, out: np.sqrt(np.einsum("...i,...i", x, x)),
        tolerance=1e-3),
    Row("logsumexp", "logsumexp(x, axis=-1)", "SciPy", lambda x, out: special.logsumexp(x, -1)),
    Row("softmax", "softmax(x, axis=-1)", "SciPy", lambda x, out: special.softmax(x, -1)),
    Row("log_softmax", "log_softmax(x, axis=-1)", "SciPy", lambda x, out: special.log_softmax(x, -1)),
    Row("uniform", "uniform(key, x.shape, x.dtype)", "NumPy",
        lambda x, key, out: generator.random(x.shape, x.dtype, out), deciles, 0.01),
    Row("normal", "normal(key, x.shape, x.dtype)", "NumPy",
        lambda x, key, out: generator.standard_normal(x.shape, x.dtype, out), deciles, 0.01),
    Row("randint", "randint(key, x.shape, 0, 1000)", "NumPy",
        lambda x, key, out: generator.integers(0, 1000, x.shape), deciles, 0.01),
]


def cases() -> Iterator[tuple[Row, dict[str, Array], Array, Contest]]:
    """With the inputs, an output, and a contest that has no contenders yet."""
    for type_name in TYPES:
        for title, shape in SHAPES.items():
            every_input = inputs_for(shape, type_name)
            for row in (row for row in ROWS if special or row.peer != "SciPy"):
                inputs = {name: every_input[name] for name in re.findall(r"\w+", row.text) if name in every_input}
                out = aligned(np.asarray(row.theirs(**inputs, out=None)))
                yield row, inputs, out, Contest(f"{row.name}, {title}", type_name, every_input["x"].size,
                                                row.summary(out).copy(), row.tolerance, reset=partial(poison, out),
                                                summary=row.summary)


def against_peers(device: Device) -> Iterator[Contest]:
    for row, inputs, out, contest in cases():
        yield replace(contest, contenders={"lanewise": device.program(row.text, inputs, {"out": out}),
                                           row.peer: partial(row.theirs, **inputs, out=out)})


def on_opencl(build: Path) -> Iterator[Contest]:
    """Both have all the cores, and their arrays where they want them."""
    try:
        cpu, opencl = Device(build), Device(build, selector="opencl:PoCL")
    except RuntimeError as failure:
        print(f"skipping OpenCL: {failure}", file=sys.stderr)
        return
    for row, inputs, out, contest in cases():
        poison(out)
        with opencl.resident_program(row.text, inputs, out) as run:
            yield replace(contest, contenders={"lanewise": run,
                                               "CPU backend": cpu.program(row.text, inputs, {"out": out})})
