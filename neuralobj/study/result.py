"""What `evaluate` returns."""

from typing import Any

from neuralobj.data.examples import is_number
from neuralobj.errors import counted, shorten
from neuralobj.study.keywords import setting_text
from neuralobj.study.plots import MOST_CLASSES_SHOWN, plot_evaluation
from neuralobj.study.predictor import Predictor, fit_predictor
from neuralobj.study.scores import Scores


class Evaluation(Scores):
    def predictor(self) -> Predictor:
        """Train on all the rows, by the same recipe and seed."""
        return fit_predictor(self.table, self.recipe, self.seed)

    def plot(self) -> Any:
        """A matplotlib figure of the runs' scores and of the answers."""
        return plot_evaluation(self)

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        table = self.table
        confusion = {"labels": list(self.labels), "counts": self.confusion_rows}
        return {
            "task": "classes" if self.labels else "numbers",
            "target": ", ".join(column.name for column in table.targets),
            "inputs": [column.name for column in table.inputs],
            "columns": {c.name: c.describe() for c in table.inputs + table.targets},
            "rows": len(table),
            "independent_rows": self.independent_rows,
            "notes": table.notes,
            "recipe": "plain" if self.recipe.plain else "default",
            "hidden": self.recipe.settings["hidden"],
            "settings": self.recipe.settings,
            "k": self.k,
            "runs": len(self.scores),
            "seed": self.seed,
            "accuracy" if self.labels else "rmse": self.score._asdict(),
            "baseline": self.baseline,
            "scores": self.scores,
            **({"confusion": confusion} if self.labels else {}),
        }

    def __repr__(self) -> str:
        table, recipe = self.table, self.recipe
        form = "{:.1%}" if self.labels else "{:.4g}"
        mean, sd, low, high, baseline = map(form.format, (*self.score, self.baseline))
        target = shorten(", ".join(column.name for column in table.targets))
        reading = f"{len(self.labels)} classes" if self.labels else "numbers"
        if all(map(is_number, self.labels)):
            reading += f" (--task {'numbers' if self.labels else 'classes'} overrides this)"
        method = (
            "the assignment's" if recipe.plain else f"the mean of {recipe.nets} nets, stopped early"
        )
        shown = dict.fromkeys(["bias", *recipe.given])
        settings = [counted(recipe.settings["hidden"], "hidden unit")]
        settings += [f"{x} {setting_text(recipe.settings[x])}" for x in shown if x != "hidden"]
        spread = f"; sd over runs {sd}" if len(self.scores) > 1 else ""
        measure, trivial = ("Accuracy", "commonest class") if self.labels else ("RMSE", "mean")
        size, *columns = str(table).split("\n")
        if (copies := len(table) - self.independent_rows) and not table.ids:
            columns.append(f"Kept {counted(copies, 'repeated row')} in the fold of the first copy.")
        lines = [
            f"Data      {size}",
            *(f"          {line}" for line in columns),
            f"Target    {target}, taken as {reading}",
            f"Method    {method}; {', '.join(settings)}",
            f"Runs      {len(self.scores)} of {self.k} folds; seed {self.seed}",
            f"{measure:10}{mean} (95% interval {low} to {high}{spread})",
            f"Baseline  {baseline}, by always giving the {trivial}",
        ]
        if 0 < len(self.labels) <= MOST_CLASSES_SHOWN:
            lines += ["", "Rows in an average run, by actual class (down) and prediction (across):"]
            lines += self._confusion_lines()
        return "\n".join(lines)

    def _confusion_lines(self) -> list[str]:
        names = [shorten(" ".join(str(label).split()), 20) for label in self.labels]
        counts = [[f"{n / len(self.scores):.1f}" for n in row] for row in self.confusion_rows]
        cells = [["", *names], *([name, *row] for name, row in zip(names, counts))]
        widths = [max(map(len, column)) + 2 for column in zip(*cells)]
        return ["".join(map(str.rjust, row, widths)) for row in cells]
