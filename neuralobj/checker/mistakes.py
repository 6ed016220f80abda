"""The catalogue of mistakes. To add one, give it a row here, and say what it does to a Port."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from neuralobj.checker import variations as vary
from neuralobj.checker.port import Port

SINGLE, TWO, BOTH = (1,), (2,), (1, 2)  # the layers of the nets that a mistake can happen in


class Mistake(NamedTuple):
    """One form of a mistake. If its description has a {}, `change` takes a value to be found."""

    id: str
    nets: tuple[int, ...]
    description: str
    change: Callable[..., Port]
    value: float | None = None

    @property
    def needs_value(self) -> bool:
        return "{}" in self.description and self.value is None

    def apply(self, port: Port) -> Port:
        return self.change(port) if self.value is None else self.change(port, self.value)


FIXES = {
    "batch": "change the weights after each example",
    "reversed-order": "take them first to last",
    "skipped-example": "learn from every example in every epoch",
    "epochs": "make one pass over the examples for each epoch; this session has {epochs}",
    "learning-rate": "add {learning_rate} * (delta * x) to each weight, with no other factor",
    "no-rate": "multiply the updates of both V and W by the rate",
    "momentum": "leave the momentum term out",
    "initial-weights": "start {starting_weights}",
    "no-derivative": "multiply each unit's error by o * (1 - o), where o is its output",
    "sigmoid-twice": "use o * (1 - o), since o has been through the sigmoid already",
    "recomputed-output": (
        "compute the outputs and deltas once for each example, then change all the weights"
    ),
    "halved-error": "leave out the factor 1/2",
    "averaged-error": "sum over the outputs, and divide by the number of examples only",
    "bias": "remove it; the single-layer net has no bias",
    "shared-rows": "make a new list for each output's row of weights",
    "w-before-hdelta": "compute hdelta before W changes",
    "raw-error": "send odelta back, which has the factor o * (1 - o)",
    "last-output-only": "add up the terms of all the outputs",
    "untransposed": "weigh the output deltas by column k of W for hidden unit k",
    "bias-value": "make the first input 0.5",
    "bias-last": "put the bias before the inputs",
    "output-bias": "remove it; only the inputs have a bias",
    "frozen-bias": "update V's first column like the others",
    "wrong-sign": "use c - o, and add the update",
    "replaced-weights": "add the update to the weight, with += and not =",
    "no-input-factor": "multiply each weight's update by that weight's input",
    "approximate": "keep every digit, and compute the sigmoid with exp",
}


def _steps(**steps: Any) -> Callable[[Port], Port]:
    return lambda port: port._replace(**steps)


def _by_layer(id: str, description: str, change: Callable[..., Port]) -> Iterator[Mistake]:
    yield Mistake(id, BOTH, description, partial(change, layers="all"))
    for layer in ("output", "hidden"):
        yield Mistake(
            id, TWO, f"{description}, in the {layer} layer", partial(change, layers=layer)
        )


EPOCHS = Mistake("epochs", BOTH, "trains for {} epochs", lambda port, n: port._replace(epochs=n))
RATE = Mistake(
    "learning-rate",
    BOTH,
    "uses a learning rate of {}, or scales the gradient to the same effect",
    lambda port, rate: port._replace(rate=lambda _: rate),
)
START = Mistake("initial-weights", BOTH, "starts every weight at {}", vary.constant_start)
MOMENTUM = Mistake("momentum", BOTH, "adds {} of each weight's last change", vary.momentum)
GRADIENT_MOMENTUM = Mistake(
    "momentum", BOTH, "adds {} of the last delta * x", vary.gradient_momentum
)
# This one cannot be replayed. It is named when everything is slightly off, from the start.
ROUGH = Mistake(
    "approximate",
    BOTH,
    "computes the sigmoid only roughly: its outputs are within {}, but off even before training",
    lambda port, _: port,
)


def in_learning(examples: int) -> list[Mistake]:
    """Those that need no value found, for a session that trains on this many examples."""
    # fmt: off
    return [
        Mistake("batch", BOTH, "sums the updates over an epoch, and applies them once", vary.batch),
        Mistake("batch", BOTH, "averages the updates over an epoch, and applies them once",
                partial(vary.batch, mean_of=examples)),
        Mistake("reversed-order", BOTH, "takes the examples last to first",
                _steps(order=lambda rows, _: rows[::-1])),
        Mistake("skipped-example", BOTH, "leaves out the last example",
                _steps(order=lambda rows, _: rows[:-1])),
        Mistake("skipped-example", BOTH, "leaves out the first example",
                _steps(order=lambda rows, _: rows[1:])),
        Mistake("skipped-example", BOTH, "takes only as many examples as there are inputs",
                _steps(order=lambda rows, n_in: rows[:n_in])),
        *_by_layer("no-derivative", "leaves out the derivative o * (1 - o)",
                   partial(vary.other_slope, slope=lambda _: 1.0)),
        *_by_layer("sigmoid-twice", "uses s(o) * (1 - s(o)) as the derivative",
                   partial(vary.other_slope, slope=vary.slope_at_sigmoid)),
        *_by_layer("wrong-sign", "moves the weights the wrong way", vary.wrong_sign),
        *_by_layer("replaced-weights", "replaces each weight by its update", vary.replaced_weights),
        *_by_layer("no-input-factor", "leaves the input out of the update", vary.no_input_factor),
        *(Mistake("bias", SINGLE, f"adds a bias input of {x}",
                  partial(vary.added_bias, bias=float(x), weight=None)) for x in (1, 0.5, -1)),
        *(Mistake("bias", SINGLE, f"adds a bias input of {x} whose weight starts at 0",
                  partial(vary.added_bias, bias=float(x), weight=0.0)) for x in (1, 0.5)),
        *(Mistake("shared-rows", SINGLE, "has one row of weights for all its outputs",
                  partial(vary.shared_rows, in_turn=in_turn)) for in_turn in (False, True)),
        *(Mistake("no-rate", TWO, f"leaves the rate out, in the {layer} layer",
                  partial(vary.no_rate, layers=layer)) for layer in ("output", "hidden")),
        Mistake("w-before-hdelta", TWO, "computes hdelta from the new W",
                _steps(changes_w_first=True)),
        Mistake("raw-error", TWO, "sends c - o back in place of odelta",
                _steps(sent_back=lambda c, o, _: [cj - oj for cj, oj in zip(c, o)])),
        Mistake("raw-error", TWO, "sends o back in place of odelta",
                _steps(sent_back=lambda c, o, _: o)),
        Mistake("last-output-only", TWO, "keeps only the last output's term in hdelta",
                _steps(back_weights=vary.last_row_only)),
        *(Mistake("untransposed", TWO, "uses a row of W for a column",
                  _steps(back_weights=w))
          for w in (vary.rows_for_columns, vary.flat_rows_for_columns)),
        *(Mistake("bias-value", TWO, f"uses a bias input of {x}",
                  partial(vary.other_bias, bias=float(x))) for x in (1, 0, -1)),
        Mistake("bias-last", TWO, "puts the bias after the inputs", vary.bias_last),
        *(Mistake("output-bias", TWO, f"has a bias of {x} on h too, with weights from 0",
                  partial(vary.output_bias, bias=float(x))) for x in (1, 0.5, -1)),
        Mistake("frozen-bias", TWO, "never changes the bias weights", vary.frozen_bias),
        Mistake("recomputed-output", BOTH, "recomputes the output after each single weight changes",
                _steps(recomputes="all")),
        Mistake("recomputed-output", TWO,
                "recomputes the output after each single weight of W changes",
                _steps(recomputes="output")),
    ]
    # fmt: on


def approximations() -> Iterator[Mistake]:
    for decimals in range(2, 7):
        for what, change in (("outputs", vary.rounded_outputs), ("weights", vary.rounded_weights)):
            description = f"rounds its {what} to {decimals} decimals as it trains"
            yield Mistake("approximate", BOTH, description, partial(change, decimals=decimals))
    for entries in (4, 8, 10, 16, 20, 32, 64, 100, 128, 256, 1000):
        for offset in (0.0, 0.5):
            description = f"takes the sigmoid from a table with steps of 1/{entries}"
            table = partial(vary.sigmoid_table, entries_a_unit=entries, offset=offset)
            yield Mistake("approximate", BOTH, description, table)


class ErrorFormula(NamedTuple):
    """What a port prints as its error. These mistakes change nothing else."""

    is_halved: bool = False
    divisor: str = "examples"  # or "examples and outputs", or "nothing"

    def factor(self, examples: int, outputs: int) -> float:
        """As a multiple of the average sum squared error."""
        factor = {"examples": 1, "examples and outputs": 1 / outputs, "nothing": examples}
        return factor[self.divisor] / (2 if self.is_halved else 1)

    def mistakes(self, may_halve: bool) -> list[Mistake]:
        descriptions = {}
        if self.is_halved and not may_halve:
            descriptions["halved-error"] = "prints half the sum of squares"
        if self.divisor == "nothing":
            descriptions["averaged-error"] = "does not divide the error by the number of examples"
        elif self.divisor != "examples":
            descriptions["averaged-error"] = "divides the error by the number of outputs too"
        return [
            Mistake(id, BOTH, description, _steps()) for id, description in descriptions.items()
        ]


ERROR_FORMULAS = [
    ErrorFormula(is_halved, divisor)
    for divisor in ("examples", "examples and outputs", "nothing")
    for is_halved in (False, True)
]
