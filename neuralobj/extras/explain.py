"""The 'explain' message: what state a net is in, why, and what has been seen to help."""

import math
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from neuralobj.data.examples import read_examples
from neuralobj.data.tabular import lined_up
from neuralobj.errors import counted
from neuralobj.extras.advice import AS_BEFORE, LOWER_RATE, Advice, Outcome, run_trials
from neuralobj.extras.causes import LEARNED, Cause, Evidence, find_causes, shown
from neuralobj.kernel import Vector
from neuralobj.net import Net

PROGRESS = 0.9  # a trial helps if no more than this share of the error is left
WORST_SHOWN, MOST_SHOWN = 4, 8  # examples: the worst, and with those that the causes name
ADVICE_SHOWN = 3
WIDTH = 100
MOST_BESIDE = 4  # inputs, targets or outputs in a row of the table


@dataclass(frozen=True, repr=False)
class Explanation:
    state: str  # learned, learning, unstable or stuck
    causes: list[Cause]
    advice: list[Advice]  # the best first
    text: str

    def __repr__(self) -> str:
        return self.text


def explain(net: Net, data: Any) -> Explanation:
    examples = read_examples(data, net.settings["n_in"], net.settings["n_out"], net.bias)
    if isinstance(data, Iterator):  # it is spent, and each trial needs it
        data = list(zip(examples.inputs.given, examples.targets.given))
    seen = Evidence(net, examples)
    causes = find_causes(seen)
    outcomes, no_room = run_trials(net, data, examples) if seen.missed else ([], 0)
    to_beat = PROGRESS * seen.error if math.isfinite(seen.error) else sys.float_info.max
    helped = [outcome for outcome in outcomes if outcome.advice.error <= to_beat]
    helped.sort(key=lambda outcome: outcome.advice.error)
    state, reason = _state(seen, outcomes, helped)

    missed = f"{len(seen.missed)} of {counted(len(seen.inputs), 'example')}"
    lines = [f"Error {seen.error:.3g}, with {missed} off by more than {LEARNED}.", ""]
    lines += [*_table(seen, causes), "", *_wrapped(f"State: {state}. {reason}")]
    for cause in causes:
        lines += _wrapped(f"Cause [{cause.id}]: {cause.text}")
    if seen.missed:
        lines += ["", *_advice(helped), *_wrapped(_extent(outcomes, no_room))]
    return Explanation(state, causes, [outcome.advice for outcome in helped], "\n".join(lines))


def _state(seen: Evidence, outcomes: list[Outcome], helped: list[Outcome]) -> tuple[str, str]:
    if not seen.missed:
        return "learned", f"Every output is within {LEARNED} of its target."
    as_before = next((outcome for outcome in outcomes if outcome.idea == AS_BEFORE), None)
    if as_before is None:
        return "stuck", "It refuses to train on these examples."
    epochs = f"{as_before.epochs:,} more epoch{'s' * (as_before.epochs > 1)}"
    limit = ", which is all that the budget allows" * as_before.was_cut
    fact = f"After {epochs}{limit}, a copy has an error of {as_before.advice.error:.3g}."
    if as_before in helped:
        return "learning", fact
    if lower := [outcome for outcome in helped if outcome.idea == LOWER_RATE]:
        return "unstable", f"{fact} At a lower rate, it gets to {lower[0].advice.error:.3g}."
    return "stuck", fact


def _table(seen: Evidence, causes: list[Cause]) -> list[str]:
    named = [n - 1 for cause in causes for n in cause.examples[:WORST_SHOWN]]
    rows = list(dict.fromkeys([*named, *seen.worst_first[:WORST_SHOWN]]))[:MOST_SHOWN]
    rows.sort()
    columns = {
        "example": [str(n + 1) for n in rows],
        "inputs": [shown(seen.inputs[n], ".4g", MOST_BESIDE) for n in rows],
        "targets": [shown(seen.targets[n], ".4g", MOST_BESIDE) for n in rows],
        "outputs": [shown(seen.outputs[n], ".3f", MOST_BESIDE) for n in rows],
    }
    if len(seen.targets[0]) > MOST_BESIDE:
        del columns["targets"], columns["outputs"]
        columns["worst output"] = [_worst_output(seen.targets[n], seen.outputs[n]) for n in rows]
    if seen.hidden:
        columns["hidden outputs"] = [shown(seen.hidden[n], ".2f").replace(",", "") for n in rows]
    lines, others = lined_up([list(columns), *zip(*columns.values())]), len(seen.inputs) - len(rows)
    return [*lines, f"and {others} more"] if others else lines


def _worst_output(c: Vector, o: Vector) -> str:
    j = max(range(len(c)), key=lambda j: abs(c[j] - o[j]))
    return f"number {j + 1} is {o[j]:.3f}, not {c[j]:.4g}"


def _advice(helped: list[Outcome]) -> Iterator[str]:
    if not helped:
        yield "Nothing that was tried took a tenth off the error."
        return
    yield "These helped a copy. Paste one, where N is the net and data its examples:"
    ideas: dict[str, Outcome] = {}
    for outcome in helped:
        if len(ideas) < ADVICE_SHOWN or outcome.idea == AS_BEFORE:
            ideas.setdefault(outcome.idea, outcome)
    for idea, outcome in ideas.items():
        left = f"{outcome.missed} still off" if outcome.missed else "learned"
        yield f"# {idea}: error {outcome.advice.error:.3g}, {left}"
        yield outcome.advice.code


def _extent(outcomes: list[Outcome], no_room: int) -> str:
    """How far the trials went."""
    lengths = sorted({outcome.epochs for outcome in outcomes} or {0})
    span = " to ".join(f"{epochs:,}" for epochs in dict.fromkeys([lengths[0], lengths[-1]]))
    text = f"({counted(len(outcomes), 'trial')}, of {span} epochs."
    if cut := sum(outcome.was_cut for outcome in outcomes):
        text += f" The budget cut {cut} short."
    if no_room:
        text += f" It had no room for {no_room} more."
    return f"{text})"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, subsequent_indent="  ")
