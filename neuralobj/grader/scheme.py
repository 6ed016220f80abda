"""Marks the Scheme assignment: plays sessions through the solution's net, and checks the output."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from neuralobj.checker.result import Cause, Result
from neuralobj.checker.verdict import Checker
from neuralobj.grader import choices
from neuralobj.grader.choices import Unmeasured
from neuralobj.grader.marks import Crashed, Fault, Part, Review, judged
from neuralobj.grader.solution import Solution
from neuralobj.programs.process import OverLimit
from neuralobj.scheme.printer import format_form
from neuralobj.scheme.reader import Symbol
from neuralobj.session import Session, parse_session, read_session

FACTORY = "create-neural-net"
PARTS = ("example-1", "example-2", "other-data")
OPEN = {"initial-weights", "learning-rate", "epochs"}  # the checker's names for the open choices
FEWEST_DECIMALS = 3  # its printing is free, and other-data shows mistakes in so few
DECIMALS_ALONE = 6  # for an example to pass where other-data does not

# The examples' inputs are whole, and mostly 0 or opposite, which hides several mistakes. The fifth
# row saturates the net, and its first output is just coming free at epoch 1000. It then falls by
# 0.003 an epoch, so a slightly wrong rate or count of epochs shows in three decimals. It is
# not the last, since leaving that out would then look like training for fewer epochs.
OTHER_DATA = """
(define N (create-neural-net 4 2))
(define data
  '((#(0.5 -1.25 0.25 0.0) #(0.9 0.1))
    (#(-0.75 0.5 1.5 0.0) #(0.1 0.8))
    (#(1.25 0.75 -0.5 0.0) #(0.2 0.3))
    (#(-1.5 -0.25 0.75 0.0) #(0.7 0.9))
    (#(0.0 0.0 0.0 8.0) #(0.905 0.97))
    (#(0.25 1.0 -1.75 0.0) #(0.4 0.1))))
(N 'test data) (N 'train data) (N 'test data)
"""

_one_at_a_time = threading.Lock()  # since all the solutions share each checker's replays


def mark_scheme_assignment(solution: Solution, strict: bool) -> list[Part]:
    """The examples hide mistakes easily, so they are judged more closely if other-data fails."""
    *examples, last = PARTS
    other_data = judged(last, partial(_judge, solution, last, strict, False))
    parts = [
        judged(name, partial(_judge, solution, name, strict, not other_data)) for name in examples
    ]
    if other_data and not (shared := judged(last, partial(_check_own_weights, solution))):
        other_data = shared
    return [*parts, other_data]


def check_shared(session: str, text: str, **options: Any) -> Result:
    with _one_at_a_time:
        return _checker(session).check(text, with_notes=False, **options)


@cache
def session_named(name: str) -> Session:
    return parse_session(OTHER_DATA, name) if name == "other-data" else read_session(name)


@cache
def _checker(name: str) -> Checker:
    return Checker(session_named(name))


def _judge(solution: Solution, name: str, strict: bool, is_suspect: bool) -> list[str]:
    """By the published choices, or else by its own."""
    solution.start_part()
    solution.require(FACTORY, "inputs outputs")
    session, decimals = session_named(name), DECIMALS_ALONE if is_suspect else FEWEST_DECIMALS
    printed = _play(_new_net(solution, *_sizes(session)), session)
    check = partial(_checked, partial(check_shared, name), printed, fewest_decimals=decimals)
    if check(effort=0):
        return []
    if strict:
        raise _fault(check())
    if is_suspect:
        _refuse_known_mistake(check(effort=1))
    try:
        own, check_own = _own_choices(solution, session, is_suspect)
    except (Fault, OverLimit) as fault:
        _refuse_known_mistake(result := check(effort=1))
        if not isinstance(fault, Unmeasured | Crashed | OverLimit):
            raise
        reason = f"Its choices could not be measured. {fault}"
        if result.verdict == "inconclusive" or result.causes:
            raise Review(reason) from None
        raise Fault(f"{_fault(result)} {reason}") from None
    if not own.mismatch and check_own(fewest_decimals=decimals, effort=0):
        return [f"It is the delta rule with {own}."]
    _refuse_known_mistake(check(effort=1))  # which may have changed the rate that was measured
    result = check_own(fewest_decimals=decimals, effort=1)
    kind = Review if result.verdict == "inconclusive" and not own.mismatch else Fault
    raise kind(own.mismatch or str(_fault(result)), _mistakes(result))


def _own_choices(
    solution: Solution, session: Session, is_suspect: bool
) -> tuple[choices.Choices, Callable[..., Result]]:
    """Its choices, and a check by them of what it prints in the session."""
    (n_in, n_out), data = _sizes(session), session.steps[0].data
    rate = choices.rate_of(_new_net(solution, 2, 1))
    net = _new_net(solution, n_in, n_out)  # measured and then played, as the next may differ
    start = choices.weights_of(net, n_in, n_out)
    printed = _play(net, session)
    floats = [(list(map(float, x)), list(map(float, c))) for x, c in data]
    own = choices.fit(start, rate, net, floats, is_suspect)
    epochs = choices.EPOCHS if own.mismatch else own.epochs
    text = f"""(define N ({FACTORY} {n_in} {n_out} #:learning-rate {own.rate} #:epochs {epochs}))
        (define data '{format_form(data)})
        (N 'set-weights '{format_form(list(map(tuple, own.start)))})
        (N 'test data) (N 'train data) (N 'test data)"""
    checker = Checker(parse_session(text, session.name), own.tolerance)
    return own, partial(_checked, partial(checker.check, with_notes=False), printed)


def _sizes(session: Session) -> tuple[int, int]:
    settings = session.nets[0].net.settings
    return settings["n_in"], settings["n_out"]


def _new_net(solution: Solution, n_in: int, n_out: int) -> choices.Net:
    solution.start_part()
    solution.call(FACTORY, n_in, n_out)
    return partial(_send, solution, 0)


def _send(solution: Solution, net: int, message: str, data: Any) -> str:
    value = solution.call(net, Symbol(message), data)
    # At a REPL, a net that prints nothing still shows what it returns.
    return solution.printed or ("" if value is None else json.dumps(value))


def _check_own_weights(solution: Solution) -> None:
    """The assignment makes the weights a net's data members, so two nets do not share them."""
    x = [0.75, -0.25]
    with suppress(Unmeasured, Review):
        (before,), _ = choices.outputs_of(_new_net(solution, 2, 1), [x], 1)
        _new_net(solution, 2, 1)("train", [[tuple(x), (0.1,)]])
        (after,), _ = choices.outputs_of(partial(_send, solution, 1), [x], 1)
        if after != before:
            raise Fault("Making and training a second net changes the first. Are weights global?")


def _play(net: choices.Net, session: Session) -> list[str]:
    return [net(step.message, step.data) for step in session.steps]


def _checked(check: Callable[..., Result], printed: list[str], **options: int) -> Result:
    """Its 'train may print the errors that its 'test does not."""
    before, _, after = printed
    result = check(f"{before}\n{after}", **options)
    if result or result.causes:
        return result
    with_training = check("\n".join(printed), **options)
    return with_training if with_training or with_training.causes else result


def _mistakes(result: Result) -> list[Cause]:
    return [cause for cause in result.causes if not OPEN.issuperset(cause.ids)]


def _refuse_known_mistake(result: Result) -> None:
    if result.causes and result.causes == _mistakes(result):
        raise _fault(result)


def _fault(result: Result) -> Fault:
    reason = result.reason
    if first := result.first_difference:
        reason += f" The first ({result.place}) should be {first.expected}, and is {first.found}."
    return Fault(reason, result.causes)
