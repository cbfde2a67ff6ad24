"""The project's speed targets, as ratios of a peer's time to ours."""
from dataclasses import dataclass, field
from itertools import product
from statistics import geometric_mean
from typing import Iterator, Optional

from .contest import Timing
from .transforms import BATCH_ELEMENTS, POWERS_OF_TWO

CORE = ("exp", "log", "sin", "cos", "tanh", "erf", "pow", "atan2")
ALL_TYPES = ("u8", "i16", "i32", "i64", "f16", "f32", "f64")


@dataclass(frozen=True)
class Target:
    title: str
    bench: str
    peers: tuple[str, ...]  # the fastest counts; a name stands for all its forms, which follow it after a comma
    each: Optional[float] = None
    mean: Optional[float] = None
    works: tuple[str, ...] = ()  # empty for all
    but: tuple[str, ...] = ()
    types: tuple[str, ...] = ("f32",)
    stricter: dict[str, float] = field(default_factory=dict)
    is_optional: bool = False  # only some machines can time it
    worst: Optional[int] = None  # how many rows to show, where there are too many for all

    def floor(self, work: str) -> Optional[float]:
        """A name before a comma stands for all the works that start so."""
        return self.stricter.get(work, self.stricter.get(work.split(",")[0], self.each))


def transform_targets(bench: str, peer: str, floor: float) -> Iterator[Target]:
    for name, type_name, is_batch in product(("fft", "rfft"), ("f32", "f64"), (False, True)):
        works = tuple(f"{name} {BATCH_ELEMENTS // n if is_batch else 1}x{n}" for n in POWERS_OF_TWO)
        yield Target(f"{name} of {type_name} {'batches' if is_batch else 'rows'}, against {peer}", bench, (peer,),
                     floor, works=works, types=(type_name,))


FLOATS, NARROW_FLOATS = ("f32", "f64"), ("f32", "f16", "bf16")

