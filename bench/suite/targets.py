"""The project's speed targets, as ratios of a peer's time to ours."""
from dataclasses import dataclass, field
from itertools import product
from statistics import geometric_mean
from typing import Iterator, Optional

from .contest import Timing
from .transforms import BATCH_ELEMENTS, POWERS_OF_TWO

CORE = ("exp", "log", "sin", "cos", "tanh", "erf", "pow", "atan2")
SWEPT_TYPES = ("u8", "i16", "i32", "i64", "f16", "f32", "f64")


@dataclass(frozen=True)
class Target:
    title: str
    bench: str
    peers: tuple[str, ...]  # the fastest counts
    each: Optional[float] = None
    mean: Optional[float] = None
    works: tuple[str, ...] = ()  # empty for all
    but: tuple[str, ...] = ()
    types: tuple[str, ...] = ("f32",)
    stricter: dict[str, float] = field(default_factory=dict)
    is_charted: bool = False

    def floor(self, work: str) -> Optional[float]:
        """A name before a comma stands for all the works that start so."""
        return self.stricter.get(work, self.stricter.get(work.split(",")[0], self.each))


def transform_targets(bench: str, peer: str, floor: float) -> Iterator[Target]:
    for name, type_name, is_batch in product(("fft", "rfft"), ("f32", "f64"), (False, True)):
        works = tuple(f"{name} {BATCH_ELEMENTS // n if is_batch else 1}x{n}" for n in POWERS_OF_TWO)
        yield Target(f"{name} of {type_name} {'batches' if is_batch else 'rows'}, against {peer}", bench, (peer,),
                     floor, works=works, types=(type_name,))


