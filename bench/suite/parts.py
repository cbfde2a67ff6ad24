"""The parts of the benchmark."""
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterable

from . import (complex_work, fused, layouts, python_package, single_ops, training, transforms, whole_arrays,
               whole_programs)
from .binding import Device
from .contest import Contest, Timing, hold, is_chosen

ROOT = Path(__file__).parents[2]
LLAMA_CPP_PYTHON = "0.3.38"
built_here: list[str] = []  # peers, with their versions


def run_native(build: Path, name: str, *arguments: str, **variables: str) -> list[Timing]:
    # With conda's Python come MKL, and a newer SLEEF than Debian's.
    peers = [Path(sys.prefix, "lib", library) for library in ("libmkl_rt.so.2", "libsleef.so.3")]
    environment = {**os.environ, **variables, "LD_PRELOAD": " ".join(str(peer) for peer in peers if peer.exists())}
    # conda's OpenBLAS is newer than Debian's, and knows the best kernel for more processors.
    if (openblas := Path(sys.prefix).with_name("openblas") / "lib" / "libopenblas.so.0").exists():
        environment.setdefault("LANEWISE_BENCH_OPENBLAS", str(openblas))
    command = [str(build / "bench" / name / f"bench_{name}"), "--json", *arguments]
    lines = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [timing for line in lines.splitlines() if is_chosen((timing := Timing(**json.loads(line))).work)]


def run_contests(bench: str, contests: Iterable[Contest], is_brief: bool = False) -> list[Timing]:
    return [timing for contest in contests if is_chosen(contest.work) for timing in hold(bench, contest, is_brief)]


def race_auto(build: Path) -> list[Timing]:
    """Without a GPU `auto` is the CPU itself, so it is also raced on the tests' simulated one, if that is there."""
    timings = run_native(build, "host_arrays", LANEWISE_DEVICE="")
    simulator = build / "tests" / "nvidia_driver"
    if all(t.device == "cpu" for t in timings) and (simulator / "libnvidia_driver.so").exists():
        simulated = run_native(build, "host_arrays", LANEWISE_DEVICE="", OCL_ICD_VENDORS=f"{simulator}/vendors/")
        timings += [replace(t, bench="host arrays, simulated") for t in simulated if t.device != "cpu"]
    return timings


def race_transforms(build: Path) -> list[Timing]:
    fftw = Path(subprocess.check_output([ROOT / "bench" / "transforms" / "build-fftw"], text=True).strip())
    built_here.append(f"FFTW {(fftw / 'version').read_text().strip()}")
    return (run_native(build, "transforms", LD_LIBRARY_PATH=str(fftw / "lib"))
            + run_contests("scipy.fft", transforms.powers_of_two(), is_brief=True)
            + run_contests("scipy.fft, other lengths", transforms.other_lengths()))


def race_language_model(build: Path, device: str) -> list[Timing]:
    """pip builds llama.cpp from source for this machine, which takes some minutes once."""
    example = ROOT / "examples" / "llama"
    install = ('source scripts/common.sh && need_packages g++ && CMAKE_ARGS="-DLLAVA_BUILD=OFF -DGGML_NATIVE=ON" '
               "python_venv llama-cpp -r examples/llama/requirements.txt gguf "
               f"--no-binary llama-cpp-python llama-cpp-python=={LLAMA_CPP_PYTHON}")
    built_here.append(f"llama.cpp of llama-cpp-python {LLAMA_CPP_PYTHON}")
    venv = subprocess.check_output(["bash", "-c", install], cwd=ROOT, text=True).strip()
    lines = subprocess.check_output([f"{venv}/bin/python", "-B", ROOT / "bench" / "language_model" / "race.py", device],
                                    env={**os.environ, "PYTHONPATH": f"{example}:{build}/python"})
    return [Timing(**json.loads(line)) for line in lines.splitlines()]


PARTS: dict[str, Callable[[Path], list[Timing]]] = {
    "functions": lambda build: run_native(build, "functions"),
    "activations": lambda build: run_contests("activations", single_ops.activations(Device(build, threads=1))),
    "small": lambda build: run_native(build, "arrays", "small"),
    "bandwidth": lambda build: run_native(build, "arrays", "bandwidth"),
    "sizes": lambda build: run_native(build, "arrays", "sizes"),
    "large": lambda build: run_contests("large", single_ops.large(Device(build))),
    "fused": lambda build: run_contests("fused", fused.programs(Device(build))),
    "fusion": lambda build: run_contests("fusion", whole_programs.fusion(Device(build))),
    "executor": lambda build: run_native(build, "executor"),
    "layouts": lambda build: run_contests("layouts", layouts.named(Device(build, threads=1))),
    "survey": lambda build: run_contests("survey", layouts.survey(Device(build, threads=1)), is_brief=True),
    "products": lambda build: run_native(build, "products") + run_native(build, "opencl_products"),
    "batches": lambda build: run_contests("batches", whole_programs.batches(Device(build))),
    "whole": lambda build: run_contests("whole", whole_arrays.against_peers(Device(build, threads=1))),
    "whole-opencl": lambda build: run_contests("opencl whole", whole_arrays.on_opencl(build)),
    "transforms": race_transforms,
    "complex": lambda build: run_contests("complex", complex_work.arithmetic(Device(build, threads=1))),
    "log-mel": lambda build: run_contests("log-mel", complex_work.log_mel(Device(build, threads=1))),
    "python-small": lambda build: run_contests("python small", python_package.small()),
    "python-large": lambda build: run_contests("python large", python_package.large()),
    "python-compiled": lambda build: (run_contests("python compiled", python_package.against_c(Device(build)))
                                      + run_contests("python calls", python_package.later_calls())
                                      + run_contests("python first", python_package.first_calls(), is_brief=True)),
    "language-model": lambda build: race_language_model(build, "cpu"),
    "language-model-opencl": lambda build: race_language_model(build, "opencl"),
    "training": lambda build: list(training.steps()),
    "opencl": lambda build: run_native(build, "opencl"),
    "startup": lambda build: run_native(build, "startup"),
    "auto": race_auto,
}


def run_part(name: str, build: Path) -> tuple[list[Timing], list[str]]:
    return PARTS[name](build), built_here
