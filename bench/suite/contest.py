"""Checks and times several ways to do one piece of work."""
import ctypes
import importlib
import importlib.util
import os
import re
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, Mapping

import numpy as np

from .binding import Array


def optional(name: str) -> Any:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


@contextmanager
def peers_on_one_thread() -> Iterator[None]:
    """NumPy's own library leads to the BLAS that it was linked with."""
    blas = ctypes.CDLL(importlib.import_module("numpy.linalg._umath_linalg").__file__)
    names = ("MKL_Get_Max_Threads", "MKL_Set_Num_Threads"), ("openblas_get_num_threads", "openblas_set_num_threads")
    counts = [(blas[setter], blas[getter]()) for getter, setter in names if hasattr(blas, getter)]
    if torch := optional("torch"):
        counts.append((torch.set_num_threads, torch.get_num_threads()))
    for set_threads, _ in counts:
        set_threads(1)
    yield
    for set_threads, count in counts:
        set_threads(count)


def is_chosen(work: str) -> bool:
    """Whether --rows asks for this row. The C benchmarks read the same variable."""
    return re.search(os.environ.get("LANEWISE_BENCH_ROWS", ""), work) is not None


@dataclass(frozen=True)
class Timing:
    """The same fields as a line that the C benchmarks print."""
    bench: str
    work: str
    type: str
    device: str
    elements: int
    who: str
    seconds: float


@dataclass
class Contest:
    work: str
    type: str
    elements: int
    expected: Array
    tolerance: float  # relative; near zero, of the typical result
    contenders: dict[str, Callable[[], Any]] = field(default_factory=dict)
    reset: Callable[[], object] = lambda: None  # poisons the outputs, or restores what is updated in place
    summary: Callable[[Array], Array] = lambda result: result  # for contenders whose results differ by design


def as_numbers(result: Any) -> Array:
    array = np.asarray(result.float() if hasattr(result, "float") else result)
    return (array.astype(np.uint32) << 16).view(np.float32) if array.dtype == np.uint16 else array


def check(contest: Contest) -> None:
    slack = contest.tolerance * float(np.mean(np.abs(contest.expected), dtype=np.float64))
    for who, run in contest.contenders.items():
        contest.reset()
        if not np.allclose(contest.summary(as_numbers(run())), contest.expected, contest.tolerance, slack):
            raise SystemExit(f"{who} gave a wrong result for {contest.work} in {contest.type}")


def take_turn(run: Callable[[], Any], calls: int, is_brief: bool) -> float:
    # The last contender's idle threads spin for a while, and would hold up this one's.
    time.sleep(0 if is_brief else 0.02)
    shortest, end = float("inf"), time.perf_counter() + (0.003 if is_brief else 0.03)
    while time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(calls):
            run()
        shortest = min(shortest, (time.perf_counter() - start) / calls)
    return shortest


def race(contenders: Mapping[str, Callable[[], Any]], calls: int, is_brief: bool) -> dict[str, float]:
    """The shortest time of a call, for each."""
    turns = [[take_turn(run, calls, is_brief) for run in contenders.values()] for _ in range(3 if is_brief else 20)]
    return dict(zip(contenders, map(float, np.min(turns, axis=0))))


def hold(bench: str, contest: Contest, is_brief: bool) -> Iterator[Timing]:
    """A brief contest is for contenders without threads."""
    check(contest)
    calls = 1 if is_brief or contest.elements >= 1 << 19 else 20
    for who, seconds in race(contest.contenders, calls, is_brief).items():
        yield Timing(bench, contest.work, contest.type, "cpu", contest.elements, who, seconds)
