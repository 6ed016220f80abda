"""Pictures of an evaluation, and of a comparison."""

import os
from statistics import quantiles
from typing import Any, NamedTuple

from neuralobj.errors import InputError, shorten
from neuralobj.extras.figures import BLUE, GREY, new_figure, require_matplotlib, style_epochs
from neuralobj.study.curves import Course
from neuralobj.study.scores import Scores

MOST_CLASSES_SHOWN = 30
UNSOLVED = {"linestyle": ":", "linewidth": 0.8}


def _as_text(words: object) -> str:
    """matplotlib would take text between dollar signs for a formula."""
    return shorten(str(words), 24).replace("$", r"\$")


def check_picture_path(path: str) -> None:
    require_matplotlib()
    if os.path.splitext(path)[1].lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    if os.path.isdir(path) or not os.access(os.path.dirname(path) or ".", os.W_OK):
        raise InputError(f"{path}: cannot write a picture there")


def plot_evaluation(result: Scores) -> Any:
    figure, (spread, detail) = new_figure(2)
    _draw_spread(spread, result)
    (_draw_confusion if result.labels else _draw_predictions)(detail, result)
    return figure


def _draw_spread(axes: Any, result: Scores) -> None:
    unit, name = (100, "accuracy, %") if result.labels else (1, "RMSE")
    mean, _, low, high = (unit * x for x in result.score)
    runs = range(1, len(result.scores) + 1)
    axes.axhspan(low, high, color=BLUE, alpha=0.12, label="95% interval")
    axes.axhline(mean, color=BLUE, label=f"mean {mean:.3g}")
    axes.plot(runs, [unit * score for score in result.scores], "o", color=GREY, label="one run")
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.margins(y=0.25)
    if result.labels:
        axes.set_ylim(top=min(axes.get_ylim()[1], 100.3))
    title = (
        f"Spread over runs (baseline {unit * result.baseline:.3g}{'%' if result.labels else ''})"
    )
    axes.set(title=title, xlabel="run", ylabel=name)
    axes.legend(loc="lower center", ncols=3, fontsize="small")


def _draw_confusion(axes: Any, result: Scores) -> None:
    counts = [[n / len(result.scores) for n in row] for row in result.confusion_rows]
    axes.imshow(counts, cmap="Blues", vmin=0)
    axes.set(title="Rows in an average run", xlabel="predicted", ylabel="actual")
    if len(counts) <= MOST_CLASSES_SHOWN:
        names, crowded = list(map(_as_text, result.labels)), len(counts) > 4
        axes.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
        axes.set_yticks(range(len(names)), names)
    if len(counts) <= 10:
        dark = max(map(max, counts)) / 2
        for y, row in enumerate(counts):
            for x, count in enumerate(row):
                style = {
                    "color": "white" if count > dark else "black",
                    "size": 8 if crowded else 11,
                }
                axes.text(x, y, f"{count:.1f}", ha="center", va="center", **style)


def _draw_predictions(axes: Any, result: Scores) -> None:
    targets = result.table.targets
    columns = zip(*result.predictions) if len(targets) > 1 else [result.predictions]
    for target, predicted in zip(targets, columns):
        axes.scatter(target.values, predicted, s=14, alpha=0.6)
    axes.axline((targets[0].values[0],) * 2, slope=1, color=GREY, linewidth=1)
    name = _as_text(targets[0].name) if len(targets) == 1 else "targets"
    axes.set(title="Held-out rows of run 1", xlabel=f"actual {name}", ylabel=f"predicted {name}")


class Curves(NamedTuple):
    """The runs of one combination of settings."""

    name: str
    epochs: list[int]
    courses: list[Course]


def plot_curves(all_curves: list[Curves], shows_unsolved: bool) -> Any:
    figure, (axes,) = new_figure(1)
    figure.set_size_inches(9, 4.5)
    has_held_out = bool(all_curves[0].courses[0].held_out)
    for name, epochs, courses in all_curves:
        colour = _draw_band(axes, epochs, [c.training for c in courses], label=name)
        if has_held_out:
            _draw_band(axes, epochs, [c.held_out for c in courses], color=colour, linestyle="--")
        for course in courses if shows_unsolved else ():
            if not course.is_solved:
                axes.plot(epochs, course.training, color=colour, **UNSOLVED)
    if shows_unsolved and not all(c.is_solved for curves in all_curves for c in curves.courses):
        axes.plot([], color=GREY, label="a run that was not solved", **UNSOLVED)
    if has_held_out:
        axes.plot([], color=GREY, label="training rows")
        axes.plot([], color=GREY, label="held-out rows", linestyle="--")
    style_epochs(axes, max(curves.epochs[-1] for curves in all_curves))
    axes.set_yscale("log")
    axes.set(title="The median run, and the middle half of the runs", ylabel="mean net_error")
    figure.legend(loc="outside right upper", fontsize="small")
    return figure


def _draw_band(axes: Any, epochs: list[int], curves: list[list[float]], **style: Any) -> Any:
    """Gives the colour that it used."""
    points = (errors if len(errors) > 1 else errors * 2 for errors in zip(*curves))
    low, middle, high = zip(*(quantiles(errors, method="inclusive") for errors in points))
    (line,) = axes.plot(epochs, middle, **style)
    axes.fill_between(epochs, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    return line.get_color()
