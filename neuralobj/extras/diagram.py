"""A diagram of a small net's weights."""

from itertools import chain
from typing import Any

from neuralobj import engine
from neuralobj.extras.figures import BLUE, GREY, RED
from neuralobj.net import Net
from neuralobj.options import inner_bias

MOST_UNITS = 12  # in a layer that can be drawn
MOST_LABELS = 14  # weights whose values fit beside their lines
WIDEST_LINE = 5


def is_small(net: Net) -> bool:
    return max(chain(*net.shapes)) <= MOST_UNITS


def draw_weights(axes: Any, net: Net) -> None:
    weights = list(map(engine.as_floats, net.weights))
    numbers = list(chain(*chain(*weights)))
    largest = max((abs(x) for x in numbers if abs(x) < float("inf")), default=0) or 1
    biases = [net.bias, inner_bias(net), ()] if len(weights) == 2 else [(), ()]
    letters = "iho" if len(weights) == 2 else "io"
    counts = [net.settings["n_in"], *map(len, weights)]
    columns = [
        ["bias"] * len(bias) + [f"{letter}{n + 1}" for n in range(count)]
        for bias, letter, count in zip(biases, letters, counts)
    ]
    heights = [[(len(names) - 1) / 2 - n for n in range(len(names))] for names in columns]
    for x, w in enumerate(weights):
        for row, end in zip(w, heights[x + 1][-len(w) :]):
            for weight, start in zip(row, heights[x]):
                width = max(0.3, WIDEST_LINE * min(1, abs(weight) / largest))
                colour = RED if weight > 0 else BLUE
                axes.plot([x, x + 1], [start, end], color=colour, linewidth=width, alpha=0.7)
                if len(numbers) <= MOST_LABELS:
                    along = 0.22 if len(w) > 1 else 0.5  # where the lines are apart
                    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                    place = x + along, start + along * (end - start)
                    axes.text(*place, f"{weight:.2g}", ha="center", va="center", size=8, bbox=box)
    size = 620 if max(map(len, columns)) < 9 else 330
    for x, (names, ys) in enumerate(zip(columns, heights)):
        axes.scatter([x] * len(ys), ys, s=size, color="white", edgecolors=GREY, zorder=3)
        for name, y in zip(names, ys):
            axes.text(x, y, name, ha="center", va="center", size=8, zorder=4)
    axes.margins(0.12)
    axes.set_axis_off()
    axes.set_title("Weights (red: positive, blue: negative)")
