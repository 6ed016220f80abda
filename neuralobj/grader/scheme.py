"""Marks the Scheme assignment: plays sessions through the solution's net, and checks the output."""

import json
import threading
from contextlib import suppress
from functools import cache, partial
from typing import Any

from neuralobj.checker.result import Cause, Result
from neuralobj.checker.search import ALONE, IN_PAIRS, NO_SEARCH
from neuralobj.checker.verdict import Checker
from neuralobj.grader import choices
from neuralobj.grader.choices import Unmeasured
from neuralobj.grader.marks import Crashed, Fault, Part, Review, judged
from neuralobj.grader.solution import Solution
from neuralobj.programs.process import OverLimit
from neuralobj.scheme import Symbol
from neuralobj.scheme.printer import format_form
from neuralobj.session import parse_session, read_session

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
    other_data = judged(last, _judge, solution, last, strict, False)
    parts = [judged(name, _judge, solution, name, strict, not other_data) for name in examples]
    if other_data and not (shared := judged(last, _check_own_weights, solution)):
        other_data = shared
    return [*parts, other_data]


@cache
def _published(name: str) -> tuple[Any, Checker]:
    """A part's examples, and the checker that expects the published choices."""
    session = parse_session(OTHER_DATA, name) if name == "other-data" else read_session(name)
    return session.steps[0].data, Checker(session)


def _judge(solution: Solution, name: str, strict: bool, is_suspect: bool) -> list[str]:
    """By the published choices, or else by its own."""
    solution.require(FACTORY, "inputs outputs")
    data, checker = _published(name)
    printed = _play(_new_net(solution, *map(len, data[0])), data)
    decimals = DECIMALS_ALONE if is_suspect else FEWEST_DECIMALS
    check = cache(partial(_checked, checker, printed, decimals))
    if check(NO_SEARCH):
        return []
    if strict:
        raise _fault(check(IN_PAIRS))
    if is_suspect:
        _refuse_known_mistake(check(ALONE))
    try:
        own, checker, printed = _own_choices(solution, data, is_suspect)
    except (Fault, OverLimit) as fault:
        _refuse_known_mistake(result := check(ALONE))
        if not isinstance(fault, Unmeasured | Crashed | OverLimit):
            raise
        reason = f"Its choices could not be measured. {fault}"
        if result.verdict == "inconclusive" or result.causes:
            raise Review(reason) from None
        raise Fault(f"{_fault(result)} {reason}") from None
    if not own.mismatch and _checked(checker, printed, decimals, NO_SEARCH):
        return [f"It is the delta rule with {own}."]
    _refuse_known_mistake(check(ALONE))  # which may have changed the rate that was measured
    result = _checked(checker, printed, decimals, ALONE)
    kind = Review if result.verdict == "inconclusive" and not own.mismatch else Fault
    raise kind(own.mismatch or str(_fault(result)), _mistakes(result))


def _own_choices(
    solution: Solution, data: Any, is_suspect: bool
) -> tuple[choices.Choices, Checker, list[str]]:
    """Its choices, a checker that expects them, and what it prints for the data."""
    n_in, n_out = map(len, data[0])
    rate = choices.rate_of(_new_net(solution))
    net = _new_net(solution, n_in, n_out)  # measured and then played, as the next may differ
    start = choices.weights_of(net, n_in, n_out)
    printed = _play(net, data)
    floats = [(list(map(float, x)), list(map(float, c))) for x, c in data]
    own = choices.fit(start, rate, net, floats, is_suspect)
    epochs = choices.EPOCHS if own.mismatch else own.epochs
    text = f"""(define N ({FACTORY} {n_in} {n_out} #:learning-rate {own.rate} #:epochs {epochs}))
        (define data '{format_form(data)})
        (N 'set-weights '{format_form(list(map(tuple, own.start)))})
        (N 'test data) (N 'train data) (N 'test data)"""
    return own, Checker(parse_session(text, "its own choices"), own.tolerance), printed


def _new_net(solution: Solution, n_in: int = 2, n_out: int = 1) -> choices.Net:
    solution.start_part()
    solution.call(FACTORY, [n_in, n_out], {})
    return partial(_send, solution, 0)


def _send(solution: Solution, net: int, message: str, data: Any) -> str:
    value = solution.call(net, [Symbol(message), data], {})
    # At a REPL, a net that prints nothing still shows what it returns.
    return solution.printed or ("" if value is None else json.dumps(value))


def _check_own_weights(solution: Solution) -> None:
    """The assignment makes the weights a net's data members, so two nets do not share them."""
    x = [0.75, -0.25]
    with suppress(Unmeasured, Review):
        before, _ = choices.outputs_of(_new_net(solution), [x], 1)
        _new_net(solution)("train", [[tuple(x), (0.1,)]])
        after, _ = choices.outputs_of(partial(_send, solution, 1), [x], 1)
        if after != before:
            raise Fault("Making and training a second net changes the first. Are weights global?")


def _play(net: choices.Net, data: Any) -> list[str]:
    return [net(message, data) for message in ("test", "train", "test")]


def _checked(checker: Checker, printed: list[str], decimals: int, effort: int) -> Result:
    """Its 'train may print the errors that its 'test does not."""
    before, _, after = printed
    check = partial(checker.check, with_notes=False, fewest_decimals=decimals, effort=effort)
    with _one_at_a_time:
        result = check(f"{before}\n{after}")
        other = result if result or result.causes else check("\n".join(printed))
    return other if other or other.causes else result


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
