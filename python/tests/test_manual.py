import doctest
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))) if "```python" in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_says(page, request):
    if any('"opencl"' in example.source for example in doctest.DocTestParser().get_examples(page.read_text())):
        request.getfixturevalue("opencl")
    results = doctest.testfile(str(page), module_relative=False)
    assert results.attempted > 0 and not results.failed
