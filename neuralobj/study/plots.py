"""Pictures of a net and of an evaluation. They need the `plot` extra."""

import io
import os
from typing import Any

from neuralobj.engine.exact import average_error
from neuralobj.engine.job import Examples, Vectors
from neuralobj.engine.kernel import Matrix
from neuralobj.errors import InputError, shorten
from neuralobj.state import Model, State, Training
from neuralobj.study.result import MOST_CLASSES_SHOWN, Evaluation

GRID = 80  # points along each side of a decision surface
BLUE, GREY = "#2166ac", "#555555"


def _figure(panels: int) -> tuple[Any, list[Any]]:
    """Made without pyplot, so it needs no screen and nothing keeps it alive."""
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        message = "pictures need matplotlib; install neuralobj's `plot` extra"
        raise ModuleNotFoundError(message, name="matplotlib") from None
    figure = Figure(figsize=(5 * panels, 4), layout="constrained")
    figure._repr_png_ = lambda: _png(figure)  # type: ignore[attr-defined]
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def _png(figure: Any) -> bytes:
    """For notebooks, which show a figure unasked only once pyplot has been used."""
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _as_text(words: object) -> str:
    """matplotlib would take text between dollar signs for a formula."""
    return shorten(str(words), 24).replace("$", r"\$")


def check_picture_path(path: str) -> None:
    _figure(1)
    if os.path.splitext(path)[1].lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    if os.path.isdir(path) or not os.access(os.path.dirname(path) or ".", os.W_OK):
        raise InputError(f"{path}: cannot write a picture there")


def plot_net(model: Model, state: State, latest: Training | None, examples: Examples) -> Any:
    has_surface = model.settings["n_in"] == 2
    figure, axes = _figure(1 + has_surface)
    _draw_curve(axes[0], model, state, latest, examples)
    if has_surface:
        _draw_surface(axes[1], model, state, examples)
    return figure


def _draw_curve(
    axes: Any, model: Model, state: State, latest: Training | None, examples: Examples
) -> None:
    """Training is repeatable, so it is played again here and need keep no record."""

    def error(layers: list[Matrix]) -> float:
        return float(average_error(model.outputs(layers, examples.inputs), examples.targets))

    epochs, errors = [0], [error(latest.start.layers if latest else state.layers)]
    if latest:
        job = latest.start
        while (done := epochs[-1]) < latest.epochs:
            count = min(1 + done // 10, latest.epochs - done)
            *_, (_, job) = model.train(job, count)
            epochs.append(done + count)
            errors.append(error(job.layers))
    axes.plot(epochs, errors, color=BLUE, marker="o", markevery=[-1])
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_yscale("log" if 0 < 20 * min(errors) < max(errors) else "linear")
    title = "Learning curve" if latest else "Learning curve (no training to show yet)"
    axes.set(title=title, xlabel="epochs", ylabel="average sum squared error")
    axes.set_xlim(-0.3, 1.3 * max(1, epochs[-1]))
    axes.grid(alpha=0.3)


def _draw_surface(axes: Any, model: Model, state: State, examples: Examples) -> None:
    points = list(zip(*examples.inputs.floats))[-2:]
    xs, ys = map(_grid_line, points)
    grid = Vectors([(x, y) for y in ys for x in xs], 2, model.bias)
    outputs, targets = model.outputs(state.layers, grid), examples.targets.floats
    n_out = len(targets[0])
    if n_out == 1:
        style = {"cmap": "RdBu_r", "vmin": 0, "vmax": 1}
        shades, marks = [float(o[0]) for o in outputs], [c[0] for c in targets]
    else:
        from matplotlib import colormaps

        style = {"cmap": colormaps["Spectral"].resampled(n_out), "vmin": 0.5, "vmax": n_out + 0.5}
        shades, marks = ([_highest(row) for row in rows] for rows in (outputs, targets))
    rows = [shades[start : start + GRID] for start in range(0, len(shades), GRID)]
    surface = axes.pcolormesh(xs, ys, rows, rasterized=True, **style)
    if n_out == 1 and min(shades) < 0.5 < max(shades):
        axes.contour(xs, ys, rows, [0.5], colors=GREY, linewidths=1)
    size = 90 if len(marks) < 50 else 20
    axes.scatter(*points, c=marks, s=size, edgecolors="black", zorder=3, **style)
    bar = axes.figure.colorbar(surface, label="output" if n_out == 1 else "highest output")
    if n_out > 1:
        bar.set_ticks(range(1, n_out + 1, 1 + n_out // 12))
    axes.set(title="Decision surface (dots: targets)", xlabel="input 1", ylabel="input 2")


def _grid_line(values: tuple[float, ...]) -> list[float]:
    margin = (max(values) - min(values)) / 5 or 1
    low, high = min(values) - margin, max(values) + margin
    return [low + (high - low) * n / (GRID - 1) for n in range(GRID)]


def _highest(row: list[Any]) -> float:
    return 1 + max(range(len(row)), key=lambda n: float(row[n]))


def plot_evaluation(result: Evaluation) -> Any:
    figure, (spread, detail) = _figure(2)
    _draw_spread(spread, result)
    (_draw_confusion if result.labels else _draw_predictions)(detail, result)
    return figure


def _draw_spread(axes: Any, result: Evaluation) -> None:
    unit, name = (100, "accuracy, %") if result.labels else (1, "RMSE")
    mean, _, low, high = (unit * x for x in result.score)
    runs = range(1, len(result.scores) + 1)
    axes.axhspan(low, high, color=BLUE, alpha=0.12, label="95% interval")
    axes.axhline(mean, color=BLUE, label=f"mean {mean:.3g}")
    axes.plot(runs, [unit * score for score in result.scores], "o", color=GREY, label="one run")
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.margins(y=0.25)
    title = f"Spread over runs (baseline {unit * result.baseline:.3g})"
    axes.set(title=title, xlabel="run", ylabel=name)
    axes.legend(loc="lower center", ncols=3, fontsize="small")


def _draw_confusion(axes: Any, result: Evaluation) -> None:
    counts = [[n / len(result.scores) for n in row] for row in result.confusion_rows]
    axes.imshow(counts, cmap="Blues", vmin=0)
    axes.set(title="Rows in an average run", xlabel="predicted", ylabel="actual")
    if len(counts) <= MOST_CLASSES_SHOWN:
        names, crowded = list(map(_as_text, result.labels)), len(counts) > 4
        axes.set_xticks(range(len(names)), names, rotation=90 * crowded)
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


def _draw_predictions(axes: Any, result: Evaluation) -> None:
    targets = result.table.targets
    columns = zip(*result.predictions) if len(targets) > 1 else [result.predictions]
    for target, predicted in zip(targets, columns):
        axes.scatter(target.values, predicted, s=14, alpha=0.6)
    axes.axline((targets[0].values[0],) * 2, slope=1, color=GREY, linewidth=1)
    name = _as_text(targets[0].name) if len(targets) == 1 else "targets"
    axes.set(title="Held-out rows of run 1", xlabel=f"actual {name}", ylabel=f"predicted {name}")
