"""Marks a port through the protocol of `--run`, on cases from the smallest up.

A part is judged against the reference, or from the port's own earlier answers if those are wrong.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partialmethod
from itertools import chain
from typing import NamedTuple

from neuralobj import kernel
from neuralobj.checker.asking import Program
from neuralobj.checker.crashes import ending
from neuralobj.checker.result import Cause
from neuralobj.grader.marks import Crashed, Fault, Grade, Missing, Part, judged
from neuralobj.grader.values import TOLERANCE, is_near, shown, small_case
from neuralobj.kernel import Example, Matrix, Vector
from neuralobj.programs import process, protocol
from neuralobj.programs.command import split_command
from neuralobj.programs.protocol import Request, flat
from neuralobj.single_layer import delta_rule
from neuralobj.two_layer import BIAS, backpropagation

SIZES: dict[str, list[tuple[int, ...]]] = {
    "single": [(1, 1), (2, 1), (2, 2), (3, 2), (2, 3)],
    "two": [(1, 1, 1), (2, 2, 2), (2, 4, 3), (3, 2, 4)],
}
STEPS = {
    "single": ["start", "forward", "error", "update", "epochs"],
    "two": ["forward", "error", "w-update", "v-update", "epochs"],
}
RATE = 0.75
PROBE = 0.0625  # a weight so small that the sigmoid is straight, and passes a hidden output on
PROBED = 0.02  # the share by which an update may be off, if worked out from probed hidden outputs

NOT_GRADED = "Random weights and shuffling are not graded; `neuralobj test --run` tests them."
KEPT = " Asked twice, it gives two answers: it is random, or keeps something from earlier commands."

Script = list[Request]


class Case(NamedTuple):
    sizes: tuple[int, ...]
    weights: list[Matrix]
    examples: list[Example]
    epochs: int = 1
    trainings: int = 1

    @property
    def bias(self) -> Vector:
        return [BIAS] if len(self.weights) == 2 else []

    def making(self) -> Script:
        return [protocol.new_net(self.sizes, RATE, self.epochs), protocol.set_weights(self.weights)]

    def testing(self) -> Script:
        return [*self.making(), protocol.test(self.examples)]

    def training(self) -> Script:
        trainings = [protocol.train(self.examples)] * self.trainings
        return [*self.making(), *trainings, protocol.get_weights(self.weights)]

    def one_by_one(self) -> Script:
        """The same updates as in `training`."""
        updates = [protocol.train([x]) for x in self.examples] * self.epochs * self.trainings
        return [*self._replace(epochs=1).making(), *updates, protocol.get_weights(self.weights)]

    def probing(self) -> Script:
        """Tests that show the port's own hidden outputs. The first two give their scale."""
        v, w = self.weights
        zeros, nothing = [[0.0] * len(row) for row in v], [[0.0] * len(v)] * len(w)
        units = [[[PROBE * (k == n) for k in range(len(v))]] * len(w) for n in range(len(v))]
        probes = [[zeros, nothing], [zeros, units[0]], *([v, unit] for unit in units)]
        return [request for its in probes for request in self._replace(weights=its).testing()]

    def trained(self) -> Vector:
        rule = backpropagation if self.bias else delta_rule
        examples = [(self.bias + x, c) for x, c in self.examples]
        return flat(kernel.train(rule, self.weights, examples, RATE, self.epochs * self.trainings))


def parts_of(net: str | None) -> list[str]:
    return [f"{its}/{step}" for its in STEPS if net in (None, its) for step in STEPS[its]]


def grade_port(command: str, net: str | None, timeout: float) -> Grade:
    program = Program(split_command(command), timeout)
    judges = {its: Judge(program, its) for its in STEPS}
    steps = (name.split("/") for name in parts_of(net))
    return Grade(command, [judges[its].mark(step) for its, step in steps])


