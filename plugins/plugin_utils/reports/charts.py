"""The page's charts. A filled mark is a verdict; a hollow one may be noise."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ..analysis import statistics
from ..analysis.evidence import timed_out_queries
from ..model.summary import Bounded, Ranking, Row, Verdict, WorkloadRow
from ..model.trial import Trial
from . import phrases
from .canvas import GREY, MOST_SERIES, Chart, label, series_style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROW_HEIGHT = 0.27
MOST_ROWS = 60
MOST_POINTS = 300  # of one variant, before its trials are thinned
VERDICT_STYLES: dict[str, dict[str, Any]] = {
    "slower": {"color": "#d55e00", "marker": "^"},
    "faster": {"color": "#0072b2", "marker": "v"},
    "equivalent": {"color": "#009e73", "marker": "s"},
}
NO_VERDICT: dict[str, Any] = {"color": GREY, "marker": "o", "markerfacecolor": "white"}
NOTE: dict[str, Any] = {"ha": "center", "va": "center", "color": GREY, "style": "italic", "backgroundcolor": "white"}
SLOWER_AXIS = "regression, % (positive is slower)"


class Mark(NamedTuple):
    """A percentage to draw."""

    centre: float | None
    bounds: tuple[float, float] | None = None
    verdict: Verdict = "inconclusive"
    timed_out: bool = False


def _mark(centre: float | None, row: Bounded) -> Mark:
    low, high = row["ci_low"], row["ci_high"]
    return Mark(centre, None if low is None or high is None else (low, high), row["verdict"])


def regressions(title: str, rows: list[Row]) -> Chart:
    """A line for each comparison. Several hosts share a line, each with a mark of its own."""
    several = len({row["baseline"] for row in rows}) > 1
    lines = phrases.grouped(
        (row["variant"] + (f" / {row['baseline']}" if several else ""), _mark(row["regression_pct"], row))
        for row in rows
    )
    spacing = ROW_HEIGHT * (1 if len(lines) == len(rows) else 1.8)
    return _intervals(title, list(lines.items()), SLOWER_AXIS, rows[0]["margin_pct"], spacing)


def attribution(ranking: Ranking, margin: float) -> Chart:
    # A group costs something where switching it off is faster.
    opposite: dict[Verdict, Verdict] = {"faster": "slower", "slower": "faster"}
    lines = [
        (
            each["title"],
            [_mark(each["cost_pct"], each)._replace(verdict=opposite.get(each["verdict"], each["verdict"]))],
        )
        for each in filter(None, [*ranking["groups"], ranking["whole"]])
    ]
    return _intervals(ranking["workload"], lines, "cost, %", margin, ROW_HEIGHT)


def _intervals(title: str, lines: list[tuple[str, list[Mark]]], axis: str, margin: float, spacing: float) -> Chart:
    lines = lines[:MOST_ROWS]

    def draw(axes: Axes) -> None:
        marks = []
        for index, (__, rows) in enumerate(lines):
            known = [row for row in rows if row.centre is not None]
            marks += [(index + 0.7 * ((place + 0.5) / len(known) - 0.5), row) for place, row in enumerate(known)]
            if not known:
                axes.text(0.5, index, rows[0].verdict.replace("_", " "), transform=axes.get_yaxis_transform(), **NOTE)
        for verdict, alike in phrases.grouped((row.verdict, (height, row)) for height, row in marks).items():
            style = VERDICT_STYLES.get(verdict, NO_VERDICT)
            crowded = len(marks) > 2 * len(lines)
            if bars := [(y, *row.bounds) for y, row in alike if row.bounds]:
                heights, lows, highs = zip(*bars, strict=True)
                axes.hlines(heights, lows, highs, color=style["color"], linewidth=0.6 if crowded else 1.6)
            points = [row.centre or 0 for __, row in alike], [y for y, __ in alike]
            axes.plot(*points, linestyle="", markersize=4 if crowded else 6, **style)
        axes.axvspan(-margin, margin, color="#dfe3e8", linewidth=0, zorder=0)
        axes.axvline(0, color="black", linewidth=0.8, zorder=1)
        axes.set_xlim(*_limits([row for __, row in marks], margin))
        axes.set_xlabel(axis)
        axes.locator_params(axis="x", nbins=6)
        axes.grid(axis="x")

    return Chart(title, draw, spacing * max(len(lines), 2), labels=[name for name, __ in lines])


def _limits(marks: list[Mark], margin: float) -> tuple[float, float]:
    """A wild interval runs off the chart rather than flatten all the others."""
    centres = [-margin, margin, *(mark.centre for mark in marks if mark.centre is not None)]
    reach = max(max(centres) - min(centres), 10)
    bounds = centres + [bound for mark in marks for bound in mark.bounds or ()]
    low, high = max(min(bounds), min(centres) - reach), min(max(bounds), max(centres) + reach)
    pad = max(high - low, 1) / 15
    return low - pad, high + pad


def by_scale(family: str, workloads: dict[str, WorkloadRow], variants: list[str], rows: list[Row]) -> Chart:
    names = {name: ", ".join(map(str, workload["axes"].values())) or name for name, workload in workloads.items()}
    points = [(row["variant"], names[row["workload"]], _mark(row["regression_pct"], row)) for row in rows]
    return _share_of_baseline(f"{family}, against {rows[0]['baseline']}", variants, points)


def by_query(workload: str, variants: list[str], rows: list[Row]) -> Chart:
    points = [
        (row["variant"], query["query"], Mark(query["regression_pct"], timed_out=query["timed_out"]))
        for row in rows
        for query in row["queries"]
    ]
    return _share_of_baseline(f"{workload}, against {rows[0]['baseline']}", variants, points)


def _share_of_baseline(title: str, variants: list[str], points: list[tuple[str, str, Mark]]) -> Chart:
    """Each point is a variant, the line that it belongs on, and its figures."""
    lines = list(dict.fromkeys(line for variant, line, row in points))[:MOST_ROWS]
    points = [(variant, line, row) for variant, line, row in points if line in lines]
    measured = dict.fromkeys(variant for variant, __, row in points if row.centre is not None)
    series = [(variants.index(variant), variant) for variant in measured][:MOST_SERIES]

    def draw(axes: Axes) -> None:
        low, high = _limits([row for __, __, row in points], 0)
        for place, (index, variant) in enumerate(series):
            shift = 0.7 * ((place + 0.5) / len(series) - 0.5)
            marks = [(lines.index(line) + shift, row) for owner, line, row in points if owner == variant]
            _draw_shares(axes, marks, series_style(index), left_edge=100 - high)
        for index in range(1, len(lines), 2):
            axes.axhspan(index - 0.5, index + 0.5, color="#f3f4f6", linewidth=0, zorder=0)
        axes.axvline(100, color="black", linewidth=0.8)
        axes.set_xlim(100 - high, 100 - low)
        axes.set_xlabel("performance, % of the baseline")
        axes.locator_params(axis="x", nbins=6)
        axes.grid(axis="x")

    has_intervals = any(row.bounds for __, __, row in points)
    spacing = max(0.2, (0.12 if has_intervals else 0.05) * len(series))
    return Chart(title, draw, max(0.8, spacing * len(lines)), labels=lines, series=series)


def _draw_shares(axes: Axes, marks: list[tuple[float, Mark]], style: dict[str, Any], left_edge: float) -> None:
    for height, row in marks:
        if row.bounds:
            axes.hlines(height, 100 - row.bounds[1], 100 - row.bounds[0], color=style["color"], linewidth=1)
        if row.timed_out:
            axes.plot(left_edge, height, "x", color=style["color"], markeredgewidth=2, clip_on=False)
    known = [(height, row) for height, row in marks if row.centre is not None]
    for filled, alike in phrases.grouped((mark[1].verdict in VERDICT_STYLES, mark) for mark in known).items():
        shares, heights = [100 - (row.centre or 0) for __, row in alike], [height for height, __ in alike]
        axes.plot(shares, heights, linestyle="", markerfacecolor=style["color"] if filled else "white", **style)


def over_time(name: str, unit: str, variants: list[str], trials: list[Trial]) -> Chart:
    variants = variants[:MOST_SERIES]

    def draw(axes: Axes) -> None:
        own_trials = phrases.grouped((trial["variant"], trial) for trial in trials)
        for index, variant in enumerate(variants):
            own = [trial for trial in own_trials.get(variant, []) if trial["failure"] or name in trial["runs"]]
            values = [(trial, _trial_value(trial, name)) for trial in own[:: 1 + len(own) // MOST_POINTS]]
            valid = [(trial["number"], value) for trial, value in values if value]
            axes.plot([x for x, __ in valid], [y for __, y in valid], linewidth=0.5, **series_style(index))
            for trial, value in values:
                if not value:
                    axes.axvline(trial["number"], color=GREY, linestyle=":", linewidth=1)
                elif trial["disturbances"]:
                    axes.plot(trial["number"], value, "ko", markersize=11, markerfacecolor="none")
        axes.set_xlabel("trial, in the order of the campaign")
        axes.set_ylabel(label(unit))
        axes.locator_params(axis="x", integer=True, nbins=6)
        axes.locator_params(axis="y", nbins=5)
        axes.grid(axis="y")

    return Chart(name, draw, 1.9, series=list(enumerate(variants)))


def _trial_value(trial: Trial, workload: str) -> float | None:
    runs = trial["runs"].get(workload, [])
    values = [run["value"] for run in runs if run["value"] or timed_out_queries(run)]
    return statistics.geometric_mean(values) if values else None
