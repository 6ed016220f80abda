"""Marks the seven functions in order, so that one mistake costs one part."""

from collections.abc import Callable
from functools import partial

from neuralobj.grader.lisp import net_build, steps, validators
from neuralobj.grader.lisp.asking import Ask
from neuralobj.grader.lisp.stand_ins import PARAMETERS
from neuralobj.grader.marks import Misshapen, Part, judged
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
    misshapen = False  # whether a function so far has other arguments or results than it should

    def judge(ask: Ask) -> list[str] | None:
        nonlocal misshapen
        try:
            solution.start_part()
            solution.require(ask.name, PARAMETERS[ask.name])
            return JUDGES[ask.name](ask)
        except Misshapen:
            misshapen = True
            raise

    for name in JUDGES:
        is_after_misshapen = misshapen
        failed = [part.name for part in parts if not part]
        part = judged(name, partial(judge, Ask(solution, name, failed, is_helped=True)))
        # A function may make up for an earlier one's slip, such as a result in another order.
        # Then it works with that one, and not with a correct one.
        if is_after_misshapen and part.status in ("fail", "crashed"):
            part = (
                judged(name, partial(judge, Ask(solution, name, failed, is_helped=False))) or part
            )
        parts.append(part)
    return parts
