"""The kinds of work that an engine is chosen for."""

from typing import NamedTuple

from neuralobj.kernel import Rule


class Work(NamedTuple):
    """A kind of work. Each is compiled separately."""

    rule: Rule | None = None  # or None, for outputs alone
    layers: int = 1
    lanes: int = 1  # nets at once

    @property
    def name(self) -> str:
        """What its files in numba's cache are called."""
        return f"{self.rule.__name__ if self.rule else 'outputs'}_x{self.lanes}"
