"""The wording of an evaluation and of a comparison, from the facts that their as_dict() gives."""

from typing import Any

from neuralobj.data.datasets import Example
from neuralobj.data.examples import is_number
from neuralobj.data.tabular import lined_up
from neuralobj.errors import counted, listed, one_line, shorten, visible
from neuralobj.net import Settings
from neuralobj.study.intervals import Difference
from neuralobj.study.training import Recipe
from neuralobj.tables.table import Table

Facts = dict[str, Any]

MOST_CLASSES_SHOWN = 30
NO_DIFFERENCE = "within chance"
SHARES = ("converged", "accuracy")  # of which more is better; the other figures are errors
FIGURES = {  # the heading and the form of each
    "converged": ("converged", "{:.0%}"),
    "solved": ("solved", "{:.0%}"),
    "median_epochs": ("at epoch", "{:,.0f}"),
    "median_error": ("error", "{:.1e}"),
    "accuracy": ("accuracy", "{[mean]:.1%}"),
    "rmse": ("RMSE", "{[mean]:.4g}"),
    "net_error": ("net_error", "{:.3g}"),
}


def evaluation_text(facts: Facts, table: Table, recipe: Recipe) -> str:
    labels, runs = table.targets[0].labels, facts["runs"]
    measure, trivial = ("Accuracy", "commonest class") if labels else ("RMSE", "mean")
    figures = *facts[measure.lower()].values(), facts["baseline"]
    mean, sd, low, high, baseline = (f"{x:.1%}" if labels else f"{x:.4g}" for x in figures)
    spread = f"; sd over runs {sd}" if runs > 1 else ""
    reading = f"{len(labels)} classes" if labels else "numbers"
    if all(map(is_number, labels)):
        reading += f" (--task {'numbers' if labels else 'classes'} overrides this)"
    committee = f"the mean of {recipe.nets} nets, stopped early"
    method = "the assignment's" if recipe.plain else committee
    shown = {name: recipe.settings[name] for name in ("bias", *recipe.given) if name != "hidden"}
    data = str(table).split("\n")
    if (copies := len(table) - facts["independent_rows"]) and not table.ids:
        data.append(f"Kept {counted(copies, 'repeated row')} in the fold of the first copy.")
    lines = [
        "Data      " + "\n          ".join(data),
        f"Target    {shorten(facts['target'])}, taken as {reading}",
        f"Method    {method}; {counted(facts['hidden'], 'hidden unit')}, {_settings_text(shown)}",
        f"Runs      {runs} of {facts['k']} folds; seed {facts['seed']}",
        f"{measure:10}{mean} (95% interval {low} to {high}{spread})",
        f"Baseline  {baseline}, by always giving the {trivial}",
    ]
    if 0 < len(labels) <= MOST_CLASSES_SHOWN:
        names = [one_line(str(label), 20) for label in labels]
        counts = [[f"{n / runs:.1f}" for n in row] for row in facts["confusion"]["counts"]]
        rows = [["", *names], *([name, *its] for name, its in zip(names, counts))]
        lines += ["", "Rows in an average run, by actual class (down) and prediction (across):"]
        lines += ["  " + line for line in lined_up(rows, to_right=True)]
    return visible("\n".join(lines))


def comparison_text(
    facts: Facts, table: Table, recipes: list[Recipe], examples: list[Example]
) -> str:
    size = f"{counted(len(table), 'row')}, {counted(len(table.inputs), 'input')}"
    first, solved = recipes[0].settings, can_be_solved(examples)
    fixed = {x: first[x] for x in first if all(r.settings.get(x) == first[x] for r in recipes)}
    folds = f"of {facts['k']} folds" if facts["k"] else "on all the rows"
    lines = [
        "Data      " + "\n          ".join([size, *table.notes]),
        f"Net       {_settings_text(fixed)}",
        f"Runs      {facts['runs']} {folds}; seed {facts['seed']}",
        "",
        *_comparison_table(facts["rows"], facts["compared_by"], solved),
        *(["", facts["conclusion"]] if facts["conclusion"] else []),
    ]
    seeds = [row["unsolved_seeds"] for row in facts["rows"] if solved]
    if any(seeds):
        lines += ["", *(_unsolved(examples[0], *pair) for pair in zip(recipes, seeds) if pair[1])]
    return visible("\n".join(lines))


def can_be_solved(examples: list[Example]) -> bool:
    """Only targets of two values can, since a number may lie anywhere near 0.5."""
    return bool(examples) and all(len(set(x)) <= 2 for x in zip(*(c for _, c in examples)))


def _comparison_table(rows: list[Facts], by: str, solved: bool) -> list[str]:
    varied = _varied([row["settings"] for row in rows])
    columns = [[name, *(_value(settings[name]) for settings in varied)] for name in varied[0]]
    for name, (heading, form) in FIGURES.items():
        if name in rows[0] and (solved or name != "solved"):
            figures = (row[name] for row in rows)
            columns.append([heading, *("-" if x is None else form.format(x) for x in figures)])
    if differences := [Difference(**row["difference"]) for row in rows[1:]]:
        signed = ("{:+.1%}" if by in SHARES else "{:+.3g}").format
        spans = (f"{signed(low)} to {signed(high)}" for _, low, high in differences)
        verdicts = ["", "baseline", *(_verdict(difference, by) for difference in differences)]
        columns.append(["difference", "", *(signed(mean) for mean, _, _ in differences)])
        columns.append(["95% interval", "", *spans])
        columns.append([verdict.ljust(len(NO_DIFFERENCE)) for verdict in verdicts])
    return lined_up(list(zip(*columns)), to_right=True)


def _verdict(difference: Difference, by: str) -> str:
    if not difference.is_real:
        return NO_DIFFERENCE
    return "better" if (difference.mean > 0) == (by in SHARES) else "worse"


def conclusion(by: str, combinations: list[Settings], leaders: list[int]) -> str:
    """`leaders` are the places of the best combination, and of those within chance of it."""
    start, what = "", "how often it converges" if by == "converged" else "its score"
    if by == "median_error":
        start, what = "No run converged, so their errors are compared. ", "its error"
    if not leaders:
        none = f"{start}No combination differs from the baseline by more than chance, in {what}."
        return none if combinations[1:] else ""
    names = names_of(combinations)
    best, *level = (f"({names[n]})" for n in leaders)
    if not level:
        return f"{start}The best is {best}, by more than chance."
    others = listed(level) if len(level) <= 3 else counted(len(level), "other")
    return f"{start}The best here is {best}, but it is within chance of {others}."


def _unsolved(example: Example, recipe: Recipe, seeds: list[int]) -> str:
    """With the call that makes the first one's net."""
    sizes = f"{len(example[0])}, {recipe.settings['hidden']}, {len(example[1])}"
    given = "".join(f"{x}={recipe.settings[x]}, " for x in recipe.given if x != "hidden")
    return f"{len(seeds)} not solved, such as create_two_layer_net({sizes}, {given}seed={seeds[0]})"


def names_of(combinations: list[Settings]) -> list[str]:
    return [_settings_text(settings) or "the net" for settings in _varied(combinations)]


def _varied(combinations: list[Settings]) -> list[Settings]:
    """Without the settings that they all share."""
    names = [name for name in combinations[0] if len({c[name] for c in combinations}) > 1]
    return [{name: combination[name] for name in names} for combination in combinations]


def _settings_text(settings: Settings) -> str:
    return ", ".join(f"{name} {_value(value)}" for name, value in settings.items())


def _value(setting: object) -> str:
    """As the command line takes it."""
    return str(setting).lower() if isinstance(setting, int) else f"{setting:g}"