# Each is one chart of docs/performance.md.
CHARTS = {
    "jobs": [
        Target("A language model, against llama.cpp's best form", "language model", ("llama.cpp",), 1.1),
        Target("A language model on PoCL, against the CPU backend", "opencl language model", ("CPU backend",), 0.4),
        Target("A training step, against eager PyTorch", "training", ("PyTorch",), 1.2),
        Target("A training step, against jax.jit", "training", ("JAX",), 1),
        Target("A log-mel spectrogram, against NumPy and SciPy", "log-mel", ("SciPy",), 1.5),
    ],
    "functions": [
        Target("f32, against SLEEF's 1 ULP", "functions", ("SLEEF",), 1.3, 2, CORE, stricter={"exp": 2, "log": 2}),
        Target("f64, against SLEEF's 1 ULP", "functions", ("SLEEF",), 1.3, 1.6, CORE, types=("f64",)),
        Target("f32, against libmvec's 4 ULP", "functions", ("libmvec",), None, 0.8, CORE,
               stricter={"exp": 1, "log": 1, "pow": 1}),
        Target("f64, against libmvec's 4 ULP", "functions", ("libmvec",), None, 0.7, CORE, types=("f64",),
               stricter={"pow": 1, "erf": 0.8}),
        Target("The other f32 functions, against SLEEF", "functions", ("SLEEF",), 1, but=CORE),
        Target("The other f64 functions, against SLEEF", "functions", ("SLEEF",), 1, but=CORE, types=("f64",)),
        Target("Against MKL's high accuracy", "functions", ("MKL",), 1, None, CORE, types=FLOATS),
        Target("Extreme inputs, against usual ones", "functions", ("usual inputs",), 1 / 3, types=FLOATS),
        Target("Activations, against PyTorch", "activations", ("PyTorch",), 1),
    ],
    "arrays": [
        Target("16M elements, against PyTorch", "large", ("PyTorch",), 1, 1.5, but=("add a transpose", "is_zero"),
               types=NARROW_FLOATS),
        Target("16M elements, against a streaming loop", "arrays", ("streaming loop",), 0.85, but=("add a transpose",),
               stricter={"exp": 0.7}),
        Target("A transposed operand, against PyTorch", "large", ("PyTorch",), 3, works=("add a transpose",)),
        Target("16M zeros, against PyTorch", "large", ("PyTorch",), 1, works=("is_zero",), types=NARROW_FLOATS),
        Target("16 elements, against a C loop", "small", ("compiled C",), stricter={"lw_exp_f32": 1}),
        Target("Layouts and types, against NumPy", "layouts", ("NumPy",), 0.8, types=ALL_TYPES,
               stricter={"sum of a transpose": 0.5, "column sums": 1, "column sums of 4 rows": 1}),
        Target("The worst cases of the survey, against NumPy", "survey", ("NumPy",), 0.5, types=ALL_TYPES, worst=12),
        Target("Complex arithmetic, against NumPy", "complex", ("NumPy",), types=("c64", "c128")),
    ],
    "programs": [
        Target("Against the faster of JAX and PyTorch", "fused", ("JAX", "PyTorch"), 0.8, 1.2,
               stricter={"GELU written out": 0.85}),
        Target("Against NumPy, on one thread", "fused", ("NumPy",), 4),
        Target("Against numexpr", "fused", ("numexpr",), 2.5),
        Target("Cheap arithmetic and filters, against compiled C", "executor", ("compiled C",), 0.6, types=FLOATS,
               stricter={"N-body in rows": 0.5, "audio gain": 0.5, "audio rms": 1, "audio peak": 1, "filter": 0.7}),
        Target("One program, against the same as two", "fusion", ("two programs",), 0.91),
    ],
    "products": [
        Target("Squares, against OpenBLAS", "squares", ("OpenBLAS",), 0.85, 0.95, types=FLOATS),
        Target("Small squares, against OpenBLAS", "small squares", ("OpenBLAS",)),
        Target("Rows times 4096 by 4096, against OpenBLAS", "few rows", ("OpenBLAS",), None, 1.1),
        Target("Batches, against the faster of NumPy and PyTorch", "batches", ("NumPy", "PyTorch"), 1),
        Target("One row times weights, against reading them", "one row", ("reading",), 0.85,
               stricter={"one row, i8 [K, N]": 0.6, "one row, i8 [N, K]": 0.6}),
    ],
    "rows": [
        target for name in FLOATS for target in (
            Target(f"{name}, against NumPy or SciPy", "whole", ("NumPy", "SciPy"), types=(name,),
                   stricter={"var": 3, "logsumexp": 5, "uniform": 1, "normal": 2, "cumulative_sum": 2, "sort": 0.7,
                             "argsort": 4, "top_k": 2, "take": 1, "index_add": 1}),
            Target(f"{name}, against PyTorch or a formula in NumPy", "whole", ("PyTorch", "formula"), types=(name,)))
    ],
    "transforms": [
        *transform_targets("scipy.fft", "SciPy", 1.5),
        *transform_targets("fftw", "FFTW", 0.6),
        Target("Other lengths, against SciPy", "scipy.fft, other lengths", ("SciPy",), types=FLOATS,
               stricter={"rfft 3000x400": 1.2, "fft 1x10007": 0.7}),
        Target("Other lengths, against FFTW", "fftw, other lengths", ("FFTW",), types=FLOATS),
    ],
    "python": [
        Target("An eager call on 16 elements, against NumPy", "python small", ("NumPy",), 0.5),
        Target("2^20 elements on all threads, against NumPy on one", "python large", ("NumPy",), 0.7, 1, types=FLOATS),
        Target("A compiled function, against the same from C", "python compiled", ("C",), 0.9),
        Target("A small compiled function, against jax.jit", "python calls", ("JAX",), 1),
        Target("Its first call, against jax.jit", "python first", ("JAX",), 10),
    ],
    "opencl": [
        Target("Functions, against the driver's", "opencl functions", ("driver",), 1, 1.5),
        Target("Bandwidth, against a copy", "opencl bandwidth", ("copy",)),
        Target("Kernels, against the CPU backend", "opencl backends", ("CPU backend",),
               stricter=dict.fromkeys(("add", "add transposed", "sum rows of 96", "sum rows of 8", "sum columns",
                                       "softmax"), 0.6)),
        Target("A product, against OpenBLAS", "opencl products", ("OpenBLAS",), 0.5),
        Target("A product, against CLBlast", "opencl products", ("CLBlast",), 4),
        Target("auto on host arrays, against cpu", "host arrays", ("cpu",), 1),
        Target("The same where auto opens the test driver", "host arrays, simulated", ("cpu",), 1, is_optional=True),
        *(Target(f"{name} rows, against the CPU backend", "opencl whole", ("CPU backend",), 0.4, types=(name,),
                 stricter=dict.fromkeys(("sort", "argsort", "top_k"), 0.2)) for name in FLOATS),
    ],
}


def every_target() -> list[Target]:
    return [target for targets in CHARTS.values() for target in targets]


@dataclass(frozen=True)
class Ratio:
    label: str
    value: float
    floor: Optional[float]

    @property
    def is_missed(self) -> bool:
        return self.value < (self.floor or 0)


def ratios(target: Target, timings: list[Timing]) -> Iterator[Ratio]:
    chosen = [t for t in timings if t.bench == target.bench and t.type in target.types and t.work not in target.but
              and (t.work in target.works or not target.works)]
    for ours in (t for t in chosen if t.who == "lanewise"):
        theirs = [t.seconds for t in chosen
                  if (t.work, t.type) == (ours.work, ours.type) and t.who.split(",")[0] in target.peers]
        if theirs:
            label = f"{ours.type} {ours.work}" if len(target.types) > 1 else ours.work
            yield Ratio(label, min(theirs) / ours.seconds, target.floor(ours.work))


def shown_ratios(target: Target, timings: list[Timing]) -> list[Ratio]:
    found = list(ratios(target, timings))
    shown = sorted(found, key=lambda ratio: ratio.value)[:target.worst] if target.worst else found
    if found and target.mean:
        return [*shown, Ratio(f"geometric mean of {len(found)}", geometric_mean(r.value for r in found), target.mean)]
    return shown
