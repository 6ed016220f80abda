"""Looks for known mistakes, alone and in pairs, whose replay prints the numbers that were seen."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, combinations, islice, pairwise, repeat

from neuralobj.checker import mistakes
from neuralobj.checker.matching import Fitter, Seen
from neuralobj.checker.mistakes import IN_THE_ERROR, Mistakes
from neuralobj.checker.reference import Reference
from neuralobj.checker.replay import CLOSENESS, key
from neuralobj.checker.secant import solve
from neuralobj.engine import checkpoints
from neuralobj.kernel import Vector

# How far the search goes depends on the estimated seconds for one replay, and on nothing else.
SHORT = 0.005  # everything is tried
MEDIUM = 0.1  # pairs are tried, the costlier ones only if nothing else fits
LONG = 2.0  # single mistakes are tried

RATE_FACTORS = (0.002, 0.02, 0.1, 0.2, 0.5, 1, 2, 4, 10, 40)
FEW_FACTORS = (0.02, 0.2, 1, 4)
CONSTANTS = (-10.0, -3.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 4.0, 10.0)


class Diagnoser:
    def __init__(self, reference: Reference) -> None:
        self.fitter = Fitter(reference)
        self.replayer, self.starts = self.fitter.replayer, self.fitter.starts
        session, seconds = reference.session, self.replayer.seconds
        self.is_thorough, self.is_possible = seconds <= MEDIUM, seconds <= LONG

        # The first steps whose numbers depend on the rate, and on the number of epochs.
        trained: set[int] = set()
        self.epochs_step: int | None = None
        self.rate_step: int | None = None
        for n, step in enumerate(session.steps):
            if step.message in ("train", "set-weights"):
                (trained.add if step.message == "train" else trained.discard)(step.net)
            elif n in self.starts and self.epochs_step is None:
                self.epochs_step = n if step.net in trained else None
                if self.rate_step is None and (step.net in trained or step.message == "trace"):
                    self.rate_step = n
        self.first_step = min(self.starts)
        net = session.nets[session.steps[self.rate_step or self.first_step].net]
        self.settings = net.net.settings

        kinds = sorted({len(net.net.weights) for net in session.nets})
        known = list({key(port): port for n in kinds for port in mistakes.forms(n)}.values())
        self.in_learning = [port for port in known if next(iter(port)) not in IN_THE_ERROR]
        # Recomputing takes a forward pass for each column of W, or for each weight of V.
        passes = (1 + self.settings["n_in"]) * self.settings.get("n_hidden", 1)
        if seconds * passes > 2 * LONG:
            self.in_learning = [p for p in self.in_learning if "recomputed-output" not in p]
            self.is_thorough = False
        self._curves: dict[Hashable, list[Vector]] = {}

    def hidden(self, seen: Seen) -> list[str]:
        """The mistakes that a port could have and still print these numbers."""
        nearby: list[Mistakes] = [
            {"epochs": self.settings["epochs"] + 1},
            {"learning-rate": self.settings["learning_rate"] * 2},
        ]
        if "n_hidden" not in self.settings:
            nearby.append({"initial-weights": 0.5})
        ports = [p for p in self.in_learning + nearby if {} in self.fitter.error_forms(p, seen)]
        ports += self.fitter.error_forms({}, seen)
        return [name for name in mistakes.MISTAKES if any([name] == list(port) for port in ports)]

    def slight_causes(self, seen: Seen) -> list[Mistakes]:
        """For numbers that single precision could explain, and that a wide search would overfit."""
        epochs = self.settings["epochs"]
        return [
            port
            for port in self.causes(seen, pairs=self.replayer.seconds <= SHORT)
            if epochs not in seen.stated_epochs or abs(port.get("epochs", epochs) - epochs) <= 1
        ]

    def causes(self, seen: Seen, pairs: bool = True) -> list[Mistakes]:
        """Every port that fits, one for each set of ids, but no pair where half is enough."""
        found: dict[frozenset[str], Mistakes] = {}
        for ports, seconds in islice(self._searches(seen), None if pairs else 1):
            if self.replayer.seconds > seconds or (found and self.replayer.seconds > SHORT):
                break
            for port in ports:
                for extra in self.fitter.error_forms(port, seen):
                    if 0 < len(port) + len(extra) <= 2:
                        found.setdefault(frozenset({*port, *extra}), {**port, **extra})
        return [port for ids, port in found.items() if not any(other < ids for other in found)]

    def _searches(self, seen: Seen) -> Iterator[tuple[Iterable[Mistakes], float]]:
        """Ports to try, the likeliest first, each lot with the longest session it is tried on."""
        singles = [port for port in self.in_learning if not _is_bias_last(port)]
        starts = list(self._with_constant({}, seen)) if self.is_possible else []
        alone = chain([{}], singles, starts, self._with_rate({}, seen), self._with_epochs({}, seen))
        yield alone, LONG
        pairs = (
            {**a, **b}
            for a, b in combinations(self.in_learning + starts, 2)
            if a.keys() != b.keys()
        )
        yield (p for p in pairs if "recomputed-output" in p or not _is_bias_last(p)), LONG / 10
        counts: list[Mistakes] = [{"epochs": count} for count in self._likely_epochs(seen)]
        for search, others in (
            (self._with_constant, singles),
            (self._with_epochs, singles + starts),
            (self._with_rate, singles + starts),
            (self._with_rate, counts),
        ):
            yield chain.from_iterable(map(search, others, repeat(seen))), MEDIUM

    def _solve(
        self, port: Mistakes, name: str, grid: list[float], step: int, seen: Seen
    ) -> Iterator[Mistakes]:
        def replay(x: float) -> Vector:
            return self.fitter.probe({**port, name: x}, step)

        if self.fitter.agrees(self.fitter.probe(port, step), self.starts[step], seen):
            return
        part = slice(self.starts[step], self.starts[step] + len(self.fitter.probe(port, step)))
        right = self.settings["learning_rate"] if name == "learning-rate" else 1.0
        for x in solve(replay, grid, seen.values[part], seen.tolerances[part]):
            if abs(x - right) > right / 1000:  # nearer than that, it would only explain rounding
                yield {**port, name: x}

    def _with_constant(self, port: Mistakes, seen: Seen) -> Iterator[Mistakes]:
        yield from self._solve(port, "initial-weights", list(CONSTANTS), self.first_step, seen)

    def _with_rate(self, port: Mistakes, seen: Seen) -> Iterator[Mistakes]:
        step, rate = self.rate_step, self.settings["learning_rate"]
        if "epochs" in port:
            step = self.epochs_step
        if step is not None and rate and self.fitter.error_forms(port, seen, self.rate_step):
            factors = RATE_FACTORS if self.replayer.seconds <= SHORT or not port else FEW_FACTORS
            grid = [float(f"{rate * factor:.12g}") for factor in factors]
            yield from self._solve(port, "learning-rate", grid, step, seen)

    def _likely_epochs(self, seen: Seen) -> list[int]:
        right = self.settings["epochs"]
        every = range(1, 3 * right + 1) if self.replayer.seconds <= SHORT else []
        usual = [50, 100] if every else []
        affordable = LONG / self.replayer.seconds_an_epoch
        counts = dict.fromkeys([*seen.stated_epochs, right - 1, right + 1, *every[:60], *usual])
        return [count for count in counts if count != right and 0 <= count <= affordable]

    def _with_epochs(self, port: Mistakes, seen: Seen) -> Iterator[Mistakes]:
        """Follows the training as far as is affordable, looking closely wherever it passes near."""
        step, right = self.epochs_step, self.settings["epochs"]
        if step is None or not self.fitter.error_forms(port, seen, step):
            return
        most = max(100, 2 * right) if port else max(1000, 10 * right)
        if sum(s.message == "train" for s in self.replayer.session.steps[:step]) > 1:
            most = min(most, 50)  # after two trainings, a longer run cannot go on from a shorter
        counts = [0, *checkpoints(min(most, int(LONG / self.replayer.seconds_an_epoch)), CLOSENESS)]
        if key(port) not in self._curves:
            self._curves[key(port)] = [
                self.fitter.probe({**port, "epochs": e}, step) for e in counts
            ]
        start, fitting = self.starts[step], []
        for (first, a), (last, b) in pairwise(zip(counts, self._curves[key(port)])):
            if _passes_near(a, b, seen, start):
                probes = (
                    (e, self.fitter.probe({**port, "epochs": e}, step))
                    for e in range(first, last + 1)
                )
                fitting += [
                    e
                    for e, probe in probes
                    if e != right and self.fitter.agrees(probe, start, seen)
                ]
        fitting.sort(key=lambda e: (abs(e - right) > 1, len(str(e).rstrip("0"))))  # the roundest
        for count in [*self._likely_epochs(seen)[: len(seen.stated_epochs) + 2], *fitting[:10]]:
            yield {**port, "epochs": count}


def _passes_near(a: Vector, b: Vector, seen: Seen, start: int) -> bool:
    """Whether the seen numbers could lie on a curve from a to b."""
    bend = 0.1 * max(abs(p - q) for p, q in zip(a, b))
    return all(
        min(p, q) - (slack := bend + seen.tolerances[n]) <= seen.values[n] <= max(p, q) + slack
        for n, (p, q) in enumerate(zip(a, b), start)
    )


def _is_bias_last(port: Mistakes) -> bool:
    """The bias's place shows only when the weights change one at a time."""
    return "bias" in port and port["bias"][1] == "last"
