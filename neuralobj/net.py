"""A net's data members, as one value that is replaced and never changed."""

from typing import Any, NamedTuple

from neuralobj.kernel import Matrix, Rule

Settings = dict[str, Any]  # a factory's arguments by name, checked


class Net(NamedTuple):
    factory: str  # the name of the function that made it
    settings: Settings
    rule: Rule  # how it learns from one example
    weights: list[Matrix]  # [W], or [V, W]
    exact: bool = False  # whether integers and ratios stay exact, or all become floats
    bias: tuple[float, ...] = ()  # a constant input, put before each example's own
    random: int = 0  # the generator's state, which goes on from one 'train' to the next
    trained: bool = False  # whether 'test' says "after"
    epochs_done: int = 0  # since it was made or loaded
    memory: tuple[Matrix, ...] = ()  # further layers for the rule; only options.py has any

    @property
    def rate(self) -> float:
        return float(self.settings["learning_rate"])

    @property
    def shuffled(self) -> bool:
        """Whether each epoch takes the examples in a new order. Only two-layer nets can."""
        return bool(self.settings.get("shuffle"))

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """The rows and columns of each matrix of weights."""
        return [(len(w), len(w[0])) for w in self.weights]
