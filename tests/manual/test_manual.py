"""The code in the README and in docs/ compiles, runs and prints what the page says."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = os.environ["BUILD"]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMPILE = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/host/include", "-x", "c", "-"]


def run(command, **options):
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "LD_LIBRARY_PATH": BUILD}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


class Manual(unittest.TestCase):
    def find_all(self, pattern):
        found = [(page, match) for page in PAGES for match in re.findall(pattern, page.read_text(), re.S)]
        self.assertTrue(found)
        return found

    def test_c_blocks(self):
        has_opencl = "opencl:" in run(["lanewise", "devices"])
        for page, (code, printed) in self.find_all(r"```c\n(#include.*?)```(?:\s*```text\n(.*?)```)?"):
            with self.subTest(page=page.name, code=code), tempfile.TemporaryDirectory() as folder:
                if "int main" not in code:
                    run([*COMPILE, "-fsyntax-only"], input=code)
                    continue
                run([*COMPILE, "-o", f"{folder}/program", f"-L{BUILD}", "-llanewise", "-lOpenCL"], input=code)
                if '"opencl"' in code and not has_opencl:
                    print(f"SKIPPED: the program in {page.name} needs an OpenCL device")
                    continue
                output = run([f"{folder}/program"])
                self.assertEqual(output, printed or output)

    def test_console_blocks(self):
        for page, (command, printed) in self.find_all(r"\n\$ (lanewise [^\n]*)\n([^$`]*)(?=\n[$`])"):
            with self.subTest(page=page.name, command=command):
                self.assertEqual(run(command, shell=True), printed + "\n")

    def test_links_lead_somewhere(self):
        for page, (path, anchor) in self.find_all(r"\]\(([\w./-]*)(?:#([\w-]+))?\)"):
            with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertRegex(target.read_text().lower(), f"(?m)^#+ {anchor.replace('-', ',?.')}$")
