import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_the_page_says(page):
    results = doctest.testfile(str(Path(__file__).parents[2] / page), module_relative=False)
    assert results.attempted > 0 and not results.failed
