import os

import lanewise as lw
import pytest


@pytest.fixture(scope="session")
def opencl(tmp_path_factory):
    """With caches of its own, in which a test can count kernels."""
    os.environ.update(POCL_CACHE_DIR=str(tmp_path_factory.mktemp("pocl")), LANEWISE_CACHE_DIR="off")
    try:
        return lw.Device("opencl")
    except RuntimeError as error:
        pytest.skip(str(error))


def pytest_terminal_summary(terminalreporter):
    """In the form that the project's test runner looks for."""
    for report in terminalreporter.stats.get("skipped", ()):
        terminalreporter.write_line(f"SKIPPED: {report.longrepr[2]}")


def pytest_terminal_summary(terminalreporter):
    """In the words that make ctest list the test as skipped."""
    for report in terminalreporter.stats.get("skipped", []):
        terminalreporter.write_line(f"SKIPPED: {report.longrepr[2]}")
