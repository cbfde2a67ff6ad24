"""Functions of whole rows and arrays: on one thread beside other libraries, and on OpenCL beside the CPU backend."""
import re
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator, Optional

import numpy as np

from .binding import Array, Device
from .contest import Contest, is_chosen, optional, peers_on_one_thread
from .row_forms import other_forms, row_squares
from .single_ops import aligned, poison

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
    shapes: Optional[dict[str, tuple[int, ...]]] = None  # in place of SHAPES


def inputs_for(shape: tuple[int, ...], type_name: str) -> dict[str, Array]:
    """`i` has an index for each row of x, or for each element where there is one row."""
    x = aligned(np.random.default_rng(1).standard_normal(shape).astype(TYPES[type_name]))
    i = aligned(np.random.default_rng(2).integers(0, shape[0], shape[0]))
    return {"x": x, "key": np.array(7, np.uint64), "i": i, "v": aligned(x[::-1].copy()), "few": aligned(i % 100)}


def add_at(x: Array, i: Array, v: Array, out: Optional[Array]) -> Array:
    out = np.empty_like(x) if out is None else out
    np.copyto(out, x)
    np.add.at(out, i, v)
    return out


def partition_and_sort(x: Array, k: int) -> Array:
    best = np.argpartition(x, -k, -1)[..., -k:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(x, best, -1), -1), -1)


def sort_into(x: Array, out: Optional[Array]) -> Array:
    out = np.empty_like(x) if out is None else out
    np.copyto(out, x)
    out.sort()
    return out


ROWS = [
    Row("var", "var(x, axis=-1)", "NumPy", lambda x, out: np.var(x, -1, out=out)),
    Row("std", "std(x, axis=-1)", "NumPy", lambda x, out: np.std(x, -1, out=out)),
    Row("vector_norm", "vector_norm(x, axis=-1)", "NumPy", lambda x, out: np.sqrt(row_squares(x)), tolerance=1e-3),
    Row("logsumexp", "logsumexp(x, axis=-1)", "SciPy", lambda x, out: special.logsumexp(x, -1)),
    Row("softmax", "softmax(x, axis=-1)", "SciPy", lambda x, out: special.softmax(x, -1)),
    Row("log_softmax", "log_softmax(x, axis=-1)", "SciPy", lambda x, out: special.log_softmax(x, -1)),
    Row("uniform", "uniform(key, x.shape, x.dtype)", "NumPy",
        lambda x, key, out: generator.random(x.shape, x.dtype, out), deciles, 0.01),
    Row("normal", "normal(key, x.shape, x.dtype)", "NumPy",
        lambda x, key, out: generator.standard_normal(x.shape, x.dtype, out), deciles, 0.01),
    Row("randint", "randint(key, x.shape, 0, 1000)", "NumPy",
        lambda x, key, out: generator.integers(0, 1000, x.shape), deciles, 0.01),
    Row("cumulative_sum", "cumulative_sum(x, axis=-1)", "NumPy", lambda x, out: np.cumsum(x, -1, out=out),
        tolerance=1e-3),
    Row("sort", "sort(x)", "NumPy", sort_into),
    Row("argsort", "argsort(x)", "NumPy", lambda x, out: np.argsort(x, kind="stable")),
    Row("top_k", "top_k(x, 40)[1]", "NumPy", lambda x, out: partition_and_sort(x, 40),
        shapes={"40 of 50,000": (50000,), "16 such rows": (16, 50000)}),
    # With `out`, NumPy's take goes through a buffer, and is slower.
    Row("take", "take(x, i, axis=0)", "NumPy", lambda x, i, out: np.take(x, i, 0)),
    Row("index_add", "index_add(x, i, v)", "NumPy", add_at),
    Row("index_add", "index_add(x[:100], few, v)", "NumPy", lambda x, few, v, out: add_at(x[:100], few, v, out),
        tolerance=1e-3, shapes={"2^20 into 100": (1 << 20,)}),
]


def cases() -> Iterator[tuple[Row, dict[str, Array], Array, Contest]]:
    """With the inputs, an output, and a contest that has no contenders yet."""
    for type_name in TYPES:
        for row in (row for row in ROWS if special or row.peer != "SciPy"):
            for title, shape in (row.shapes or SHAPES).items():
                if not is_chosen(work := f"{row.name}, {title}"):
                    continue
                every_input = inputs_for(shape, type_name)
                inputs = {name: every_input[name] for name in re.findall(r"\w+", row.text) if name in every_input}
                out = aligned(np.asarray(row.theirs(**inputs, out=None)))
                yield row, inputs, out, Contest(work, type_name, every_input["x"].size, row.summary(out).copy(),
                                                row.tolerance, reset=partial(poison, out), summary=row.summary)


def against_peers(device: Device) -> Iterator[Contest]:
    with peers_on_one_thread():
        for row, inputs, out, contest in cases():
            others = {} if "few" in inputs else other_forms(row.name, inputs, out)
            yield replace(contest, contenders={"lanewise": device.program(row.text, inputs, {"out": out}),
                                               row.peer: partial(row.theirs, **inputs, out=out), **others})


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
