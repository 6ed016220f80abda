"""Marks the seven functions in order, so that one mistake costs one part."""

from collections.abc import Callable

from neuralobj.grader.lisp import net_build, steps, validators
from neuralobj.grader.lisp.stand_ins import PARAMETERS, Ask
from neuralobj.grader.marks import Crashed, Misshapen, Part, judged
from neuralobj.grader.solution import Solution

JUDGES: dict[str, Callable[[Ask], list[str] | None]] = {
    "sigmoid": steps.judge_sigmoid,
    "net-error": steps.judge_net_error,
    "forward-propagate": steps.judge_forward_propagate,
    "back-propagate": steps.judge_back_propagate,
    "net-build": net_build.judge_net_build,
    "simple-generalization": validators.judge_simple_generalization,
    "k-fold-validation": validators.judge_k_fold_validation,
}


def mark_lisp_assignment(solution: Solution) -> list[Part]:
    parts: list[Part] = []
    for name in JUDGES:
        failed = [part.name for part in parts if not part]
        ask = Ask(solution, name, failed, is_helped=True)
        part = judged(name, _judge, ask)
        # Some functions work with their own neighbours and not with correct ones: they share
        # weights, or make up for a result in another order. Their results decide.
        if isinstance(part.fault, Crashed | Misshapen) and parts:
            part = judged(name, _judge, ask._replace(is_helped=False)) or part
        parts.append(part)
    return parts


def _judge(ask: Ask) -> list[str] | None:
    ask.solution.require(ask.name, PARAMETERS[ask.name])
    return JUDGES[ask.name](ask)
