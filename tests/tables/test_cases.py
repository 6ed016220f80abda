"""Small tables, made up after real ones that were once misread, each with its right answer."""

import csv
import sys
from pathlib import Path

import pytest

from neuralobj import InputError, evaluate, read_data, train_predictor

CASES = Path(__file__).parent / "cases"
QUICK = {"hidden": 2, "epochs": 20, "seed": 1}


def cells(name, column):
    with open(CASES / name, encoding="utf-8", newline="") as file:
        return [row[column] for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("name", "target", "options"),
    [
        ("copies-under-ids.csv", "ill", {}),
        ("copies-of-grades.csv", "buys", {}),
        ("row-names.csv", "outcome", {}),
        ("animals.csv", "feed", {"group": "hen"}),
    ],
)
def test_noise_scores_about_chance(name, target, options):
    result = evaluate(CASES / name, target=target, k=3, runs=1, seed=1, **options)
    assert result.score.mean < 0.72


@pytest.mark.parametrize(
    ("name", "target", "rows", "inputs"),
    [
        ("row-names.csv", "outcome", 40, ["age", "weight"]),
        ("row-names-trend.csv", "height", 12, ["dose"]),
        ("sum-row.csv", "sales", 8, ["staff"]),
        ("dogs.csv", "size", 5, ["kg", "age"]),
    ],
)
def test_files_that_are_read(name, target, rows, inputs):
    table = read_data(CASES / name, target=target)
    assert (len(table), [column.name for column in table.inputs]) == (rows, inputs)


@pytest.mark.parametrize(
    ("name", "target", "place", "option", "value", "size"),
    [
        ("animals.csv", "feed", r"column 3 \(hen\)", "--group", 3, "60 rows, 2 inputs"),
        ("vowels.csv", "word", "line 5, column 3", "--categories", 3, "8 categories"),
        ("survey.csv", "Q3", "line 2", "--skip", 2, "14 rows"),
        ("eclipses.csv", "width", "line 8", "--keep", 8, "7 rows"),
        ("windows.csv", "Güte", "no column", "--encoding", "cp1252", "(gut, mäßig)"),
    ],
)
def test_files_that_stop_with_the_option_that_settles_them(
    cli, tmp_path, name, target, place, option, value, size
):
    with pytest.raises(InputError, match=f"{place}.*{option} {value}"):
        read_data(CASES / name, target=target)
    quick = "--hidden=2", "--epochs=1", "--save", tmp_path / "saved.json"
    status, out, _ = cli("train", CASES / name, "--target", target, option, value, *quick)
    assert status == 0
    assert size in out


def test_accounting_format():
    worth = {"$-": 0, "$(30.00)": -30, "$45.00": 45}
    expected = [worth[cell.strip()] for cell in cells("accounting.csv", "cost")]
    assert read_data(CASES / "accounting.csv", target="y").inputs[0].values == expected


def test_an_encoding_is_not_bent_to_fit():
    with pytest.raises(InputError, match="line 1 is not in the encoding utf-8"):
        read_data(CASES / "windows.csv", target=3, encoding="utf-8")


def test_control_codes_are_shown(cli, tmp_path, monkeypatch):
    path, saved = CASES / "escape.csv", tmp_path / "saved.json"
    with pytest.raises(InputError) as error:
        read_data(path, target="z")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    quick = "--target=y", "--hidden=2", "--epochs=1"
    texts = [
        str(error.value),
        str(read_data(path, target="y")),
        cli("evaluate", path, *quick, "--runs=1", "--k=2")[1],
        cli("train", path, *quick, "--save", saved)[1],
        cli("predict", saved, path)[1],
        cli("predict", saved, CASES / "coats.csv")[2],
        cli("evaluate", tmp_path / "a\x1b[2Jb")[2],
    ]
    assert [(r"a\x1b[2Jb" in text, "\x1b" in text) for text in texts] == [(True, False)] * 7


def test_every_new_row_is_answered():
    predictor = train_predictor(CASES / "dogs.csv", target="size", **QUICK)
    rows = list(zip(*(map(int, cells("new-dogs.csv", name)) for name in ("kg", "age"))))
    assert len(rows) == 6
    assert predictor.probabilities(CASES / "new-dogs.csv") == predictor.probabilities(rows)


def test_an_unseen_category_is_missing():
    predictor = train_predictor(CASES / "coats.csv", target="size", **QUICK)
    with pytest.warns(UserWarning, match=r"line 3, column 2 \(coat\): 'curly'.*1 row") as caught:
        found = predictor.probabilities(CASES / "new-coats.csv")
    assert found == predictor.probabilities([[31, "short"], [7, None], [10, "long"]])
    assert caught[0].filename == __file__
