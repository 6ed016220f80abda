"""Pictures of an evaluation, and of a comparison."""

import os
from statistics import quantiles
from typing import Any

from neuralobj.data.text_files import check_writable
from neuralobj.errors import InputError, one_line
from neuralobj.extras.figures import BLUE, GREY, new_figure, require_matplotlib, style_epochs
from neuralobj.kernel import Vector
from neuralobj.study.intervals import Score
from neuralobj.study.reports import MOST_CLASSES_SHOWN
from neuralobj.study.training import Course
from neuralobj.tables.table import Column

UNSOLVED = {"linestyle": ":", "linewidth": 0.8}


def _as_text(words: object) -> str:
    """matplotlib would take text between dollar signs for a formula."""
    return one_line(str(words), 24).replace("$", r"\$")


def check_picture_path(path: str) -> None:
    require_matplotlib()
    if os.path.splitext(path)[1].lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    check_writable(path)


def draw_spread(axes: Any, score: Score, scores: Vector, baseline: float, is_share: bool) -> None:
    unit, name = (100, "accuracy, %") if is_share else (1, "RMSE")
    mean, _, low, high = (unit * x for x in score)
    runs = range(1, len(scores) + 1)
    axes.axhspan(low, high, color=BLUE, alpha=0.12, label="95% interval")
    axes.axhline(mean, color=BLUE, label=f"mean {mean:.3g}")
    axes.plot(runs, [unit * x for x in scores], "o", color=GREY, label="one run")
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.margins(y=0.25)
    if is_share:
        axes.set_ylim(top=min(axes.get_ylim()[1], 100.3))
    title = f"Spread over runs (baseline {unit * baseline:.3g}{'%' if is_share else ''})"
    axes.set(title=title, xlabel="run", ylabel=name)
    axes.legend(loc="lower center", ncols=3, fontsize="small")


def draw_confusion(axes: Any, labels: list[Any], counts: list[Vector], runs: int) -> None:
    counts = [[n / runs for n in row] for row in counts]
    axes.imshow(counts, cmap="Blues", vmin=0)
    axes.set(title="Rows in an average run", xlabel="predicted", ylabel="actual")
    if len(counts) <= MOST_CLASSES_SHOWN:
        names, crowded = list(map(_as_text, labels)), len(counts) > 4
        axes.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
        axes.set_yticks(range(len(names)), names)
    if len(counts) <= 10:
        dark, size = max(map(max, counts)) / 2, 8 if crowded else 11
        for y, row in enumerate(counts):
            for x, count in enumerate(row):
                colour = "white" if count > dark else "black"
                axes.text(x, y, f"{count:.1f}", ha="center", va="center", color=colour, size=size)


def draw_predictions(axes: Any, targets: list[Column], predictions: list[Any]) -> None:
    for target, predicted in zip(targets, zip(*predictions) if len(targets) > 1 else [predictions]):
        axes.scatter(target.values, predicted, s=14, alpha=0.6)
    axes.axline((targets[0].values[0],) * 2, slope=1, color=GREY, linewidth=1)
    name = _as_text(targets[0].name) if len(targets) == 1 else "targets"
    axes.set(title="Held-out rows of run 1", xlabel=f"actual {name}", ylabel=f"predicted {name}")


def plot_curves(bands: list[tuple[str, list[int], list[Course]]], shows_unsolved: bool) -> Any:
    """Each band has a name, the epochs at which errors were taken, and its runs."""
    figure, (axes,) = new_figure(1)
    figure.set_size_inches(9, 4.5)
    keys: dict[str, dict[str, Any]] = {}  # the kinds of line that the legend must explain
    for name, epochs, courses in bands:
        colour = _draw_band(axes, epochs, [c.training for c in courses], label=name)
        if courses[0].held_out:
            _draw_band(axes, epochs, [c.held_out for c in courses], color=colour, linestyle="--")
            keys = {"training rows": {}, "held-out rows": {"linestyle": "--"}}
        for course in courses:
            if shows_unsolved and not course.is_solved:
                axes.plot(epochs, course.training, color=colour, **UNSOLVED)
                keys = {"a run that was not solved": UNSOLVED}
    for label, style in keys.items():
        axes.plot([], color=GREY, label=label, **style)
    style_epochs(axes, max(epochs[-1] for _, epochs, _ in bands))
    axes.set_yscale("log")
    axes.set(title="The median run, and the middle half of the runs", ylabel="mean net_error")
    figure.legend(loc="outside right upper", fontsize="small")
    return figure


def _draw_band(axes: Any, epochs: list[int], curves: list[Vector], **style: Any) -> Any:
    """A run that has converged stays at its last error. Gives the colour that it used."""
    whole = (curve + curve[-1:] * (len(epochs) - len(curve)) for curve in curves)
    points = (errors if len(errors) > 1 else errors * 2 for errors in zip(*whole))
    low, middle, high = zip(*(quantiles(errors, method="inclusive") for errors in points))
    (line,) = axes.plot(epochs, middle, **style)
    axes.fill_between(epochs, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    return line.get_color()
