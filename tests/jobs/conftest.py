def pytest_configure(config):
    config.addinivalue_line("markers", "arm: runs under qemu, in the slow test jobs_arm")
    config.addinivalue_line("markers", "nvidia: runs on the test driver, in the slow test jobs_nvidia")


def pytest_terminal_summary(terminalreporter):
    """In the words that make ctest list the test as skipped."""
    for report in terminalreporter.stats.get("skipped", []):
        terminalreporter.write_line(f"SKIPPED: {report.longrepr[2]}")
