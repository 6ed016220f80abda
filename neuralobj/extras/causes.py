"""Why a net misses its targets: facts about the examples, and about what the net makes of them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.errors import listed
from neuralobj.extras.answers import first_layer
from neuralobj.extras.separation import cancelling
from neuralobj.kernel import Vector
from neuralobj.net import Net
from neuralobj.options import inner_bias
from neuralobj.scheme.numbers import from_scheme

LEARNED = 0.05  # an output this near its target
NEAR = 0.05  # hidden outputs this near each other, or 0
PINNED = 0.01  # an output this near 0 or 1
MOST_OF_A_KIND = 2  # causes
MOST_COMPARED = 20  # of the worst examples, each with all the others
MOST_NAMED = 6  # examples in a sentence
WIDEST = 12  # numbers in a vector that is shown


class Cause(NamedTuple):
    id: str
    examples: list[int]  # from 1
    text: str


class Evidence:
    """What a net makes of each example. Here they count from 0."""

    def __init__(self, net: Net, examples: Examples) -> None:
        self.net, self.given = net, examples.inputs.given
        self.inputs = [i[len(net.bias) :] for i in examples.inputs.floats]
        self.targets = examples.targets.floats
        outputs = engine.outputs(net, examples.inputs)
        self.outputs = engine.as_floats(outputs)
        self.error = float(engine.average_error(examples.targets, outputs))
        self.hidden = engine.outputs(first_layer(net), examples.inputs) if net.weights[1:] else []
        misses = list(map(_distance, self.targets, self.outputs))
        self.worst_first = sorted(examples.rows, key=lambda n: -misses[n])
        self.missed = [n for n in self.worst_first if misses[n] > LEARNED]


def find_causes(seen: Evidence) -> list[Cause]:
    if not seen.missed:
        return []
    of_layers = [_silent_hidden, _same_hidden] if seen.hidden else [_not_separable]
    kinds = [_out_of_range, _conflicts, *of_layers, _pinned]
    return [cause for kind in kinds for cause in islice(kind(seen), MOST_OF_A_KIND)]


def _out_of_range(seen: Evidence) -> Iterator[Cause]:
    if found := [n for n, c in enumerate(seen.targets) if min(c) < 0 or max(c) > 1]:
        text = "A sigmoid stays between 0 and 1, so it cannot reach what is wanted for {}."
        yield _cause("out-of-range", found, text)


def _conflicts(seen: Evidence) -> Iterator[Cause]:
    alike = defaultdict(list)
    for n, i in enumerate(seen.given):
        alike[i].append(n)
    for i in dict.fromkeys(seen.given[n] for n in seen.missed):
        if len({tuple(seen.targets[n]) for n in alike[i]}) > 1:
            text = "The inputs of {} are the same, but not the targets. No net fits them exactly."
            yield _cause("conflict", alike[i], text)


def _not_separable(seen: Evidence) -> Iterator[Cause]:
    for j in range(len(seen.targets[0])):
        signs = {n: 1 if c[j] > 0.5 else -1 for n, c in enumerate(seen.targets) if c[j] != 0.5}
        if not any(sign * (seen.outputs[n][j] - 0.5) <= 0 for n, sign in signs.items()):
            continue  # the net itself separates them
        rows = list(signs)
        proof = cancelling([[signs[n] * from_scheme(x) for x in seen.given[n]] for n in rows])
        if multiples := {rows[place]: signs[rows[place]] * x for place, x in proof.items()}:
            which = f"For output {j + 1}: " if len(seen.targets[0]) > 1 else ""
            yield _cause("not-separable", list(multiples), which + _proof_text(seen, j, multiples))


def _proof_text(seen: Evidence, j: int, multiples: dict[int, Fraction]) -> str:
    first, *others = multiples
    wanted = [seen.targets[n][j] for n in multiples]
    if not others:
        return "Every input of {} is 0, so with no bias the output is 0.5 whatever the weights are."
    if len(others) == 1 and multiples[first] == multiples[others[0]]:
        want = f"both want {wanted[0]:g}" if len(set(wanted)) == 1 else f"they want {shown(wanted)}"
        reason = "so with no bias their outputs add up to 1"
        return f"The inputs of {{}} are opposite, {reason}, and {want}."
    claim = "With no bias, no weights put {} all on their targets' side of 0.5"
    if len(multiples) > MOST_NAMED:
        return f"{claim}: no plane through the origin parts them."
    least = min(map(abs, multiples.values()))
    sides: dict[bool, list[str]] = {True: [], False: []}
    sizes = {n: float(abs(multiple) / least) for n, multiple in multiples.items()}
    for n, size in sizes.items():
        sides[multiples[n] > 0].append(f"{size:.3g} * ".removeprefix("1 * ") + f"inputs {n + 1}")
    is_rounded = not all(math.isclose(size, float(f"{size:.3g}")) for size in sizes.values())
    equation = " = ".join(" + ".join(terms) or "0" for terms in sides.values())
    return f"{claim}, since {'roughly ' * is_rounded}{equation}, and the weighted sums follow suit."


def _silent_hidden(seen: Evidence) -> Iterator[Cause]:
    def is_silent(n: int) -> bool:
        return max(seen.hidden[n]) < NEAR and all(abs(o - 0.5) < NEAR for o in seen.outputs[n])

    if not inner_bias(seen.net) and (found := sorted(filter(is_silent, seen.missed))):
        text = "Every hidden unit is off for {}. With nothing to weigh, the output unit gives 0.5."
        yield _cause("silent-hidden", found, text)


def _same_hidden(seen: Evidence) -> Iterator[Cause]:
    named: set[int] = set()
    for n in seen.missed[:MOST_COMPARED]:
        rivals = [
            (_distance(h, seen.hidden[n]), other)
            for other, h in enumerate(seen.hidden)
            if _distance(seen.targets[n], seen.targets[other]) > 2 * LEARNED
            and _distance(seen.outputs[n], seen.outputs[other]) < 2 * LEARNED
            and seen.inputs[n] != seen.inputs[other]
        ]
        distance, other = min(rivals, default=(math.inf, n))
        if distance < NEAR and n not in named:
            named |= {n, other}
            code = shown([round(h, 1) for h in seen.hidden[n]])
            text = f"The targets of {{}} differ, but both give hidden outputs of about ({code})."
            text += " The output layer can hardly tell them apart."
            yield _cause("same-hidden", sorted([n, other]), text)


def _pinned(seen: Evidence) -> Iterator[Cause]:
    """An output near 0 or 1 can be at the wrong end, or at the right one and past its target."""
    wrong_end, too_far = set(), set()
    for n in seen.missed:
        for c, o in zip(seen.targets[n], seen.outputs[n]):
            if min(o, 1 - o) < PINNED and abs(c - o) > LEARNED and 0 <= c <= 1:
                if (c - 0.5) * (o - 0.5) > 0:
                    too_far.add(n)
                else:
                    wrong_end.add(n)
    slope = "The slope o (1 - o) is nearly 0 there, so it hardly moves."
    if wrong_end:
        text = f"An output is pinned at the wrong end for {{}}. {slope}"
        yield _cause("saturated", sorted(wrong_end), text)
    if too_far:
        text = f"An output has gone past its target for {{}}, and is pinned near 0 or 1. {slope}"
        yield _cause("overshot", sorted(too_far), text)


def _cause(id: str, rows: list[int], text: str) -> Cause:
    """`text` has a {} for the examples."""
    names = [str(n + 1) for n in rows]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    examples = f"example{'s' * (len(rows) > 1)} {listed(names)}"
    return Cause(id, [n + 1 for n in rows], text.format(examples))


def _distance(a: Vector, b: Vector) -> float:
    """The widest gap between their numbers. A NaN is far from everything."""
    gaps = [abs(x - y) for x, y in zip(a, b)]
    return math.inf if math.isnan(sum(gaps)) else max(gaps)


def shown(vector: Sequence[float], form: str = "g", most: int = WIDEST) -> str:
    texts = [format(x, form) for x in vector]
    return ", ".join(texts if len(texts) <= most else [*texts[: most - 1], "..."])
