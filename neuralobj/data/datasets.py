"""The assignments' seven data sets. files/README.md has the credits."""

import os

from neuralobj.data.scaling import HIGH, LOW, scale_data
from neuralobj.data.text_files import read_text
from neuralobj.data.transcripts import built_in_sessions
from neuralobj.errors import InputError
from neuralobj.generator import shuffled
from neuralobj.scheme.reader import read_datum

Example = tuple[tuple[float, ...], tuple[float, ...]]

NAMES = ("example-1", "example-2", "nand", "xor", "voting", "mpg", "wine")
MIXING_SEED = 0

_CORNERS = [(LOW, LOW), (HIGH, LOW), (LOW, HIGH), (HIGH, HIGH)]
_GATES = {"nand": [HIGH, HIGH, HIGH, LOW], "xor": [LOW, HIGH, HIGH, LOW]}
_VOTES = {"y": HIGH, "n": LOW, "?": 0.5, "democrat": HIGH, "republican": LOW}

# The file, then its target's name and its inputs' names.
PUBLISHED = {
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


def dataset(name: str, *, original: bool = False) -> list[Example]:
    """A built-in data set, as a list of (inputs, targets).

    The published mpg and wine are unscaled and sorted, so these two come scaled and in one fixed
    mixed order, unless `original` is true.
    """
    if name not in NAMES:
        raise InputError(f"there is no data set {name!r}; there are {', '.join(NAMES)}")
    if name in _GATES:
        return [(corner, (target,)) for corner, target in zip(_CORNERS, _GATES[name])]
    if name in PUBLISHED:
        examples = [_encoded(name, row[1:], row[0]) for row in published_rows(name)]
    else:
        examples = read_datum(read_text(built_in_sessions()[name]))
    if name in ("mpg", "wine") and not original:
        examples = shuffled(scale_data(examples), [MIXING_SEED])
    return [(tuple(inputs), tuple(targets)) for inputs, targets in examples]


def published_rows(name: str) -> list[list[str]]:
    """The cells of a published file, target first; without mpg's car names and incomplete rows."""
    file, names = PUBLISHED[name]
    lines = read_text(os.path.join(os.path.dirname(__file__), "files", file)).splitlines()
    rows = [line.replace(",", " ").split()[: len(names.split())] for line in lines]
    return [row for row in rows if name == "voting" or "?" not in row]


def _encoded(name: str, inputs: list[str], target: str) -> list[list[float]]:
    if name == "voting":
        return [[_VOTES[vote] for vote in inputs], [_VOTES[target]]]
    if name == "wine":
        return [list(map(float, inputs)), [HIGH if target == kind else LOW for kind in "123"]]
    return [list(map(float, inputs)), [float(target)]]
