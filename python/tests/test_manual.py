import doctest
from pathlib import Path


def test_the_examples_print_what_the_page_says():
    results = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "python.md"), module_relative=False)
    assert results.attempted > 0 and not results.failed
