"""Marks a port through the protocol of `--run`, on cases from the smallest up.

A part is judged against the reference, or from the port's own earlier answers if those are wrong.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from neuralobj import kernel
from neuralobj.checker.asking import Program
from neuralobj.grader.marks import Fault, Missing, Part, crash, judged
from neuralobj.grader.values import TOLERANCE, is_near, shown, small_matrix, small_targets
from neuralobj.kernel import Matrix, Vector
from neuralobj.programs import process, protocol
from neuralobj.programs.protocol import Example, Request, flat
from neuralobj.single_layer import delta_rule
from neuralobj.two_layer import BIAS, backpropagation

SIZES: dict[str, list[tuple[int, ...]]] = {
    "single": [(1, 1), (2, 1), (2, 2), (3, 2), (2, 3)],
    "two": [(1, 1, 1), (2, 2, 2), (2, 4, 3), (3, 2, 4)],
}
RATE = 0.75
PROBE = 0.0625  # a weight so small that the sigmoid is straight, and passes a hidden output on
PROBED = 0.02  # the share by which an update may be off, if worked out from probed hidden outputs

NOT_GRADED = "Random weights and shuffling are not graded; `neuralobj test --run` tests them."
KEPT = "Asked twice, it gives two answers: it is random, or keeps something from earlier commands."


class Mismatch(Fault):
    def __init__(self, reason: str, script: list[Request]) -> None:
        super().__init__(reason)
        self.script = script


class Case(NamedTuple):
    sizes: tuple[int, ...]
    weights: list[Matrix]
    examples: list[Example]

    @property
    def bias(self) -> Vector:
        return [BIAS] if len(self.weights) == 2 else []

    def start(self, epochs: int = 1) -> list[Request]:
        return [protocol.new_net(self.sizes, RATE, epochs), protocol.set_weights(self.weights)]

    def outputs(self) -> Vector:
        return [o for x, _ in self.examples for o in kernel.forward(self.weights, self.bias + x)]

    def trained(self, epochs: int) -> list[Matrix]:
        rule = backpropagation if self.bias else delta_rule
        examples = [(self.bias + x, c) for x, c in self.examples]
        return kernel.train(rule, self.weights, examples, RATE, epochs)


class PortJudge:
    def __init__(self, program: Program, net: str) -> None:
        self.program, self.net = program, net
        self.failed: set[str] = set()

    def mark(self) -> list[Part]:
        judges: dict[str, Callable[[], None]] = {"forward": self.forward, "error": self.error}
        if self.net == "single":
            judges = {"start": self.start, **judges, "update": partial(self.update, 0)}
        else:
            judges |= {"w-update": partial(self.update, 1), "v-update": partial(self.update, 0)}
        judges["epochs"] = self.epochs
        parts = []
        for name, judge in judges.items():
            parts.append(judged(f"{self.net}/{name}", partial(self._judge, judge)))
            self.failed |= set() if parts[-1] else {name}
        if self.net == "two" and parts[-1]:
            parts[-1].remarks.append(NOT_GRADED)
        return list(map(self._with_causes, parts))

    def _judge(self, judge: Callable[[], None]) -> None:
        """A case may fail only after other cases, and then the reason says so."""
        try:
            judge()
        except Mismatch as fault:
            (_, first), (_, second) = self._answers([fault.script] * 2)
            if repr(first) == repr(second):
                raise
            raise Fault(f"{fault} {KEPT}") from None

    def start(self) -> None:
        scripts = [
            [protocol.new_net(case.sizes, RATE, 1), protocol.get_weights(case.weights)]
            for case in self._cases(1)
        ]
        for script, (found,) in self._answers(scripts):
            _compare(script, "the weights", found, [1.0] * len(found))
        # Rows that are all one list look right until they are trained.
        case = list(self._cases(1))[-1]
        new, ones = case.start()[0], [[[1.0] * len(row) for row in case.weights[0]]]
        learn = [protocol.train(case.examples), protocol.get_weights(ones)]
        found, own = self.ask([new, *learn, new, protocol.set_weights(ones), *learn])
        _compare([new, *learn], "the weights (as after set-weights to 1)", found, own)

    def forward(self) -> None:
        for case, script, found in self._tests():
            _compare(script, "the outputs", found[:-1], case.outputs())

    def error(self) -> None:
        factor = 0.0
        for case, script, (*outputs, found) in self._tests():
            targets = list(chain(*(c for _, c in case.examples)))
            right = kernel.squared_error(targets, outputs) / len(case.examples)
            # The Lisp assignment halves its error, so a two-layer port may, if it always does.
            factor = factor or (0.5 if case.bias and is_near(found, right / 2) else 1)
            _compare(script, "the error of its own outputs", [found], [factor * right])

    def update(self, layer: int) -> None:
        cases = list(self._cases(1))
        scripts = [self._update_script(case) for case in cases]
        for case, (script, (*probes, tested, found)) in zip(cases, self._answers(scripts)):
            split = len(flat(case.weights[:1]))
            part = slice(split, None) if layer else slice(split)
            right = flat(case.trained(1))[part]
            if (
                not is_near(found[part], right)
                and not self._miscounts(case)
                and not (
                    self.failed - {"start", "error"}
                    and _follows(case, probes, tested[:-1], found, layer)
                )
            ):
                name = "the new V" if case.bias and not layer else "the new W"
                _compare([*case.start(), *script[-2:]], name, found[part], right)

    def epochs(self) -> None:
        """Against the same updates asked for one at a time, if an update is wrong already."""
        plans = [(1, 2, 1), (2, 1, 1), (3, 3, 1), (3, 2, 2)]  # examples, epochs and trainings
        cases = [(case, *plan[1:]) for plan in plans for case in self._cases(plan[0])]
        scripts = []
        for case, epochs, trainings in cases:
            at_once = [protocol.train(case.examples)] * trainings
            singly = [protocol.train([example]) for example in case.examples] * epochs * trainings
            weights = protocol.get_weights(case.weights)
            scripts.append(
                [*case.start(), *singly, weights, *case.start(epochs), *at_once, weights]
            )
        for (case, epochs, trainings), (script, (own, found)) in zip(cases, self._answers(scripts)):
            is_update_wrong = self.failed - {"start", "error"}
            right = own if is_update_wrong else flat(case.trained(epochs * trainings))
            _compare(script[-3 - trainings :], "the weights", found, right)

    def _tests(self) -> Iterator[tuple[Case, list[Request], Vector]]:
        """For each case, a script that tests it, and the answer: the outputs and then the error."""
        cases = [*self._cases(1), *self._cases(3)]
        scripts = [[*case.start(), protocol.test(case.examples)] for case in cases]
        for case, (script, (answer,)) in zip(cases, self._answers(scripts)):
            yield case, script, answer

    def _miscounts(self, case: Case) -> bool:
        """Whether it makes the right update when asked for one epoch more, or one fewer."""
        learn = [protocol.train(case.examples), protocol.get_weights(case.weights)]
        answers = self.ask([*case.start(epochs=0), *learn, *case.start(epochs=2), *learn])
        return any(is_near(found, flat(case.trained(1))) for found in answers)

    def _cases(self, count: int) -> Iterator[Case]:
        rng = random.Random(count)
        for sizes in SIZES[self.net]:
            widths = [sizes[0] + len(sizes) - 2, *sizes[1:-1]]  # with the bias, if it has one
            weights = [small_matrix(rows, width, rng) for rows, width in zip(sizes[1:], widths)]
            examples = [
                (x, small_targets(sizes[-1], rng)) for x in small_matrix(count, sizes[0], rng)
            ]
            yield Case(sizes, weights, examples)

    def _update_script(self, case: Case) -> list[Request]:
        """Tests that show the port's own hidden outputs, and then a test and an update."""
        script = []
        if case.bias:
            v, w = case.weights
            zeros = [[0.0] * len(row) for row in v]
            units = [[[PROBE * (k == n) for k in range(len(v))]] * len(w) for n in range(len(v))]
            nothing = [[0.0] * len(v)] * len(w)
            for weights in ([zeros, nothing], [zeros, units[0]], *([v, unit] for unit in units)):
                script += [*case._replace(weights=weights).start(), protocol.test(case.examples)]
        last = protocol.train(case.examples), protocol.get_weights(case.weights)
        return [*script, *case.start(), protocol.test(case.examples), *last]

    def _answers(self, scripts: list[list[Request]]) -> Iterator[tuple[list[Request], Matrix]]:
        answers = iter(self.ask(list(chain(*scripts))))
        for script in scripts:
            yield script, [next(answers) for request in script if request.answers]

    def ask(self, requests: list[Request]) -> list[Vector]:
        """The answers to these requests, from one run of the port."""
        text = protocol.text_of(requests)
        finished = process.run(self.program.command, text, self.program.timeout)
        try:
            return [answer.numbers for answer in protocol.answers_in(finished.output, requests)]
        except protocol.BadAnswers as error:
            if finished.status:
                raise crash(finished) from None
            fault = Missing if isinstance(error, protocol.NoAnswers) else Fault
            raise fault(f"{error} If it has only one of the nets, say which with --net.") from None

    def _with_causes(self, part: Part) -> Part:
        """Those of the diagnosis that concern a part that has failed."""
        probes = self.program.causes(1 if self.net == "single" else 2)
        for causes in probes if part.status == "fail" else ():
            if its := [c for c in causes if any(part.name.endswith(m.part) for m in c.mistakes)]:
                return replace(part, causes=its)
        return part


