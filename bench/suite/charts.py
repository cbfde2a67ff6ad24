"""Timings as the charts of docs/performance.md."""
from pathlib import Path
from typing import Any

import matplotlib.pyplot as pyplot

from .contest import Timing
from .targets import CHARTS, Ratio, shown_ratios

Panel = tuple[str, list[Ratio]]
FASTER, SLOWER = "#2b6cb0", "#dd6b20"
WIDTH, ROW_HEIGHT = 10, 0.16  # in inches
TITLE_ROWS = 2
LEAST, MOST = 1 / 10, 20  # a longer bar is cut, and its label still tells
pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 8})


def rows_of(panels: list[Panel]) -> int:
    return sum(TITLE_ROWS + len(ratios) for _, ratios in panels)


def draw_column(axes: Any, panels: list[Panel], rows: int) -> None:
    """Bars start at 1 on a logarithmic scale, so a loss is as long as the same win."""
    top = 0
    for title, ratios in panels:
        axes.text(0, top + 1, title, weight="bold", va="center", transform=axes.get_yaxis_transform())
        top += TITLE_ROWS
        axes.vlines(1, top - 0.5, top + len(ratios) - 0.5, color="black", linewidth=0.6)
        for y, ratio in enumerate(ratios, top):
            axes.barh(y, min(max(ratio.value, LEAST), MOST) - 1, left=1, color=FASTER if ratio.value >= 1 else SLOWER)
            axes.text(0, y, ratio.label, va="center", transform=axes.get_yaxis_transform())
            axes.text(0.99, y, f"{ratio.value:.2f}", va="center", ha="right", transform=axes.get_yaxis_transform(),
                      weight="bold" if ratio.is_missed else "normal", color="#c53030" if ratio.is_missed else "black")
            if ratio.floor:
                axes.vlines(ratio.floor, y - 0.5, y + 0.5, color="black", linewidth=1.5)
        top += len(ratios)
    axes.set(xscale="log", xlim=(LEAST / 400, MOST * 5), ylim=(rows, 0))
    axes.set_axis_off()


def draw_ratios(panels: list[Panel], path: Path) -> None:
    split = min(range(1, len(panels)), key=lambda at: max(rows_of(panels[:at]), rows_of(panels[at:])))
    columns = panels[:split], panels[split:]
    rows = max(map(rows_of, columns))
    figure, all_axes = pyplot.subplots(1, 2, figsize=(WIDTH, ROW_HEIGHT * rows + 0.3), layout="constrained")
    for axes, column in zip(all_axes, columns):
        draw_column(axes, column, rows)
    figure.supxlabel("The peer's time over ours. Blue is faster and orange slower. A tick is the target, and a red "
                     "figure misses it.", fontsize=8)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def draw_sizes(timings: list[Timing], path: Path) -> None:
    figure, axes = pyplot.subplots(figsize=(WIDTH, 3), layout="constrained")
    for i, work in enumerate(dict.fromkeys(t.work for t in timings)):
        sizes, times = zip(*((t.elements, 1e9 * t.seconds / t.elements) for t in timings if t.work == work))
        axes.loglog(sizes, times, "--" if i % 2 else "-", color=f"C{i // 2}", label=work)
    axes.set(xlabel="f32 elements", ylabel="Nanoseconds per element")
    axes.legend(ncols=3, frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def draw_charts(timings: list[Timing], folder: Path) -> None:
    for name, targets in CHARTS.items():
        panels = [(target.title, ratios) for target in targets if (ratios := shown_ratios(target, timings))]
        draw_ratios(panels, folder / f"{name}.svg")
    draw_sizes([t for t in timings if t.bench == "sizes"], folder / "sizes.svg")
