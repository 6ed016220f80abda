"""The 'plot' message: a net's learning curve, what it has learned, and its weights."""

from functools import partial
from typing import Any

from neuralobj import engine
from neuralobj.data import Examples, Vectors
from neuralobj.data.examples import examples_for
from neuralobj.extras.curve import learning_curve
from neuralobj.extras.diagram import draw_weights, is_small
from neuralobj.extras.figures import BLUE, GREY, new_figure, style_epochs
from neuralobj.net import Net

GRID = 80  # points along each side of a decision surface
WIDE_RANGE = 20  # a curve that falls by this factor gets a logarithmic axis
MANY_DOTS = 50  # from which they are drawn small
MOST_TICKS = 12


def plot(net: Net, data: object) -> Any:
    examples = examples_for(net, data)
    panels = [partial(_draw_curve, curve=learning_curve(net, examples))]
    if draw := {1: _draw_fit, 2: _draw_surface}.get(net.settings["n_in"]):
        panels.append(partial(draw, net=net, examples=examples))
    if is_small(net):
        panels.append(partial(draw_weights, net=net))
    figure, axes = new_figure(len(panels))
    for panel, its_axes in zip(panels, axes):
        panel(its_axes)
    return figure


def _draw_curve(axes: Any, curve: list[tuple[int, float]]) -> None:
    epochs, errors = zip(*curve)
    axes.plot(epochs, errors, color=BLUE, marker="o", markevery=[-1])
    style_epochs(axes, epochs[-1])
    axes.set_yscale("log" if 0 < WIDE_RANGE * min(errors) < max(errors) else "linear")
    title = "Learning curve" if epochs[-1] else "Learning curve (no training to show yet)"
    axes.set(title=title, ylabel="average sum squared error")


def _draw_fit(axes: Any, net: Net, examples: Examples) -> None:
    inputs = tuple(i[-1] for i in examples.inputs.floats)
    xs = _grid_line(inputs)
    outputs = engine.as_floats(engine.outputs(net, Vectors(zip(xs), 1, net.bias)))
    for ys, targets in zip(zip(*outputs), zip(*examples.targets.floats)):
        (line,) = axes.plot(xs, ys)
        axes.scatter(inputs, targets, color=line.get_color(), edgecolors="black", s=25, zorder=3)
    axes.set(title="Fitted curve (dots: targets)", xlabel="input", ylabel="output")
    axes.grid(alpha=0.3)


def _draw_surface(axes: Any, net: Net, examples: Examples) -> None:
    points = list(zip(*examples.inputs.floats))[-2:]
    xs, ys = map(_grid_line, points)
    grid = Vectors([(x, y) for y in ys for x in xs], 2, net.bias)
    outputs, targets = engine.outputs(net, grid), examples.targets.floats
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
    size = 90 if len(marks) < MANY_DOTS else 20
    axes.scatter(*points, c="white", s=2.2 * size, linewidths=0, zorder=2)  # a rim, for contrast
    axes.scatter(*points, c=marks, s=size, edgecolors="black", zorder=3, **style)
    bar = axes.figure.colorbar(surface, label="output" if n_out == 1 else "highest output")
    if n_out > 1:
        bar.set_ticks(range(1, n_out + 1, 1 + n_out // MOST_TICKS))
    axes.set(title="Decision surface (dots: targets)", xlabel="input 1", ylabel="input 2")


def _grid_line(values: tuple[float, ...]) -> list[float]:
    margin = (max(values) - min(values)) / 5 or 1
    low, high = min(values) - margin, max(values) + margin
    return [low + (high - low) * n / (GRID - 1) for n in range(GRID)]


def _highest(row: list[Any]) -> float:
    return 1 + max(range(len(row)), key=lambda n: float(row[n]))
