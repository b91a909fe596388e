"""The paper's five figures, and accuracy against calls."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter, ScalarFormatter

from eval.locomo.cases import STRUCTURES
from eval.locomo.report.metrics import METRICS, OURS
from eval.locomo.report.results import Results, Trial

Metrics = dict[str, Any]

FORMATS = ("png", "svg", "pdf")
# Okabe and Ito's colours, with a marker each for print in grey.
_LOOKS = {
    "adaptive": ("#0072B2", "o"),
    "adaptive_correction": ("#56B4E9", "o"),
    "meclear": ("#D55E00", "s"),
    "shapley": ("#E69F00", "x"),
    "loo": ("#009E73", "^"),
    "contextcite": ("#CC79A7", "D"),
    "proxyspex": ("#8C564B", "v"),
    "llm": ("#888888", "P"),
}
_CHECKPOINTS = {4: "_4", 8: "_8", 16: ""}
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "locomo",
    "text.parse_math": False,  # A "$" in a question is text.
}


def draw_all(folder: Path, metrics: Metrics, results: Results) -> dict[str, str]:
    """Save each figure in each format. Returns their titles by file name."""
    figures: dict[str, tuple[str, float, Callable[[Figure, Metrics], None]]] = {
        "accuracy-calls": ("Accuracy against calls", 4.0, _against_calls),
        "overall": ("Overall comparison", 3.2, _overall),
        "breakdown": ("By structure and fault type", 3.8, _breakdown),
        "paired": (f"Cases that {OURS} wins and loses", 3.2, _paired),
        "permutations": ("Sensitivity to the number of permutations, L", 3.2, _permutations),
        "cases-risk": (
            "Case studies and the risk frontier",
            6.6,
            lambda f, m: _risk(f, m, results),
        ),
    }
    source = f"{metrics['cases']} LoCoMo cases, {metrics['models']['answer']} answering"
    with rc_context(_STYLE):
        for name, (title, height, draw) in figures.items():
            figure = Figure(figsize=(10, height), layout="constrained")
            figure.suptitle(f"{title} ({source})", fontweight="bold")
            draw(figure, metrics)
            figure.draw_without_rendering()
            figure.set_layout_engine("none")  # Laying out once serves all three formats.
            for format in FORMATS:
                figure.savefig(folder / f"{name}.{format}", dpi=150)
    return {name: title for name, (title, _, _) in figures.items()}


def _main(metrics: Metrics) -> dict[str, Metrics]:
    """The methods with any scored case, less the checkpoints."""
    return {name: s for name, s in metrics["methods"].items() if name in _LOOKS and s["cases"]}


def _series(metrics: Metrics, family: str) -> dict[int, Metrics]:
    found = {n: metrics["methods"].get(family + suffix) for n, suffix in _CHECKPOINTS.items()}
    return {n: summary for n, summary in found.items() if summary and summary["cases"]}


def _points(summaries: Iterable[Metrics], name: str) -> tuple[list[float], list[list[float]]]:
    """Values, with the distances to their intervals' ends."""
    scale = 100 if METRICS[name].digits is None else 1
    rows: list[tuple[float, ...]] = [(s[name], *s["intervals"][name]) for s in summaries]
    below = [scale * max(0, value - low) for value, low, _ in rows]
    above = [scale * max(0, high - value) for value, _, high in rows]
    return [scale * value for value, _, _ in rows], [below, above]


def _label(name: str) -> str:
    return METRICS[name].title + (", %" if METRICS[name].digits is None else " per case")


def _scatter(axes: Axes, metrics: Metrics, x: str, y: str) -> None:
    for family, (colour, marker) in _LOOKS.items():
        if series := _series(metrics, family).values():
            (xs, _), (ys, spread) = _points(series, x), _points(series, y)
            axes.errorbar(xs, ys, spread, fmt="none", ecolor=colour, alpha=0.4, linewidth=1)
            axes.plot(xs, ys, color=colour, marker=marker, markersize=6, linewidth=1, clip_on=False)
    axes.grid()


def _legend(figure: Figure, metrics: Metrics, names: Sequence[str] = tuple(_LOOKS)) -> None:
    handles = []
    for name in names:
        if series := _series(metrics, name):
            label = f"{name} (L = {', '.join(map(str, series))})" if len(series) > 1 else name
            colour, marker = _LOOKS[name]
            handles.append(Line2D([], [], color=colour, marker=marker, linestyle="", label=label))
    if handles:
        figure.legend(handles=handles, loc="outside lower center", ncols=4)


def _against_calls(figure: Figure, metrics: Metrics) -> None:
    for axes, name in zip(figure.subplots(1, 2), ("exact", "recovery"), strict=True):
        _scatter(axes, metrics, "calls", name)
        axes.set(xscale="log", xlim=(0.8, 100), ylim=(0, 102), ylabel=_label(name))
        axes.set_xlabel("Model calls per case (log scale)")
        axes.set_xticks([1, 2, 5, 10, 20, 50, 100])
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.xaxis.set_minor_formatter(NullFormatter())
    _legend(figure, metrics)


def _overall(figure: Figure, metrics: Metrics) -> None:
    methods, names = _main(metrics), ("recall_at_m", "complete", "exact", "recovery")
    for axes, name in zip(figure.subplots(1, 4, sharey=True), names, strict=True):
        values, spread = _points(methods.values(), name)
        colours = [_LOOKS[method][0] for method in methods]
        bars = axes.barh(list(methods), values, xerr=spread, color=colours, ecolor="#222222")
        axes.bar_label(bars, fmt="%.0f", padding=2)
        axes.set(title=_label(name), xlim=(0, 115), xticks=[0, 50, 100])
    axes.invert_yaxis()


