"""Describes the machine and the peers of a run."""
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from .contest import Timing

CONDA_PACKAGES = {"numpy": "NumPy", "scipy": "SciPy", "numexpr": "numexpr", "jax": "JAX", "pytorch": "PyTorch",
                  "sleef": "SLEEF", "mkl": "MKL", "libopenblas": "OpenBLAS"}
DEBIAN_PACKAGES = {"gcc": "gcc", "libc6": "glibc and libmvec", "pocl-opencl-icd": "PoCL", "libclblast1": "CLBlast"}


def machine(timings: list[Timing]) -> str:
    cpu = dict(re.findall(r"(?m)^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    model = (f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']})" if "model name" in cpu
             else platform.machine())
    sets = sorted({t.device.removeprefix("cpu:") for t in timings if t.device.startswith("cpu:")})
    return ", ".join([model, f"{len(os.sched_getaffinity(0))} cores", *sets])


def versions() -> list[str]:
    prefixes = Path(sys.prefix), Path(sys.prefix).with_name("openblas")
    conda = dict(path.name.rsplit("-", 2)[:2] for prefix in prefixes for path in prefix.glob("conda-meta/*.json"))
    listing = subprocess.getoutput("dpkg-query -W -f '${Package} ${Version}\\n'")
    debian = dict(re.findall(r"(?m)^(\S+) (?:\d+:)?([\d.]+)", listing))
    return [f"{title} {found[name]}" for names, found in ((CONDA_PACKAGES, conda), (DEBIAN_PACKAGES, debian))
            for name, title in names.items() if name in found]


def describe(timings: list[Timing], built_here: list[str]) -> str:
    peers = ", ".join([*versions(), *dict.fromkeys(built_here)])
    return f"- **Machine:** {machine(timings)}.\n- **Versions:** {peers}."
