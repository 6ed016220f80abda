"""A rule, or a forward pass, as straight-line Python for one shape of net.

The result does the recorded operations in their order, with no loops or lists inside an example,
and each weight in a variable of its own.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from neuralobj.engine.recording import Recorded, operations
from neuralobj.generator import Generator
from neuralobj.kernel import Example, Matrix, Rule, Vector, Weights, turns
from neuralobj.net import Net, Shapes, shapes_of
from neuralobj.scheme.numbers import exp

KEPT = 16  # unrolled functions
MOST_BRACKETS = 80  # in one expression; Python's parser takes them only 200 deep

FORMS = {
    "negate": "-{}",
    "round": "round({}, int({}))",
    "exp": "exp({0}) if {0} < 709.0 else careful_exp({0})",  # math.exp raises a little past 709
}
# Python numbers variables as it meets them, and is quicker with the first 256. So the weights,
# which are used least, are met last.
SOURCE = """
def run(weights, examples, rate, exp):
    if False:
        {example} = {named} = None
    {weights} = weights
    for {example} in examples:
        {body}
    yield {last}
"""


def train(
    rule: Rule,
    weights: Weights,
    examples: Sequence[Example],
    rate: float,
    epochs: int,
    random: Generator | None = None,
) -> Weights:
    """As kernel.train."""
    i, c = examples[0]
    run = _unrolled_rule(rule, shapes_of(weights), len(i), len(c), rate == 1)
    new: Weights = next(run(weights, turns(examples, epochs, random), rate, math.exp))
    return new


def outputs(net: Net, shapes: Shapes, inputs: Iterable[Vector]) -> Matrix:
    """The forward pass of a net of these shapes, for each of the inputs."""
    return list(_unrolled_forward(net.forward, shapes)(net.weights, inputs, None, math.exp))[:-1]


def _variables(name: str, *sizes: int) -> Any:
    """Lists within lists, of these lengths."""
    if not sizes:
        return Recorded(name)
    return [_variables(f"{name}_{n}", *sizes[1:]) for n in range(sizes[0])]


@lru_cache(KEPT)
def _unrolled_rule(rule: Rule, shapes: Shapes, n_in: int, n_out: int, rate_is_1: bool) -> Any:
    old = [_variables(f"w{n}", *shape) for n, shape in enumerate(shapes)]
    i, c = _variables("i", n_in), _variables("c", n_out)
    new = rule(old, i, c, 1.0 if rate_is_1 else _variables("rate"))
    body = _statements(zip(chain(*chain(*old)), chain(*chain(*new))))
    return _defined(weights=old, example=[i, c], body=body, last=old)


@lru_cache(KEPT)
def _unrolled_forward(forward: Callable[..., Vector], shapes: Shapes) -> Any:
    weights = [_variables(f"w{n}", *shape) for n, shape in enumerate(shapes)]
    i, o = _variables("i", shapes[0][1]), _variables("o", shapes[-1][0])
    body = [*_statements(zip(o, forward(weights, i))), f"yield {_listed(o)}"]
    return _defined(weights=weights, example=i, body=body, last=[])


def _defined(body: list[str], **lists: Any) -> Any:
    texts = {name: _listed(variables) for name, variables in lists.items()}
    texts["named"] = " = ".join(line.split()[0] for line in body if line[0] == "t") or "_"
    names: dict[str, Any] = {"careful_exp": exp, "inf": math.inf, "nan": math.nan}
    exec(SOURCE.format(body="\n        ".join(body or ["pass"]), **texts), names)
    return names["run"]


def _listed(variables: Any) -> str:
    """The source of a list of variables, nested as they are."""
    if isinstance(variables, Recorded):
        return variables.operation
    return f"[{', '.join(map(_listed, variables))}]"


def _statements(assignments: Iterable[tuple[Recorded, Any]]) -> list[str]:
    """Lines that give each variable its new value, as if all at once."""
    results = {old: new for old, new in assignments if new is not old}
    steps = operations(results.values())
    uses = Counter(chain(results.values(), *(step.operands for step in steps)))
    uses.update(step.operands[0] for step in steps if step.operation == "exp")  # see FORMS
    texts: dict[Recorded, str] = {}
    reads = {old: {old} for old in results}  # the changing variables in each number's text
    lines: list[str] = []

    def text_of(number: Any) -> str:
        if not isinstance(number, Recorded):
            return repr(float(number))
        return texts.get(number, number.operation)

    def named(text: str) -> str:
        lines.append(f"t{len(lines)} = {text}")
        return f"t{len(lines) - 1}"

    # A result that is used once is written where it is used, and any other gets a name.
    for step in steps:
        form = FORMS.get(step.operation, f"{{}} {step.operation} {{}}")
        text = form.format(*map(text_of, step.operands))
        if uses[step] > 1 or text.count("(") >= MOST_BRACKETS:
            texts[step] = named(text)
        else:
            texts[step] = f"({text})"
            reads[step] = {old for x in step.operands for old in reads.get(x, ())}
    last = []
    for old, new in results.items():
        needs_others = reads.get(new, set()) - {old}  # so it is worked out before any has changed
        last.append(f"{old.operation} = {named(text_of(new)) if needs_others else text_of(new)}")
    return lines + last
