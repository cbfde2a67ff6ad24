"""Timings as Markdown tables and as a chart."""
from pathlib import Path
from typing import Iterator

from .contest import Timing, optional
from .targets import CLIFFS, TARGETS, Ratio, Target, mean_ratio, ratios


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*cells: object) -> str:
    return "\n" + row(*cells) + "\n" + "|---" * len(cells) + "|"


def shown(ratio: Ratio) -> str:
    text = f"`{ratio.label}` {ratio.value:.2f}"
    return f"**{text}**" if ratio.floor and ratio.value < ratio.floor else text


def goals(target: Target) -> str:
    floors = {"each": target.each, **target.stricter, "mean": target.mean}
    return ", ".join(f"{name} {floor:.2g}" for name, floor in floors.items() if floor) or "none"


def ratio_table(timings: list[Timing]) -> Iterator[str]:
    yield heading("Work", "Target", "The peer's time over ours; bold is below its target")
    for target in TARGETS:
        found = list(ratios(target, timings))
        if found:
            means = [mean_ratio(target, found)] if target.mean else []
            yield row(target.title, goals(target), ", ".join(map(shown, found + means)))


def cliff_table(timings: list[Timing]) -> Iterator[str]:
    found = sorted(ratios(CLIFFS, timings), key=lambda ratio: ratio.value)
    below = sum(ratio.value < (ratio.floor or 0) for ratio in found)
    if found:
        yield (f"\n{CLIFFS.title}: {len(found)} cases, of which {below} are below {CLIFFS.each}. The geometric mean is "
               f"{mean_ratio(CLIFFS, found).value:.2f}.")
        yield heading("The worst cases", "NumPy's time over ours")
    for ratio in found[:max(below, 10)]:
        yield row(f"`{ratio.label}`", f"{ratio.value:.2f}")


def call_table(timings: list[Timing]) -> Iterator[str]:
    calls = [t for t in timings if t.bench in ("small", "enqueue")]
    if calls:
        yield heading("One call", "By", "Nanoseconds")
    for call in calls:
        yield row(call.work, call.who, f"{1e9 * call.seconds:.1f}")


def startup_table(timings: list[Timing]) -> Iterator[str]:
    starts = [t for t in timings if t.bench == "startup"]
    phases = list(dict.fromkeys(t.who for t in starts))
    if starts:
        yield heading("Seconds in a new process, on OpenCL", *phases)
    for work in dict.fromkeys(t.work for t in starts):
        yield row(work, *(f"{t.seconds:.3f}" for t in starts if t.work == work))


def model_table(timings: list[Timing]) -> Iterator[str]:
    """The work's name ends in its count of tokens."""
    runs = [t for t in timings if t.bench == "language model"]
    contenders = list(dict.fromkeys(t.who for t in runs))
    if runs:
        yield heading("Tokens a second", *contenders)
    for work in dict.fromkeys(t.work for t in runs):
        best = [min(t.seconds for t in runs if (t.work, t.who) == (work, who)) for who in contenders]
        yield row(work, *(f"{int(work.split()[-1]) / seconds:.0f}" for seconds in best))
    if figures := [t for t in timings if t.bench == "chat"]:
        yield heading("`chat.py` on the CPU", "Measured")
        yield from (row(t.work, f"{t.seconds:.2f}") for t in figures)


def size_table(timings: list[Timing]) -> Iterator[str]:
    sweep = [t for t in timings if t.bench == "sweep"]
    works = list(dict.fromkeys(t.work for t in sweep))
    if sweep:
        yield heading("Picoseconds per element", *works)
    for first in range(0, len(sweep), len(works) or 1):
        line = sweep[first:first + len(works)]
        yield row(f"{line[0].elements:,}", *(f"{1e12 * t.seconds / t.elements:.0f}" for t in line))


def tables(timings: list[Timing]) -> str:
    makers = (ratio_table, model_table, cliff_table, call_table, startup_table, size_table)
    return "\n".join(line for make in makers for line in make(timings)) + "\n"


def draw_chart(timings: list[Timing], caption: str, path: Path) -> None:
    pyplot = optional("matplotlib.pyplot")
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    charted = [target for target in TARGETS if target.is_charted]
    figure, panels = pyplot.subplot_mosaic("ac;bc;dc", figsize=(10, 6), layout="constrained")
    for target, name in zip(charted, "abcd"):
        found, axes = list(ratios(target, timings)), panels[name]
        values = [ratio.value for ratio in found]
        bars = axes.barh([ratio.label for ratio in found], values,
                         color=["#2b6cb0" if value >= 1 else "#c05621" for value in values])
        axes.bar_label(bars, fmt="%.2f", padding=2)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_title(target.title, loc="left", fontsize=9, fontweight="bold")
        axes.invert_yaxis()
        axes.margins(x=0.12, y=0.02)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(f"Times as fast as the peer. {caption}", fontsize=9)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
