"""One chart's frame and look. Charts are narrow, so that a phone shows them at a size that can be read."""

from __future__ import annotations

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from . import phrases

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH = 4.6  # inches, as are the margins
CHARACTER = 0.072
LEGEND_LINE = 0.2
LONGEST_LABEL = 26
MOST_SERIES = 12
GREY = "#5f6670"
# Okabe and Ito's colours. Shape always says the same as colour, for print and for the colour-blind.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
SHAPES = "os^Dv<>phP*X"
SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "perflab",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e3e5e8",
}


class Chart(NamedTuple):
    """Not drawn until the page has room for it."""

    title: str
    draw: Callable[[Axes], None]
    height: float
    labels: Sequence[str] = ()  # down its left side
    series: Sequence[tuple[int, str]] = ()  # for its legend: each variant with its place in the plan


def label(text: str) -> str:
    """Long names lose their middle: their ends are what tells them apart."""
    text, half = phrases.one_line(text), LONGEST_LABEL // 2
    return text if len(text) <= LONGEST_LABEL else f"{text[: half - 1]}\u2026{text[-half:]}"


def series_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": SHAPES[index % len(SHAPES)], "markersize": 5}


def data_uri(chart: Chart, emulated: bool) -> str:
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    # Margins are worked out here: matplotlib's own layout would draw every chart twice.
    left = 0.25 + CHARACTER * max((len(label(text)) for text in chart.labels), default=8)
    longest = max((len(label(name)) for __, name in chart.series), default=1)
    columns = max(1, int(WIDTH / (0.4 + CHARACTER * longest)))
    bottom = 0.55 + LEGEND_LINE * -(-len(chart.series) // columns)
    height = chart.height + bottom + 0.2
    image = io.BytesIO()
    with matplotlib.style.context(SETTINGS, after_reset=True), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(WIDTH, height))
        axes = figure.add_axes((left / WIDTH, bottom / height, 1 - (left + 0.2) / WIDTH, chart.height / height))
        chart.draw(axes)
        if chart.labels:
            axes.set_yticks(range(len(chart.labels)), [label(text) for text in chart.labels])
            axes.set_ylim(len(chart.labels) - 0.5, -0.5)
        if chart.series:
            keys = [Line2D([], [], linestyle="", **series_style(index)) for index, __ in chart.series]
            names = [label(name) for __, name in chart.series]
            figure.legend(
                keys, names, loc="lower center", ncols=columns, frameon=False, handletextpad=0, columnspacing=0.6
            )
        if emulated:
            figure.text(0.96, 1 - 0.14 / height, "EMULATED CPU", ha="right", color="#8a5a00", weight="bold")
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
