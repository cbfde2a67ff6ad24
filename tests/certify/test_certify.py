"""scripts/certify, from a pack outside the checkout, on a machine that has only the usual file tools."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CERTIFY = Path(__file__).resolve().parents[2] / "scripts" / "certify"
# PoCL links its kernels with ld.
TOOLS = "bash awk cat date dirname grep ld mktemp nproc rm tail tee uname".split()


class Certify(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a pack ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        subprocess.run([CERTIFY, "--built", os.environ["BUILD"], "--pack", "pack.tar.gz"], cwd=self.folder, check=True)
        subprocess.run(["tar", "-xzf", "pack.tar.gz"], cwd=self.folder, check=True)
        self.pack = self.folder / "lanewise-certify"
        (self.folder / "bin").mkdir()
        for tool in TOOLS:
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))

    def certify(self, *arguments, status, **variables):
        environment = {**os.environ, "PATH": str(self.folder / "bin"), "LANEWISE_CACHE_DIR": "off", **variables}
        done = subprocess.run([self.pack / "certify", *arguments], cwd=self.folder, env=environment, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        report = self.folder / "lanewise-report.txt"
        return report.read_text() if report.exists() else done.stderr

    def require_pocl(self):
        if b"Portable Computing Language" not in subprocess.check_output([self.pack / "lanewise", "devices"]):
            print("SKIPPED: there is no PoCL")
            self.skipTest("there is no PoCL")

    def digests(self, report):
        return re.search(r"digest: ([0-9a-f]{16}), and on cpu\S* ([0-9a-f]{16})", report).groups()

    def stand_in(self, name, script):
        (self.pack / name).write_text(f"#!/bin/sh\n{script}\n")

    def test_an_exact_device_passes(self):
        self.require_pocl()
        report = self.certify("--quick", "--device", "opencl:pocl", status=0)
        for part in ("numerics version", "Portable Computing Language", "PASSED: all", "lw_call_run",
                     "times as fast as the CPU", "certifies nothing", "Verdict: PASSED"):
            self.assertIn(part, report)
        self.assertEqual(*self.digests(report))

    def test_a_device_that_flushes_subnormals_fails(self):
        self.require_pocl()
        self.stand_in("bench_opencl", "")
        self.stand_in("bench_host_arrays", "")
        report = self.certify("--quick", "--device", "opencl:pocl", status=1,
                              POCL_EXTRA_BUILD_FLAGS="-cl-denorms-are-zero")
        for part in ("but for subnormals", "MISMATCH in", "results differ", "Verdict: FAILED in the cross-check\n"):
            self.assertIn(part, report)
        self.assertNotEqual(*self.digests(report))

    def test_a_missing_device_fails(self):
        report = self.certify(status=1, OCL_ICD_VENDORS=str(self.folder), OCL_ICD_FILENAMES="")
        self.assertRegex(report, r"(?s)OpenCL.* installed.*Verdict: FAILED")

    def test_a_gpu_gets_targets_and_a_broken_benchmark_fails(self):
        self.stand_in("lanewise", """case $1 in
            check) echo 'opencl:1 is Card (Driver), classed exact: it matches' ;;
            devices) echo '{"selector": "opencl:1", "name": "Card", "gpu": true}' ;; esac""")
        rows = (("add", "0.85", "copy"), ("exp", "0.90", "copy"), ("sum rows of 8", "0.85", "copy"),
                ("softmax", "0.79", "copy"), ("log", "2.00", "driver"))
        self.stand_in("bench_opencl", "echo Card; " + "; ".join(
            f"echo '{name}  0.001 ns per element, {ratio} times as fast as the {peer}'" for name, ratio, peer in rows))
        self.stand_in("bench_host_arrays", "echo 'a result differs' >&2; exit 3")
        report = self.certify(status=1)
        self.assertEqual(re.findall(r"(\S+) of the copy bandwidth; target (.*)", report),
                         [("0.85", "0.9, MISSED"), ("0.90", "0.9, met"), ("0.85", "0.8, met"), ("0.79", "0.8, MISSED")])
        for part in ("2.00 times as fast as the driver", "a result differs", "FAILED in the benchmark of host arrays"):
            self.assertIn(part, report)

    def test_an_inexact_device_fails_even_if_no_sample_differs(self):
        self.stand_in("lanewise", "echo 'opencl:0 is Card (Driver), classed inexact: it differs'")
        self.stand_in("bench_opencl", "")
        self.stand_in("bench_host_arrays", "")
        self.assertIn("Verdict: FAILED in the cross-check\n", self.certify(status=1))

    def test_wrong_usage_is_refused(self):
        self.assertIn("needs a value", self.certify("--device", status=2))
        self.assertIn("not an OpenCL device", self.certify("--device", "cpu", status=2))
        self.assertIn("cannot write", self.certify("-o", "nowhere/report.txt", status=1))
        (self.pack / "bench_opencl").unlink()
        self.assertIn("bench_opencl is missing", self.certify(status=1))
