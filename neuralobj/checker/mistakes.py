"""The mistakes that ports make, each as a variation built from the kernel's pieces.

A port is described by a Mistakes: for each mistake's id, which form of it the port has.
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, NamedTuple

from neuralobj import kernel
from neuralobj.kernel import Layer, Matrix, Vector

Mistakes = Mapping[str, Any]


class Mistake(NamedTuple):
    layers: tuple[int, ...]  # of the nets that it can happen in
    forms: dict[Any, str]  # what the port does; {} stands for a value that has to be found
    fix: str


_WHERE = {"all": "", "output": ", in the output layer", "hidden": ", in the hidden layer"}

MISTAKES = {
    "batch": Mistake(
        (1, 2),
        {
            "sum": "sums the updates over an epoch, and applies them once",
            "mean": "averages the updates over an epoch, and applies them once",
        },
        "change the weights after each example",
    ),
    "reversed-order": Mistake(
        (1, 2), {True: "takes the examples last to first"}, "take them first to last"
    ),
    "epochs": Mistake(
        (1, 2), {None: "trains for {} epochs"}, "make exactly {epochs} passes over the examples"
    ),
    "learning-rate": Mistake(
        (1, 2),
        {None: "uses a learning rate of {}, or scales the gradient to the same effect"},
        "add {learning_rate} * (delta * x) to each weight, with no other factor",
    ),
    "initial-weights": Mistake(
        (1, 2), {None: "starts every weight at {}"}, "start {starting_weights}"
    ),
    "no-derivative": Mistake(
        (1, 2),
        {where: f"leaves out the derivative o * (1 - o){text}" for where, text in _WHERE.items()},
        "multiply each unit's error by o * (1 - o), where o is its output",
    ),
    "sigmoid-twice": Mistake(
        (1, 2),
        {
            where: f"uses s(o) * (1 - s(o)) as the derivative{text}"
            for where, text in _WHERE.items()
        },
        "use o * (1 - o), since o has been through the sigmoid already",
    ),
    "recomputed-output": Mistake(
        (1, 2),
        {
            "all": "recomputes the output after each single weight changes",
            "output": "recomputes the output after each single weight of W changes",
        },
        "compute the outputs and deltas once for each example, then change all the weights",
    ),
    "halved-error": Mistake(
        (1, 2), {True: "prints half the sum of squares"}, "leave out the factor 1/2"
    ),
    "averaged-error": Mistake(
        (1, 2),
        {
            "outputs": "divides the error by the number of outputs too",
            "nothing": "does not divide the error by the number of examples",
        },
        "sum over the outputs, and divide by the number of examples only",
    ),
    "bias": Mistake(
        (1,),
        {
            **{(x, "first"): f"adds a bias input of {x}" for x in (1, 0.5, -1)},
            **{(x, "last"): f"adds a bias input of {x}, after the others" for x in (1, 0.5, -1)},
            (1, "from 0"): "adds a bias whose weight starts at 0",
        },
        "remove it; the single-layer net has no bias",
    ),
    "w-before-hdelta": Mistake(
        (2,), {True: "computes hdelta from the new W"}, "compute hdelta before W changes"
    ),
    "bias-value": Mistake(
        (2,), {x: f"uses a bias input of {x}" for x in (1, 0, -1)}, "make the first input 0.5"
    ),
    "frozen-bias": Mistake(
        (2,), {True: "never changes the bias weights"}, "update V's first column like the others"
    ),
    "wrong-sign": Mistake(
        (1, 2), {True: "moves the weights the wrong way"}, "use c - o, and add the update"
    ),
    "no-input-factor": Mistake(
        (1, 2),
        {True: "leaves the input out of the update"},
        "multiply each weight's update by that weight's input",
    ),
}
IN_THE_ERROR = ("halved-error", "averaged-error")  # these change nothing else


def forms(layers: int) -> list[Mistakes]:
    """Each mistake that needs no value found, in each of its forms, for one kind of net."""
    return [
        {name: form}
        for name, mistake in MISTAKES.items()
        for form in mistake.forms
        if layers in mistake.layers
        and form is not None
        and not (layers == 1 and form in ("output", "hidden"))
    ]


def inputs_of(port: Mistakes, layers: int, inputs: Matrix) -> Matrix:
    if layers == 1 and "bias" in port:
        x, place = port["bias"]
        return [[*i, float(x)] if place == "last" else [float(x), *i] for i in inputs]
    if layers == 2 and "bias-value" in port:
        return [[float(port["bias-value"]), *i[1:]] for i in inputs]
    return inputs


def weights_of(port: Mistakes, layers: list[Matrix], initial: bool) -> list[Matrix]:
    """The port's weights, where the reference starts with these or has them set."""
    start = port.get("initial-weights", 1.0)
    constant = initial and "initial-weights" in port
    layers = [[[start if constant else float(x) for x in row] for row in w] for w in layers]
    if len(layers) == 1 and "bias" in port:
        place = port["bias"][1]
        for row in layers[0]:
            row.insert(len(row) if place == "last" else 0, 0.0 if place == "from 0" else start)
    return layers


