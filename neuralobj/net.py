"""A net's data members, as one value that is replaced and never changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from neuralobj import kernel
from neuralobj.kernel import Example, Matrix, Rule, Vector, Weights

if TYPE_CHECKING:
    from neuralobj.data import Examples

Settings = dict[str, Any]  # a factory's arguments by name, checked
Shapes = tuple[tuple[int, int], ...]  # the rows and columns of some matrices


def shapes_of(matrices: Weights) -> Shapes:
    return tuple([(len(w), len(w[0])) for w in matrices])


class Net(NamedTuple):
    factory: str  # the name of the function that made it
    settings: Settings
    rule: Rule  # how it learns from one example
    weights: Weights
    exact: bool = False  # whether integers and ratios stay exact, or all become floats
    bias: tuple[float, ...] = ()  # a constant input, put before each example's own
    random: int = 0  # the generator's state, which goes on from one 'train' to the next
    trained: bool = False  # whether 'test' says "after"

    # The rest go beyond the assignments.
    forward: Callable[[Weights, Vector], Vector] = kernel.forward  # see options.py
    changes: tuple[Matrix, ...] = ()  # each weight's last, for momentum or weight decay
    epochs_done: int = 0  # since it was made or loaded
    history: History | None = None

    @property
    def rate(self) -> float:
        return float(self.settings["learning_rate"])

    @property
    def shuffled(self) -> bool:
        """Whether each epoch takes the examples in a new order. Only two-layer nets can."""
        return bool(self.settings.get("shuffle"))

    @property
    def shapes(self) -> Shapes:
        return shapes_of(self.weights)

    @property
    def matrices(self) -> Weights:
        """What its rule takes and gives: the weights, and then any last changes."""
        return [*self.weights, *self.changes]

    def trained_on(
        self, examples: Sequence[Example], epochs: int, train: Callable[..., Weights] = kernel.train
    ) -> Net:
        """The net after these epochs. Each example's inputs start with the bias, if it has one."""
        random = [self.random]  # a copy, which the shuffles move on
        shuffler = random if self.shuffled else None
        matrices = train(self.rule, self.matrices, examples, self.rate, epochs, shuffler)
        return self.after(epochs, matrices, random[0])

    def after(self, epochs: int, matrices: Weights, random: int) -> Net:
        """The net once that many more epochs have led to these matrices and this generator."""
        depth = len(self.weights)
        return self._replace(
            weights=matrices[:depth],
            changes=tuple(matrices[depth:]),
            random=random,
            trained=True,
            epochs_done=self.epochs_done + epochs,
        )

    def with_settings(self, **settings: Any) -> Net:
        return self._replace(settings=self.settings | settings)


class History(NamedTuple):
    """The latest run of 'train' messages on one set of examples, from its end backwards.

    Training is repeatable, so a learning curve is had by playing it again, and no error is kept.
    """

    start: Net
    examples: Examples
    rate: float
    since: int  # the epochs_done from which that rate held
    earlier: History | None


def history_for(net: Net, examples: Examples, rate: float) -> History:
    """The net's history, once it trains on these examples at this rate."""
    past = net.history
    if past is None or past.examples != examples:
        return History(net._replace(history=None), examples, rate, net.epochs_done, None)
    if past.rate == rate:
        return past
    return History(past.start, past.examples, rate, net.epochs_done, past)
