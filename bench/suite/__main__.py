"""Times lanewise beside its peers in one run, and prints the figures of docs/performance.md."""
import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Iterable

from .charts import draw_charts
from .contest import Timing
from .parts import PARTS, ROOT, run_part
from .report import as_text, rewrite_page
from .setting import describe
from .targets import every_target, shown_ratios

DOCS = ROOT / "docs"


def measure(parts: Iterable[str], build: Path) -> tuple[str, list[Timing]]:
    """Each part has a new process, since one library's threads and heap can slow the next part's peers."""
    timings: list[Timing] = []
    built_here: list[str] = []
    for part in parts:
        print(f"timing {part}", file=sys.stderr)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            found, peers = process.submit(run_part, part, build).result()
        timings += found
        built_here += peers
    return describe(timings, built_here), timings


def save(setting: str, timings: list[Timing]) -> str:
    return "\n".join(map(json.dumps, [{"setting": setting}, *map(vars, timings)]))


def load(path: Path) -> tuple[str, list[Timing]]:
    first, *lines = map(json.loads, path.read_text().splitlines())
    return first["setting"], [Timing(**line) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--rows", default="", metavar="REGEX", help="time only the rows whose names have a match")
    parser.add_argument("--json", action="store_true", help="print the setting and each timing as lines of JSON")
    parser.add_argument("--from", dest="saved", type=Path, metavar="FILE", help="time nothing, and read such lines")
    parser.add_argument("--update", action="store_true", help="rewrite the figures and the charts in docs/")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    for unknown in set(options.parts) - set(PARTS):
        parser.error(f"there is no part '{unknown}'")
    if options.saved and not options.saved.is_file():
        parser.error(f"there is no file '{options.saved}'")
    if options.update and (options.parts or options.rows):
        parser.error("--update needs every part and row")
    os.environ["LANEWISE_BENCH_ROWS"] = options.rows

    setting, timings = load(options.saved) if options.saved else measure(options.parts or PARTS, options.build)
    print((save if options.json else as_text)(setting, timings))
    if options.update:
        if missing := [t.title for t in every_target() if not (t.is_optional or shown_ratios(t, timings))]:
            raise SystemExit(f"docs/ is unchanged, since the run lacks: {'; '.join(missing)}")
        rewrite_page(setting, timings, DOCS / "performance.md")
        draw_charts(timings, DOCS / "charts")


main()