class Judge:
    """Of one of a port's nets. A part is judged by the method of its name."""

    def __init__(self, program: Program, net: str) -> None:
        self.program, self.net = program, net
        self.is_astray = False  # whether a part has failed that later ones build on

    def mark(self, step: str) -> Part:
        part = judged(f"{self.net}/{step}", getattr(self, step.replace("-", "_")))
        self.is_astray |= not part and step not in ("start", "error")
        return replace(part, causes=self._causes(step)) if part.status == "fail" else part

    def start(self) -> None:
        def script(case: Case) -> Script:
            return [case.making()[0], protocol.get_weights(case.weights)]

        for case, (found,) in self._answers(self._cases(1), script):
            self._compare(script(case), "the weights", found, [1.0] * len(found))
        # Rows that are all one list look right until they are trained.
        ones = case._replace(weights=[[[1.0] * len(row) for row in case.weights[0]]])
        new, _, *learn = ones.training()
        found, own = self._ask([new, *learn, *ones.training()])
        self._compare([new, *learn], "the weights (as after set-weights to 1)", found, own)

    def forward(self) -> None:
        for case, (found,) in self._answers(self._cases(1) + self._cases(3), Case.testing):
            right = [kernel.forward(case.weights, case.bias + x) for x, _ in case.examples]
            self._compare(case.testing(), "the outputs", found[:-1], flat([right]))

    def error(self) -> None:
        factor = 0.0
        for case, (found,) in self._answers(self._cases(1) + self._cases(3), Case.testing):
            targets = [cj for _, c in case.examples for cj in c]
            right = kernel.squared_error(targets, found[:-1]) / len(case.examples)
            # The Lisp assignment halves its error, so a two-layer port may, if it always does.
            factor = factor or (0.5 if case.bias and is_near(found[-1], right / 2) else 1)
            what = "the error of its own outputs"
            self._compare(case.testing(), what, found[-1:], [factor * right])

    def update(self, name: str = "W") -> None:
        def script(case: Case) -> Script:
            return (case.probing() if case.bias else []) + case.testing() + case.training()

        for case, (*probes, tested, weights) in self._answers(self._cases(1), script):
            size_of_v = len(flat(case.weights[:-1]))
            layer = slice(size_of_v) if name == "V" else slice(size_of_v, None)
            found, right = weights[layer], case.trained()[layer]
            follows = self.is_astray and _follows(case, probes, tested[:-1], weights, name)
            if not (is_near(found, right) or follows or self._miscounts(case)):
                self._compare(case.training(), f"the new {name}", found, right)

    w_update, v_update = partialmethod(update, "W"), partialmethod(update, "V")

    def epochs(self) -> list[str]:
        """Against the same updates asked for one at a time, if an update is wrong already."""
        plans = [(1, 2, 1), (2, 1, 1), (3, 3, 1), (3, 2, 2)]  # examples, epochs and trainings
        cases = [case for plan in plans for case in self._cases(*plan)]
        for case, (own, found) in self._answers(cases, lambda c: c.one_by_one() + c.training()):
            right = own if self.is_astray else case.trained()
            self._compare(case.training(), "the weights", found, right)
        return [NOT_GRADED] if self.net == "two" else []

    def _miscounts(self, case: Case) -> bool:
        """Whether it makes the right update when asked for one epoch more, or one fewer."""
        script = case._replace(epochs=0).training() + case._replace(epochs=2).training()
        return any(is_near(found, case.trained()) for found in self._ask(script))

    def _cases(self, count: int, *training: int) -> list[Case]:
        rng = random.Random(count)
        return [Case(sizes, *small_case(sizes, count, rng), *training) for sizes in SIZES[self.net]]

    def _compare(self, script: Script, what: str, found: Vector, right: Vector) -> None:
        """A case may fail only after other cases, and then the reason says so."""
        if not is_near(found, right):
            case = " ".join(request.text for request in script)
            reason = f"For `{case}`, {what} should be {shown(right)}, not {shown(found)}."
            first, second = map(repr, self._ask(script * 2))
            raise Fault(reason if first == second else reason + KEPT)

    def _answers(
        self, cases: list[Case], script: Callable[[Case], Script]
    ) -> Iterator[tuple[Case, Matrix]]:
        """To each case's script. They share one run, as a port may be slow to start."""
        answers = iter(self._ask(list(chain(*map(script, cases)))))
        for case in cases:
            yield case, [next(answers) for request in script(case) if request.answers]

    def _ask(self, script: Script) -> Matrix:
        finished = process.run(self.program.command, protocol.text_of(script), self.program.timeout)
        try:
            return [answer.numbers for answer in protocol.answers_in(finished.output, script)]
        except protocol.BadAnswers as error:
            if finished.status:
                raise Crashed(ending(finished)) from None
            fault = Missing if isinstance(error, protocol.NoAnswers) else Fault
            raise fault(f"{error} If it has only one of the nets, say which with --net.") from None

    def _causes(self, step: str) -> list[Cause]:
        """Those of the diagnosis that concern this part."""
        for probe in self.program.probes(1 if self.net == "single" else 2):
            if its := [c for c in probe.causes if any(step.endswith(m.part) for m in c.mistakes)]:
                return its
        return []


def _follows(case: Case, probes: Matrix, o: Vector, found: Vector, name: str) -> bool:
    """Whether an update is right, given the port's own outputs and its own change to W."""
    ((x, c),), old_w = case.examples, case.weights[-1]
    odelta = kernel.output_deltas(c, o)
    if not case.bias:
        return is_near(found, flat([kernel.adjusted(old_w, x, odelta, RATE)]), 3 * TOLERANCE)
    at_0, with_h_at_0, *with_each_h = (answer[0] for answer in probes)
    if with_h_at_0 == at_0:
        return False
    h = [at_0 * (y - at_0) / (with_h_at_0 - at_0) for y in with_each_h]
    new = iter(found)
    v_change, w_change = ([[next(new) - old for old in row] for row in m] for m in case.weights)
    if name == "W":
        return _is_step(w_change, h, odelta)
    own_odelta = [row[0] / (RATE * h[0] or 1) for row in w_change]
    hdeltas = [kernel.hidden_deltas(old_w, h, deltas) for deltas in (odelta, own_odelta)]
    # Its bias may have another value, or come last; that is the forward pass's mistake.
    unbiased = [row[1:] for row in v_change], [row[:-1] for row in v_change]
    return any(_is_step(change, x, hdelta) for change in unbiased for hdelta in hdeltas)


def _is_step(change: Matrix, x: Vector, delta: Vector) -> bool:
    """Whether it is roughly rate (delta . tr[x])."""
    right = [RATE * d * xk for d in delta for xk in x]
    return is_near(flat([change]), right, PROBED * max(map(abs, right)) + TOLERANCE)