def error_factor(port: Mistakes, examples: int, outputs: int) -> float:
    """What the port prints, as a multiple of the average sum squared error."""
    factor = {"outputs": 1 / outputs, "nothing": examples}.get(port.get("averaged-error", ""), 1)
    return factor / 2 if "halved-error" in port else factor


def _slope(port: Mistakes, layer: str) -> Callable[[float], float] | None:
    """The port's derivative at an output, if it is not the right one."""
    if port.get("no-derivative") in ("all", layer):
        return lambda _: 1.0
    if port.get("sigmoid-twice") in ("all", layer):
        return lambda o: (s := kernel.sigmoid(o)) * (1 - s)
    return None


def _only(place: int, vector: Vector) -> Vector:
    return [0.0] * place + [vector[place]]


def learner(port: Mistakes, layers: list[Layer], changed: list[Matrix], rate: float) -> kernel.Rule:
    """A function that learns from one example as the port does, adding its updates to `changed`."""
    w, osum, o, odelta = layers[-1]
    v, hsum, h, hdelta = layers[0]
    rate = -rate if "wrong-sign" in port else rate
    output_slope, hidden_slope = _slope(port, "output"), _slope(port, "hidden")
    recomputes, no_input = port.get("recomputed-output"), "no-input-factor" in port

    def find_odelta(x: Vector, c: Vector) -> None:
        kernel.activate(w, x, osum, o)
        if output_slope:
            odelta[:] = [(cj - oj) * output_slope(oj) for cj, oj in zip(c, o)]
        else:
            kernel.output_deltas(c, o, odelta)

    def find_hdelta() -> None:
        if hidden_slope:
            kernel.weigh(list(map(list, zip(*w))), odelta, hdelta)
            hdelta[:] = [hidden_slope(hj) * total for hj, total in zip(h, hdelta)]
        else:
            kernel.hidden_deltas(w, h, odelta, hdelta)

    def change_w(x: Vector, c: Vector) -> None:
        factors = [1.0] * len(x) if no_input else x
        if not recomputes:
            return kernel.adjust(changed[-1], factors, odelta, rate)
        first = odelta[:]
        for k in range(len(x)):  # a column at a time, since no unit's output depends on another
            find_odelta(x, c)
            kernel.adjust(changed[-1], _only(k, factors), odelta, rate)
        odelta[:] = first

    def change_v(i: Vector, c: Vector) -> None:
        factors = [1.0] * len(i) if no_input else i
        factors = [0.0, *factors[1:]] if "frozen-bias" in port else factors
        if recomputes != "all":
            return kernel.adjust(changed[0], factors, hdelta, rate)
        for j, k in product(range(len(h)), range(len(i))):
            kernel.activate(v, i, hsum, h)
            find_odelta(h, c)
            find_hdelta()
            kernel.adjust(changed[0], _only(k, factors), _only(j, hdelta), rate)

    def one_layer(_: object, i: Vector, c: Vector, __: float) -> None:
        find_odelta(i, c)
        change_w(i, c)

    def two_layers(_: object, i: Vector, c: Vector, __: float) -> None:
        kernel.activate(v, i, hsum, h)
        find_odelta(h, c)
        if "w-before-hdelta" in port:
            change_w(h, c)
            find_hdelta()
        else:
            find_hdelta()
            change_w(h, c)
        change_v(i, c)

    return one_layer if len(layers) == 1 else two_layers
