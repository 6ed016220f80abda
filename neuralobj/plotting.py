"""The 'plot' message: a net's learning curve and decision surface."""

from typing import Any

from neuralobj.engine.exact import average_error
from neuralobj.engine.job import Examples, Vectors
from neuralobj.engine.kernel import Matrix
from neuralobj.figures import BLUE, GREY, new_figure
from neuralobj.state import Model, State, Training

GRID = 80  # points along each side of a decision surface


def plot_net(model: Model, state: State, latest: Training | None, examples: Examples) -> Any:
    has_surface = model.settings["n_in"] == 2
    figure, axes = new_figure(1 + has_surface)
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
    axes.set_xlim(-0.1, 1.3 * max(1, epochs[-1]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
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
