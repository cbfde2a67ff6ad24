"""The code in the README and in docs/ compiles, runs and prints what the page says."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = os.environ["BUILD"]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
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
        blocks = self.find_all(r"```c\n((?:#define CL_[^\n]*\n)?#include.*?)```(?:\s*```text\n(.*?)```)?")
        for page, (code, printed) in blocks:
            with self.subTest(page=page.name, code=code), tempfile.TemporaryDirectory() as folder:
                if "int main" not in code:
                    run([*COMPILE, "-fsyntax-only"], input=code)
                    continue
                run([*COMPILE, "-o", f"{folder}/program", f"-L{BUILD}", "-llanewise", "-lOpenCL"], input=code)
                if '"opencl"' in code and not has_opencl:
                    print(f"SKIPPED: the program in {page.name} needs an OpenCL device")
                    continue
                self.assertEqual(run([f"{folder}/program"]), printed)

    def test_console_blocks(self):
        for page, block in self.find_all(r"```console\n(.*?)```"):
            self.assertTrue(block.startswith("$ "))
            with tempfile.TemporaryDirectory() as folder:
                for step in re.split(r"(?m)^\$ ", block)[1:]:
                    command, printed = step.split("\n", 1)
                    with self.subTest(page=page.name, command=command):
                        self.assertEqual(run(command, shell=True, cwd=folder), printed)

    def test_shell_blocks_name_files_that_exist(self):
        for page, block in self.find_all(r"```sh\n(.*?)```"):
            for path in re.findall(r"(?<![\w/])(?:scripts|bench|examples)/[\w./-]+", block):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((ROOT / path).exists())

    def test_links_lead_somewhere(self):
        for page, (path, anchor) in self.find_all(r"\]\(([\w./-]*)(?:#([\w-]+))?\)"):
            with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings])

    def test_every_page_is_linked_to(self):
        linked = {(page.parent / path).resolve() for page, path in self.find_all(r"\]\(([\w./-]+\.md)")}
        self.assertEqual({page.resolve() for page in PAGES[1:]} - linked, set())

    def test_table_rows_are_short(self):
        self.assertEqual([row for _, row in self.find_all(r"\n(\|[^\n]*)") if len(row) > 300], [])

    def test_the_reference_names_every_function_and_op(self):
        functions = re.findall(r"(?m)^LW_[A-Z]+\(([a-z]\w*)", (ROOT / "host/src/language/functions.def").read_text())
        ops = [op["name"] for op in json.loads(run(["lanewise", "ops", "--json"]))]
        for page, names in ("functions.md", functions), ("ops.md", ops):
            self.assertGreater(len(names), 90)
            self.assertEqual(set(names) - set(re.findall(r"`(\w+)", (ROOT / "docs" / page).read_text())), set())
