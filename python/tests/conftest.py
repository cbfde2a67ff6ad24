import os

import lanewise as lw
import pytest


@pytest.fixture(scope="session", autouse=True)
def empty_caches(tmp_path_factory):
    """Before anything loads a driver, so that a test can count kernels."""
    os.environ.update(POCL_CACHE_DIR=str(tmp_path_factory.mktemp("pocl")), LANEWISE_CACHE_DIR="off")


@pytest.fixture(scope="session")
def opencl():
    try:
        return lw.Device("opencl")
    except RuntimeError as error:
        pytest.skip(str(error))


def pytest_terminal_summary(terminalreporter):
    """In the form that the project's test runner looks for."""
    for report in terminalreporter.stats.get("skipped", ()):
        terminalreporter.write_line(f"SKIPPED: {report.longrepr[2]}")