def _breakdown(figure: Figure, metrics: Metrics) -> None:
    methods, counts = _main(metrics), metrics["structures"] | metrics["fault_types"]
    groups = [summary["by_structure"] | summary["by_fault"] for summary in methods.values()]
    for axes, name in zip(figure.subplots(1, 2, sharey=True), ("exact", "recovery"), strict=True):
        grid = [[row[group][name] for group in counts] for row in groups]
        shades = [[float("nan") if x is None else x for x in row] for row in grid]
        axes.pcolormesh(shades or [[0]], cmap="Blues", vmin=0, vmax=1, edgecolors="white")
        for y, row in enumerate(grid):
            for x, value in enumerate(row):
                text = "n/a" if value is None else f"{100 * value:.0f}"
                ink = "white" if (value or 0) > 0.6 else "black"
                axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=ink)
        axes.axvline(len(STRUCTURES), color="white", linewidth=7)
        labels = [f"{group}\nn = {count}" for group, count in counts.items()]
        axes.set_xticks([x + 0.5 for x in range(len(counts))], labels)
        axes.set_yticks([y + 0.5 for y in range(len(methods))], list(methods))
        axes.set(title=_label(name), frame_on=False, xlim=(-0.15, len(counts) + 0.15))
        axes.tick_params(length=0)
    axes.invert_yaxis()


def _paired(figure: Figure, metrics: Metrics) -> None:
    rivals = {name: s["adaptive_lead"] for name, s in _main(metrics).items() if s["adaptive_lead"]}
    panels = figure.subplots(1, 2, sharey=True, sharex=True)
    for axes, name in zip(panels, ("exact", "recovery"), strict=True):
        for side, sign, colour in (("wins", 1, "#0072B2"), ("losses", -1, "#D55E00")):
            counts = [leads[name][side] for leads in rivals.values()]
            bars = axes.barh(list(rivals), [sign * count for count in counts], color=colour)
            axes.bar_label(bars, [str(count or "") for count in counts], padding=2)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.use_sticky_edges = False
        axes.margins(x=0.1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.xaxis.set_major_formatter(lambda x, _: f"{abs(x):.0f}")
        axes.set(title=METRICS[name].title, xlabel="Cases lost (red) and won (blue)")
    axes.invert_yaxis()


def _permutations(figure: Figure, metrics: Metrics) -> None:
    names = ("recall_at_m", "exact", "recovery", "extra")
    for axes, name in zip(figure.subplots(1, 4), names, strict=True):
        for family in ("meclear", "shapley"):
            if series := _series(metrics, family):
                values, spread = _points(series.values(), name)
                colour, marker = _LOOKS[family]
                axes.errorbar(list(series), values, spread, color=colour, marker=marker)
        for ours in _series(metrics, OURS).values():
            axes.axhline(_points([ours], name)[0][0], color=_LOOKS[OURS][0], linestyle="--")
        axes.set(title=_label(name), xlabel="L", xticks=list(_CHECKPOINTS), xlim=(2, 18))
        axes.set_ylim(0, 102 if METRICS[name].digits is None else None)
        axes.grid()
    _legend(figure, metrics, (OURS, "meclear", "shapley"))


def _risk(figure: Figure, metrics: Metrics, results: Results) -> None:
    grid = figure.add_gridspec(2, 1)
    top, bottom = (figure.add_subfigure(grid[row]) for row in range(2))
    for axes, structure in zip(top.subplots(1, 3), STRUCTURES, strict=True):
        _study(axes, structure, {name: results.trials[name] for name in _main(metrics)})
    panels = bottom.subplots(1, 2)
    for axes, name in zip(panels, ("missed", "broke_another"), strict=True):
        _scatter(axes, metrics, "extra", name)
        axes.set(xlabel="Extra memories blamed per case", xlim=(0, None), ylim=(0, None))
    panels[0].set_ylabel("Missed faults per case")
    panels[1].set_ylabel("Broke another question, % of cases")
    _legend(figure, metrics)


def _study(axes: Axes, structure: str, trials: dict[str, list[Trial]]) -> None:
    """The run's first case of a structure, so that none is picked for how it came out."""
    case = next(
        (t.case for ts in trials.values() for t in ts if t.case.structure == structure), None
    )
    if case is None:
        axes.set_axis_off()
        return
    for row, (name, own) in enumerate(trials.items()):
        blamed = [p for trial in own if trial.case.id == case.id for p in trial.blamed]
        axes.scatter(blamed, [row] * len(blamed), color=_LOOKS[name][0], marker=_LOOKS[name][1])
    for position in case.planted:
        axes.axvspan(position - 0.5, position + 0.5, color="#FBE3D6", zorder=0)
    places = range(len(case.memories))
    question = textwrap.fill(textwrap.shorten(case.question, 76, placeholder="…"), 40)
    axes.set_title(f"{structure}: {case.id}\n{question}", fontsize=8)
    axes.set_xticks(places, [f"m{p}" for p in places])
    axes.set_yticks(
        range(len(trials)), list(trials) if structure == STRUCTURES[0] else [""] * len(trials)
    )
    axes.set(xlim=(-0.5, len(places) - 0.5), ylim=(len(trials) - 0.5, -0.5))
    axes.set_xlabel("Blamed memories; planted are shaded")
