"""The backends on which a job must give one digest, and how to start Python on each.

    @on(*NATIVE, *EMULATED)
    def test_digest(backend):
        assert DIGEST in backend.output(EXAMPLES / "job" / "main.py", *backend.options)
"""
import functools
import os
import shlex
import signal
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import lanewise as lw
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
IS_FULL = "LANEWISE_TEST_FULL" in os.environ
MISSING = 77  # as a status of arm_python.sh


@functools.cache
def set_up(command):
    """Runs a line of shell with the functions of scripts/common.sh, once."""
    return subprocess.run(["bash", "-c", f'source "$0" && {command}', ROOT / "scripts" / "common.sh"],
                          capture_output=True, text=True)


def folder_from(command):
    """The folder that an installing command prints. The test is skipped if it cannot install."""
    done = set_up(command)
    if done.returncode:
        pytest.skip(f"{command} failed: {done.stderr.strip()[-300:]}")
    return Path(done.stdout.strip())


def venv(name, *requirements):
    """A virtual environment outside the checkout. Its Python imports the package that is under test."""
    return folder_from(f"python_venv {name} {shlex.join(requirements)}")


@dataclass(frozen=True, eq=False)
class Backend:
    name: str
    selector: str
    threads: int = 0
    environment: dict = field(default_factory=dict)
    marks: tuple = ()

    @property
    def options(self):
        return "--device", self.selector, "--threads", str(self.threads)

    def python(self):
        return [sys.executable]

    def run(self, *arguments, python=None, **options):
        """Runs Python with these arguments, or skips the test if the backend is not here."""
        if reason := self.why_missing():
            pytest.skip(f"{self.name}: {reason}")
        return self._start([*(python or self.python()), *arguments], **options)

    def output(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @functools.cache
    def why_missing(self):
        if self.selector.startswith("cpu"):
            return None
        done = self._start([sys.executable, "-c", "import sys, lanewise; lanewise.Device(sys.argv[1])", self.selector])
        assert done.returncode >= 0, done.stderr
        return done.stderr.strip().splitlines()[-1] if done.returncode else None

    def _start(self, command, **options):
        return subprocess.run(list(map(str, command)), env={**os.environ, **self.environment}, capture_output=True,
                              text=True, **options)


@functools.cache
def build_for_arm():
    return subprocess.run([Path(__file__).with_name("arm_python.sh")], capture_output=True, text=True,
                          env={**os.environ, "LANEWISE_BUILD_DIR": str(BUILD)})


class UnderQemu(Backend):
    """Its Python has only lanewise and the standard library."""

    def python(self):
        done = build_for_arm()
        if done.returncode == MISSING:
            pytest.skip(f"there is no Python for Arm: {done.stderr.strip()[-300:]}")
        assert done.returncode == 0, done.stderr
        return [done.stdout.strip()]


def instruction_sets():
    for name in "scalar", "avx2", "avx512", "neon", "sve":
        try:
            yield lw.Device(f"cpu:{name}", 1).selector
        except (RuntimeError, ValueError):
            continue


CPU = Backend("cpu", "cpu")
CPU_PATHS = tuple(Backend(selector, selector, 1) for selector in instruction_sets())
THREADS = tuple(Backend(f"{count} threads", "cpu", count) for count in (2, 5))
OPENCL = Backend("opencl", os.environ.get("LANEWISE_TEST_OPENCL", "opencl:PoCL"), 0, {"LANEWISE_CACHE_DIR": "off"})
NATIVE = (*CPU_PATHS, *THREADS, OPENCL)

NVIDIA = Backend("test driver", "opencl", marks=(pytest.mark.nvidia,),
                 environment={"OCL_ICD_VENDORS": f"{BUILD}/tests/nvidia_driver/vendors", "LANEWISE_CACHE_DIR": "off"})
NEON = UnderQemu("emulated neon", "cpu:neon", 1, {"QEMU_CPU": "cortex-a53"}, (pytest.mark.arm,))
SVE = UnderQemu("emulated sve", "cpu:sve", 2, {"QEMU_CPU": "max,sve256=on,sve-default-vector-length=32"},
                (pytest.mark.arm,))
ARM = NEON, SVE
EMULATED = (*ARM, NVIDIA)  # for tiny forms


def on(*backends):
    """Runs a test once for each backend."""
    return pytest.mark.parametrize("backend", [pytest.param(b, id=b.name, marks=b.marks) for b in backends])


def interrupted(command):
    """The status and the errors of a command that gets Ctrl-C once it has begun to print."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    return process.returncode, errors.decode()


def llama_python():
    """A Python with the language model's requirements. Every checkout that has the same ones shares it."""
    return venv("llama", *(EXAMPLES / "llama" / "requirements.txt").read_text().split()) / "bin" / "python"


@functools.cache
def published_model():
    """That Python, and the model's folder. Skips the test if they cannot be had."""
    python = llama_python()
    done = subprocess.run([python, "-c", "import published; print(published.find(published.DEFAULT))"],
                          cwd=EXAMPLES / "llama", capture_output=True, text=True)
    if done.returncode:
        assert "cannot be downloaded" in done.stderr, done.stderr
        pytest.skip(f"the model could not be downloaded: {done.stderr.strip().splitlines()[-1]}")
    return [python], Path(done.stdout.strip())
