"""The assignments' seven data sets. files/README.md has the credits."""

from dataclasses import replace
from typing import Any

from neuralobj.data.reading import read_data
from neuralobj.data.scaling import HIGH, LOW, scale_data
from neuralobj.data.table import Table
from neuralobj.engine.generator import permutation
from neuralobj.errors import InputError
from neuralobj.files import read_text, shipped
from neuralobj.scheme.reader import read_datum

NAMES = ("example-1", "example-2", "nand", "xor", "voting", "mpg", "wine")
MIXING_SEED = 0

_CORNERS = [(LOW, LOW), (HIGH, LOW), (LOW, HIGH), (HIGH, HIGH)]
_GATES = {"nand": [HIGH, HIGH, HIGH, LOW], "xor": [LOW, HIGH, HIGH, LOW]}

# The file, then its target's name and its inputs' names.
_PUBLISHED = {
    "voting": (
        "house-votes-84.data",
        "party handicapped-infants water-project-cost-sharing adoption-of-the-budget-resolution"
        " physician-fee-freeze el-salvador-aid religious-groups-in-schools anti-satellite-test-ban"
        " aid-to-nicaraguan-contras mx-missile immigration synfuels-corporation-cutback"
        " education-spending superfund-right-to-sue crime duty-free-exports"
        " export-administration-act-south-africa",
    ),
    "mpg": (
        "auto-mpg.data",
        "mpg cylinders displacement horsepower weight acceleration year origin",
    ),
    "wine": (
        "wine.data",
        "class alcohol malic-acid ash alcalinity magnesium phenols flavanoids nonflavanoids"
        " proanthocyanins colour hue od280/od315 proline",
    ),
}


def dataset(name: str, *, original: bool = False) -> list[tuple[Any, Any]]:
    """A built-in data set, as a list of (inputs, targets).

    The published mpg and wine are unscaled and sorted, so these two come scaled and in one fixed
    mixed order, unless `original` is true.
    """
    examples: Any
    if name not in NAMES:
        raise InputError(f"there is no data set {name!r}; there are {', '.join(NAMES)}")
    if name in _GATES:
        examples = [(corner, [target]) for corner, target in zip(_CORNERS, _GATES[name])]
    elif name in _PUBLISHED:
        examples = builtin_table(name)
    else:
        examples = read_datum(read_text(shipped(f"{name}.scm")))
    if name in ("mpg", "wine") and not original:
        scaled = scale_data(examples)
        examples = [scaled[n] for n in permutation(len(scaled), [MIXING_SEED])]
    return [(tuple(inputs), tuple(targets)) for inputs, targets in examples]


def builtin_table(name: str) -> Table:
    """A built-in data set in its own units, with names and labels."""
    if name not in _PUBLISHED:
        return Table.from_examples(dataset(name))
    file, names = _PUBLISHED[name]
    table = read_data(shipped(file), target=1)
    target, *inputs = (
        replace(column, name=its_name)
        for column, its_name in zip(table.targets + table.inputs, names.split())
    )
    if name == "voting":
        target = replace(target, labels=("republican", "democrat"))  # the assignment's 0.1 and 0.9
    elif name == "wine":
        target = target.as_categories()
    table = Table(inputs, [target])
    return table.select([n for n, (numbers, _) in enumerate(table) if None not in numbers])