def _compare(script: list[Request], what: str, found: Vector, right: Vector) -> None:
    if not is_near(found, right):
        case = " ".join(request.text for request in script)
        raise Mismatch(
            f"For `{case}`, {what} should be {shown(right)}, not {shown(found)}.", script
        )


def _follows(case: Case, probes: Matrix, o: Vector, found: Vector, layer: int) -> bool:
    """Whether an update is right, given the port's own outputs and its own change to W."""
    ((x, c),) = case.examples
    odelta = kernel.output_deltas(c, o)
    if not case.bias:
        w = kernel.adjusted(case.weights[0], x, odelta, RATE)
        return is_near(found, flat([w]), 3 * TOLERANCE)
    at_0, with_h_at_0, *with_each_h = (answer[0] for answer in probes)
    if with_h_at_0 == at_0:
        return False
    h = [at_0 * (y - at_0) / (with_h_at_0 - at_0) for y in with_each_h]
    old_v, old_w = case.weights
    split = len(flat([old_v]))
    changes = [new - old for new, old in zip(found, flat(case.weights))]
    if layer == 1:
        right = kernel.adjusted([[0.0] * len(h) for _ in odelta], h, odelta, RATE)
        return _is_roughly(changes[split:], flat([right]))
    own_odelta = [change / (RATE * h[0] or 1) for change in changes[split :: len(h)]]
    v_changes = [changes[start : start + 1 + len(x)] for start in range(0, split, 1 + len(x))]
    for deltas in (odelta, own_odelta):
        hdelta = kernel.hidden_deltas(old_w, h, deltas)
        right = kernel.adjusted([[0.0] * len(x) for _ in h], x, hdelta, RATE)
        # Its bias may have another value, or come last; that is the forward pass's mistake.
        for inputs in (slice(1, None), slice(-1)):
            if _is_roughly(flat([[row[inputs] for row in v_changes]]), flat([right])):
                return True
    return False


def _is_roughly(changes: Vector, right: Vector) -> bool:
    return is_near(changes, right, PROBED * max(map(abs, right)) + TOLERANCE)
