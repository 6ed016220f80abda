"""One function of a solution, to be asked questions."""

from collections.abc import Callable
from typing import Any, NamedTuple

from neuralobj.grader.lisp.stand_ins import CORRECT, guarded
from neuralobj.grader.solution import Solution


class Ask(NamedTuple):
    solution: Solution
    name: str
    failed: list[str]  # the parts before it that did not pass
    is_helped: bool  # whether correct versions stand in for those, and its calls are watched

    def __call__(self, *arguments: Any, watch: dict[str, Callable[..., Any]] | None = None) -> Any:
        """Its result. The functions in `watch` answer its calls to those names."""
        stand_ins = {name: CORRECT[name] for name in self.failed if name in CORRECT}
        if "sigmoid" in stand_ins and self.name not in CORRECT:
            # Answering for each unit would use up the part's time, so answer for whole passes.
            stand_ins["forward-propagate"] = CORRECT["forward-propagate"]
        stand_ins.update({name: guarded(name, f) for name, f in (watch or {}).items()})
        return self.solution.call(
            self.name, *arguments, stand_ins=stand_ins if self.is_helped else {}
        )

    @property
    def printed(self) -> str:
        return self.solution.printed