TARGETS = [
    Target("f32 functions, against SLEEF's 1 ULP", "functions", ("SLEEF",), 1.3, 2, CORE,
           stricter={"exp": 2, "log": 2}, is_charted=True),
    Target("f64 functions, against SLEEF's 1 ULP", "functions", ("SLEEF",), 1.3, 1.6, CORE, types=("f64",),
           is_charted=True),
    Target("The other f32 functions, against SLEEF", "functions", ("SLEEF",), 1, but=CORE),
    Target("The other f64 functions, against SLEEF", "functions", ("SLEEF",), 1, but=CORE, types=("f64",)),
    Target("f32 functions, against libmvec's 4 ULP", "functions", ("libmvec",), None, 0.8, CORE,
           stricter={"exp": 1, "log": 1, "pow": 1}),
    Target("f64 functions, against libmvec's 4 ULP", "functions", ("libmvec",), None, 0.7, CORE, types=("f64",),
           stricter={"pow": 1, "erf": 0.8}),
    Target("Functions, against MKL's high accuracy", "functions", ("MKL",), 1, None, CORE, types=("f32", "f64")),
    Target("Inputs for the cold paths, against usual ones", "functions", ("usual inputs",), 1 / 3,
           types=("f32", "f64")),
    Target("Activations on one thread, against PyTorch", "activations", ("PyTorch",), 1),
    Target("16 elements, against a loop over libm or NumPy", "small", ("libm", "NumPy"), 1, stricter={"array add": 3}),
    Target("16M elements, against a streaming loop", "arrays", ("streaming loop",), 0.85, but=("add a transpose",),
           stricter={"exp": 0.7}),
    Target("16M elements, against PyTorch", "large", ("PyTorch",), 1, 1.5, but=("add a transpose",),
           types=("f32", "f16", "bf16"), is_charted=True),
    Target("A transposed operand, against PyTorch", "large", ("PyTorch",), 3, works=("add a transpose",)),
    Target("Fused programs, against NumPy", "fused", ("NumPy",), 4),
    Target("Fused programs, against numexpr", "fused", ("numexpr",), 2.5),
    Target("Fused programs, against the faster of JAX and PyTorch", "fused", ("JAX", "PyTorch"), 0.8, 1.2,
           stricter={"GELU written out": 0.85}, is_charted=True),
    Target("One program, against the same as two", "fusion", ("two programs",), 0.91),
    Target("Cheap arithmetic, against compiled C", "executor", ("compiled C",), 0.6, types=("f32", "f64"),
           stricter={"N-body in rows": 0.5, "audio gain": 0.5, "audio rms": 1, "audio peak": 1, "filter": 0.7}),
    Target("Layouts and types on one thread, against NumPy", "layouts", ("NumPy",), 0.8, types=SWEPT_TYPES,
           stricter={"sum of a transpose": 0.5, "column sums": 1, "column sums of 4 rows": 1}),
    Target("Square products, against OpenBLAS", "squares", ("OpenBLAS",), 0.85, 0.95, types=("f32", "f64")),
    Target("Small products, against OpenBLAS", "small squares", ("OpenBLAS",)),
    Target("Rows times 4096 by 4096 weights, against OpenBLAS", "few rows", ("OpenBLAS",), None, 1.1),
    Target("Batches of products, against NumPy", "batches", ("NumPy",), 1),
    Target("One row times large weights, against reading them", "one row", ("reading",), 0.85,
           stricter={"one row, i8 [K, N]": 0.6, "one row, i8 [N, K]": 0.6}),
    Target("A product on OpenCL, against OpenBLAS", "opencl products", ("OpenBLAS",), 0.5),
    Target("A product on OpenCL, against CLBlast", "opencl products", ("CLBlast",), 4),
    Target("Functions of whole rows on one thread, against NumPy or SciPy", "whole", ("NumPy", "SciPy"),
           types=("f32", "f64"), stricter={"var": 3, "logsumexp": 5, "uniform": 1, "normal": 2, "cumulative_sum": 2,
                                           "sort": 0.7, "argsort": 4, "top_k": 2, "take": 1, "index_add": 1}),
    Target("The same on PoCL, against the CPU backend", "opencl whole", ("CPU backend",), 0.4, types=("f32", "f64"),
           stricter=dict.fromkeys(("sort", "argsort", "top_k"), 0.2)),
    *transform_targets("scipy.fft", "SciPy", 1.5),
    *transform_targets("fftw", "FFTW", 0.6),
    Target("Other lengths, against SciPy", "scipy.fft, other lengths", ("SciPy",), types=("f32", "f64"),
           stricter={"rfft 3000x400": 1.2, "fft 1x10007": 0.7}),
    Target("Other lengths, against FFTW", "fftw, other lengths", ("FFTW",), types=("f32", "f64")),
    Target("Complex arithmetic on one thread, against NumPy", "complex", ("NumPy",), types=("c64", "c128")),
    Target("A log-mel spectrogram on one thread, against NumPy and SciPy", "log-mel", ("SciPy",), 1.5),
    Target("Python: an eager call on 16 elements, against NumPy", "python small", ("NumPy",), 0.5),
    Target("Python: eager calls on 2^20 elements, against NumPy", "python large", ("NumPy",), 0.7, 1,
           types=("f32", "f64")),
    Target("Python: a compiled function, against the same program from C", "python compiled", ("C",), 0.9),
    Target("Python: calling a small compiled function, against `jax.jit`", "python calls", ("JAX",), 1),
    Target("Python: the first call of a compiled function, against `jax.jit`", "python first", ("JAX",), 10),
    Target("A language model, against llama.cpp's best form", "language model",
           ("llama.cpp, float16", "llama.cpp, bfloat16"), 1.1),
    Target("The same, against its f16 weights", "language model", ("llama.cpp, float16",)),
    Target("A language model on PoCL, against the CPU backend", "opencl language model", ("CPU backend",), 0.4),
    Target("A training step, against eager PyTorch", "training", ("PyTorch",), 1.2),
    Target("A training step, against `jax.jit`", "training", ("JAX",), 1),
    Target("OpenCL functions, against the driver's", "opencl functions", ("driver",), 1, 1.5),
    Target("OpenCL bandwidth, against a copy", "opencl bandwidth", ("copy",)),
    Target("OpenCL kernels, against the CPU backend", "opencl backends", ("CPU backend",),
           stricter=dict.fromkeys(("add", "add transposed", "sum rows of 96", "sum rows of 8", "sum columns",
                                   "softmax"), 0.6)),
    Target("`auto` on host arrays, against `cpu`", "host arrays", ("cpu",), 1),
    Target("The same where `auto` opens a simulated GPU", "host arrays, simulated", ("cpu",), 1),
]

CLIFFS = Target("The sweep over types, layouts, axes and sizes, against NumPy", "cliffs", ("NumPy",), 0.5,
                types=SWEPT_TYPES)


@dataclass(frozen=True)
class Ratio:
    label: str
    value: float
    floor: Optional[float]


def ratios(target: Target, timings: list[Timing]) -> Iterator[Ratio]:
    chosen = [t for t in timings if t.bench == target.bench and t.type in target.types and t.work not in target.but
              and (t.work in target.works or not target.works)]
    for ours in (t for t in chosen if t.who == "lanewise"):
        theirs = [t.seconds for t in chosen if t.who in target.peers and (t.work, t.type) == (ours.work, ours.type)]
        if theirs:
            label = f"{ours.type} {ours.work}" if len(target.types) > 1 else ours.work
            yield Ratio(label, min(theirs) / ours.seconds, target.floor(ours.work))


def mean_ratio(target: Target, found: list[Ratio]) -> Ratio:
    return Ratio("geometric mean", geometric_mean(ratio.value for ratio in found), target.mean)
