"""Runs the command in a folder of its own."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_command(self, *arguments, status=0, environment=None, **options):
        environment = {"LANEWISE_CACHE_DIR": "off", **os.environ, "LANEWISE_DEVICE": "cpu", **(environment or {})}
        done = subprocess.run([os.environ["LANEWISE_COMMAND"], *arguments], cwd=self.folder, env=environment,
                              **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def output_of(self, *arguments, **options):
        return self.run_command(*arguments, **options).stdout.decode().rstrip("\n")

    def assert_refused(self, arguments, cause, status=1, **options):
        """It names the cause, and leaves every file as it was."""
        before = self.files()
        done = self.run_command(*arguments, status=status, **options)
        self.assertIn(cause, done.stderr.decode())
        self.assertEqual(self.files(), before)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
