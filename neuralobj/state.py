"""What a net is made of: settings that never change, and a state that its messages replace."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from neuralobj.engine.job import Examples, Job, Vectors
from neuralobj.engine.kernel import Matrix

Settings = dict[str, Any]  # the factory's arguments, checked


class Net(Protocol):
    def __call__(self, message: str, data: Any = None) -> Any: ...


class State(NamedTuple):
    layers: list[Matrix]  # [W] or [V, W]
    random: int = 0  # the generator's state
    trained: bool = False


class Model(NamedTuple):
    """How one kind of net differs from the other."""

    factory: str
    settings: Settings
    bias: list[float]  # put before the inputs
    read: Callable[[Any], Examples]
    read_weights: Callable[[Any], list[Matrix]]
    outputs: Callable[[list[Matrix], Vectors], Matrix]
    training_job: Callable[[State, Examples], Job]
    train: Callable[[Job, int], Iterator[tuple[int, Job]]]


class Training(NamedTuple):
    """The latest run of 'train' messages on the same examples, which 'plot' plays again."""

    start: Job
    epochs: int
