"""Timings as text: ratios for the terminal, and Markdown for the figures that are not ratios."""
import re
from pathlib import Path
from typing import Iterator

from .contest import Timing
from .targets import CHARTS, every_target, ratios, shown_ratios


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*cells: object) -> str:
    return row(*cells) + "\n" + "|---" * len(cells) + "|"


def ratio_lines(timings: list[Timing]) -> Iterator[str]:
    for name, targets in CHARTS.items():
        for target in targets:
            if shown := shown_ratios(target, timings):
                yield f"\n{name}: {target.title}"
            for ratio in shown:
                goal = f"  {'MISSES' if ratio.is_missed else 'target'} {ratio.floor:.3g}" if ratio.floor else ""
                yield f"  {ratio.label:44} {ratio.value:6.2f}{goal}"


def survey_summary(timings: list[Timing]) -> Iterator[str]:
    for target in (target for target in every_target() if target.worst):
        if found := list(ratios(target, timings)):
            yield (f"Of the survey's {len(found):,} cases, {sum(ratio.value < 1 for ratio in found)} are slower than "
                   f"NumPy, and {sum(ratio.is_missed for ratio in found)} miss the target of {target.each}.")


def call_table(timings: list[Timing]) -> Iterator[str]:
    if calls := [t for t in timings if t.bench == "enqueue" or (t.bench, t.who) == ("small", "lanewise")]:
        yield heading("One call", "Nanoseconds")
    for t in calls:
        yield row(t.work if t.who == "lanewise" else f"{t.work}, by {t.who}", f"{1e9 * t.seconds:,.0f}")


def startup_table(timings: list[Timing]) -> Iterator[str]:
    if starts := [t for t in timings if t.bench == "startup"]:
        yield heading("Seconds in a new process", *dict.fromkeys(t.who for t in starts))
    for work in dict.fromkeys(t.work for t in starts):
        yield row(work, *(f"{t.seconds:.3f}" for t in starts if t.work == work))


def token_table(timings: list[Timing]) -> Iterator[str]:
    """The work's name ends in its count of tokens."""
    runs = [t for t in timings if t.bench == "language model"]
    if contenders := list(dict.fromkeys(t.who for t in runs)):
        yield heading("Tokens a second", *contenders)
    for work in dict.fromkeys(t.work for t in runs):
        best = [min(t.seconds for t in runs if (t.work, t.who) == (work, who)) for who in contenders]
        yield row(work, *(f"{int(work.split()[-1]) / seconds:.0f}" for seconds in best))


def chat_table(timings: list[Timing]) -> Iterator[str]:
    if figures := [t for t in timings if t.bench == "chat"]:
        yield heading("`chat.py` on the CPU", "Measured")
    yield from (row(t.work, f"{t.seconds:.2f}") for t in figures)


def size_table(timings: list[Timing]) -> Iterator[str]:
    sizes = [t for t in timings if t.bench == "sizes"]
    if works := list(dict.fromkeys(t.work for t in sizes)):
        yield heading("Picoseconds per element", *works)
    for first in range(0, len(sizes), len(works) or 1):
        line = sizes[first:first + len(works)]
        yield row(f"{line[0].elements:,}", *(f"{1e12 * t.seconds / t.elements:.0f}" for t in line))


def passages(timings: list[Timing]) -> dict[str, str]:
    makers = {"tokens": token_table, "chat": chat_table, "survey": survey_summary, "sizes": size_table,
              "calls": call_table, "startup": startup_table}
    return {name: text for name, make in makers.items() if (text := "\n".join(make(timings)))}


def as_text(setting: str, timings: list[Timing]) -> str:
    return "\n\n".join([setting, "\n".join(ratio_lines(timings)).strip("\n"), *passages(timings).values()])


def rewrite_page(setting: str, timings: list[Timing], page: Path) -> None:
    """A passage stands between <!-- name --> and <!-- end -->."""
    texts = {"setting": setting, **passages(timings)}
    passage = re.compile(r"(?s)<!-- (\w+) -->\n.*?<!-- end -->")
    page.write_text(passage.sub(lambda m: f"<!-- {m[1]} -->\n{texts[m[1]]}\n<!-- end -->", page.read_text()))
