"""What `compare` returns."""

from dataclasses import dataclass
from typing import Any

from neuralobj.errors import counted, listed
from neuralobj.net import Settings
from neuralobj.study.curves import stops
from neuralobj.study.differences import Difference
from neuralobj.study.keywords import setting_text
from neuralobj.study.plots import Curves, plot_curves
from neuralobj.study.recipes import Recipe
from neuralobj.study.trials import HeldOut, Measured, Trial


@dataclass(frozen=True, repr=False)
class Comparison:
    """Prints as a table, with a row for each combination of settings."""

    trial: Trial
    combinations: list[Settings]
    recipes: list[Recipe]
    measured: list[Measured]

    @property
    def compared_by(self) -> str:
        """The figure that each difference is a difference of."""
        if isinstance(self.trial, HeldOut):
            return "accuracy" if self.trial.table.targets[0].labels else "rmse"
        return "converged" if any(m.score for m in self.measured) else "median_error"

    @property
    def _is_share(self) -> bool:
        """Whether that figure is a share, of which more is better, or else an error."""
        return self.compared_by in ("accuracy", "converged")

    @property
    def _can_be_solved(self) -> bool:
        """A number may lie anywhere near 0.5, so only two-valued targets can."""
        targets = self.trial.table.targets
        is_two_valued = all(column.labels or len(set(column.values)) <= 2 for column in targets)
        return is_two_valued and not isinstance(self.trial, HeldOut)

    @property
    def differences(self) -> list[Difference]:
        """From the baseline, for each later combination."""
        baseline, *others = self.measured
        return [self.trial.difference(self.compared_by, m, baseline, len(others)) for m in others]

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        rows = [{"settings": s, **m.figures} for s, m in zip(self.combinations, self.measured)]
        for row, difference in zip(rows[1:], self.differences):
            row["difference"] = difference._asdict()
        k = self.trial.plan.k if isinstance(self.trial, HeldOut) else None
        facts: dict[str, Any] = {"k": k, "runs": self.trial.runs, "seed": self.trial.seed}
        facts |= {"compared_by": self.compared_by}
        return {**facts, "rows": rows, "conclusion": self._conclusion()}

    def plot(self) -> Any:
        """A matplotlib figure of each combination's learning curves."""
        return plot_curves(
            [
                Curves(
                    self._name(n), stops(recipe.settings["epochs"]), self.trial.courses(recipe, m)
                )
                for n, (recipe, m) in enumerate(zip(self.recipes, self.measured))
            ],
            self._can_be_solved,
        )

    def __repr__(self) -> str:
        trial, table = self.trial, self.trial.table
        size = f"{counted(len(table), 'row')}, {counted(len(table.inputs), 'input')}"
        folds = f" of {trial.plan.k} folds" if isinstance(trial, HeldOut) else " on all the rows"
        first, varied = self.recipes[0].settings, self._varied()
        fixed = [
            f"{name} {setting_text(value)}"
            for name, value in first.items()
            if name not in varied
            and all(recipe.settings.get(name) == value for recipe in self.recipes)
        ]
        lines = [
            f"Data      {size}",
            *(f"          {note}" for note in trial.table.notes),
            f"Net       {', '.join(fixed)}",
            f"Runs      {trial.runs}{folds}; seed {trial.seed}",
        ]
        return (
            "\n".join([*lines, "", *self._table(), "", self._conclusion()]).rstrip()
            + self._unsolved()
        )

    def _unsolved(self) -> str:
        lines = []
        for n, measured in enumerate(self.measured if self._can_be_solved else ()):
            if seeds := measured.figures["unsolved_seeds"]:
                more = f" and {len(seeds) - 1} more" if seeds[1:] else ""
                lines.append(f"\nNot solved by ({self._name(n)}): seed {seeds[0]}{more}.")
        return "".join(["\n", *lines]) if lines else ""

    def _varied(self) -> list[str]:
        first = self.combinations[0]
        return [name for name in first if any(c[name] != first[name] for c in self.combinations)]

    def _name(self, n: int) -> str:
        values = (f"{name} {setting_text(self.combinations[n][name])}" for name in self._varied())
        return ", ".join(values) or "the net"

    def _table(self) -> list[str]:
        rows = [
            {name: setting_text(combination[name]) for name in self._varied()} | _cells(m.figures)
            for combination, m in zip(self.combinations, self.measured)
        ]
        if not self._can_be_solved:
            rows = [{name: x for name, x in row.items() if name != "solved"} for row in rows]
        verdicts = ["", "baseline" if rows[1:] else ""]
        if rows[1:]:
            form = "{:+.1%}" if self._is_share else "{:+.3g}"
            rows[0] |= {"difference": "", "95% interval": ""}
            for row, difference in zip(rows[1:], self.differences):
                mean, low, high = map(form.format, difference)
                row |= {"difference": mean, "95% interval": f"{low} to {high}"}
                verdicts.append(self._verdict(difference))
        cells = [list(rows[0]), *(list(row.values()) for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells)]
        return [
            "  ".join([*map(str.rjust, row, widths), verdict]).rstrip()
            for row, verdict in zip(cells, verdicts)
        ]

    def _verdict(self, difference: Difference) -> str:
        if not difference.is_real:
            return "within chance"
        return "better" if (difference.mean > 0) == self._is_share else "worse"

    def _merit(self, n: int) -> tuple[float, float]:
        """The score, and among equals the quicker."""
        figures, score, *_ = self.measured[n]
        epochs = figures.get("median_epochs") or 0
        score = figures["median_error"] if self.compared_by == "median_error" else score
        return score if self._is_share else -score, -epochs

    def _conclusion(self) -> str:
        count = len(self.measured)
        if count == 1:
            return ""
        if self.compared_by == "median_error":
            return f"No run converged, so these are compared by their error. {self._best()}"
        return self._best()

    def _best(self) -> str:
        count, by = len(self.measured), self.compared_by
        if not any(difference.is_real for difference in self.differences):
            what = {"converged": "how often it converges", "median_error": "its error"}.get(
                by, "its score"
            )
            return f"No combination differs from the baseline by more than chance, in {what}."
        best = max(range(count), key=self._merit)
        pairs = count * (count - 1) // 2  # since any of them could have come out best
        level = [
            f"({self._name(n)})"
            for n, other in enumerate(self.measured)
            if n != best
            and not self.trial.difference(by, self.measured[best], other, pairs).is_real
        ]
        if not level:
            return f"The best is ({self._name(best)}), by more than chance."
        others = listed(level) if len(level) <= 3 else counted(len(level), "other")
        return f"The best here is ({self._name(best)}), but it is within chance of {others}."


def _cells(figures: dict[str, Any]) -> dict[str, str]:
    if "accuracy" in figures:
        return {
            "accuracy": f"{figures['accuracy']['mean']:.1%}",
            "net_error": f"{figures['net_error']:.3g}",
        }
    if "rmse" in figures:
        return {
            "RMSE": f"{figures['rmse']['mean']:.4g}",
            "net_error": f"{figures['net_error']:.3g}",
        }
    epochs = figures["median_epochs"]
    return {
        "converged": f"{figures['converged']:.0%}",
        "solved": f"{figures['solved']:.0%}",
        "at epoch": "-" if epochs is None else f"{epochs:,.0f}",
        "error": f"{figures['median_error']:.1e}",
    }
