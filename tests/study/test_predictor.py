import csv
import enum
import io
import json
import math
import random
import warnings

import pytest
from support import ROOT, XOR, python

from neuralobj import (
    InputError,
    create_two_layer_net,
    load_predictor,
    read_data,
    train_predictor,
)
from neuralobj.backprop import scale_data

pytestmark = pytest.mark.usefixtures("brief")

CASES = ROOT / "tests" / "tables" / "cases"
FIXTURE = ROOT / "tests" / "saved" / "predictor-v1.json"
QUICK = {"hidden": 2, "seed": 1}


def test_a_one_hot_target_that_is_not_in_the_layout():
    """The file and the answers are those of 0.2.0."""
    predictor = load_predictor(FIXTURE.with_name("predictor-v1-one-hot.json"))
    assert predictor([[i / 7, (i * 3 % 5) / 4] for i in range(6)]) == [3, 1, 3, 1, 1, 3]


def test_version_1_means_what_its_fields_say():
    saved = json.loads(FIXTURE.read_text())
    encoded = [1200, 0.1, 0.9, 0.1]  # grams; then green, red and yellow
    i = [(encoded[s["place"]] - s["mean"]) / s["deviation"] for s in saved["input_scales"]]

    def layer(w, x):
        return [1 / (1 + math.exp(-sum(a * b for a, b in zip(row, x)))) for row in w]

    outputs = [layer(net["W"], layer(net["V"], [net["bias"], *i]))[0] for net in saved["nets"]]
    melon = (sum(outputs) / len(outputs) - 0.1) / 0.8
    found = load_predictor(FIXTURE).probabilities([1200, "red"])
    assert found == pytest.approx({"apple": 1 - melon, "melon": melon})


def test_predictors_saved_by_0_2_0_give_the_answers_that_they_gave_there():
    def saved(name):
        return load_predictor(FIXTURE.with_stem(f"predictor-v1-{name}"))

    def same(expected):
        return pytest.approx(expected, rel=1e-13)  # platforms round exp in different ways

    prices = saved("plain")([["61,5 m2", None, "Mill"], [100, 50, "low"], [None, 20, None]])
    assert prices == same([65.21979955206658, 179.5528448255731, 158.9948850822783])
    streets = saved("classes").probabilities([61, None, 70])
    assert streets == same({"High": 0.764766666077416, "Low": 0.23523333392258408, "Mill": 0.0})
    assert saved("targets")([7.5, 0]) == same([13.162597951244026, 1.3342808882645576])


def test_from_a_table_to_another_process(cli, write, tmp_path):
    path, saved = CASES / "nox.csv", tmp_path / "ozone.json"
    status, out, _ = cli("train", path, "--target=ozone", "--hidden=2", "--seed=1", "--save", saved)
    assert (status, out.split("\n")[0]) == (0, "40 rows, 2 inputs")
    done = python(f"import neuralobj; print(neuralobj.load_predictor({str(saved)!r})([0.3, 9]))")
    assert float(done.stdout) == train_predictor(path, target="ozone", **QUICK)([0.3, 9])


@pytest.mark.parametrize(
    "text",
    [
        "grams,colour\n1900.5,green\n150,red\n",
        "Colour;kind;GRAMS\nGreen;x;1.900,5 g\nred;;150 g\n",
        'New fruit\n\nname,grams,colour,extra\nq,"1,900.5",green,1\nr,150,red,2\n',
        "@relation r\n@attribute colour {red,green}\n@attribute grams real\n@data\n"
        "green,1900.5\nred,150\n",
    ],
)
def test_new_files_go_by_name(write, text):
    predictor = load_predictor(FIXTURE)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of the title
        found = predictor.probabilities(write(text))
    assert found == predictor.probabilities([[1900.5, "green"], [150, "red"]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grams,colour\n2,pink\n", r"line 2, column 2 \(colour\): 'pink'.*green, red"),
        ("grams,name\n1,red\n", "no column 'colour'"),
        ("grams,colour\n1 kg,red\n", "line 2, column 1.*another unit"),
        ("grams,colour\n4O,red\n5,red\n6,red\n", "line 2, column 1"),
        ("grams,colour,grams\n1,red,2\n", "more than one column is 'grams'"),
        ("1,red\n2,red\n", "no header"),
    ],
)
def test_bad_new_files(cli, write, text, message):
    with pytest.raises(InputError, match=message):
        load_predictor(FIXTURE)(write(text))
    assert cli("predict", FIXTURE, write(text))[:2] == (2, "")


def test_new_rows_are_not_guessed_at_afresh(write):
    predictor = train_predictor(write("n;y\n1.250,5;1,5\n80;2,5\n700;4\n"), target="y", **QUICK)
    assert predictor(write("n\n1.250\n")) == predictor([[1250]])
    doors = write("doors,y\n" + "2,1\n4,2\nmore,7\n" * 3)
    predictor = train_predictor(doors, target="y", **QUICK)
    assert predictor(write("doors\n4\n2\n")) == predictor([["4"], [2]])


def test_without_a_header_columns_go_by_place(write):
    predictor = train_predictor(CASES / "double-tab.txt", target=1, **QUICK)
    assert predictor(write("9 3.5 1\n")) == predictor(write("3.5,1\n")) == predictor([[3.5, 1]])


@pytest.mark.filterwarnings("ignore:row 1. [tT] is")
def test_names_that_differ_only_in_case():
    predictor = train_predictor(CASES / "case-columns.csv", target="y", **QUICK)
    assert predictor({"T": 50, "t": 2}) == predictor([2, 50]) != predictor([50, 2])
    with pytest.raises(InputError, match="no column 't'"):
        predictor({"T": 50})


def test_a_column_that_varies_by_rounding_is_constant():
    predictor = train_predictor(CASES / "near-constant.csv", target="y", **QUICK)
    assert predictor([2, 0.3001]) == "hi"
    x = [[n, 1e9 * (1 + n % 2 * 2e-16)] for n in range(8)]
    predictor = train_predictor((x, [n / 3 for n in range(8)]), **QUICK)
    assert predictor([3, 1e9]) == predictor([3, 2e9])


def test_predict_keeps_text_as_text_and_numbers_as_numbers(cli, write):
    status, out, _ = cli("predict", FIXTURE, write("=n,grams,colour\n=1+1,-5,red\n007,2e3,green\n"))
    assert status == 0
    assert list(csv.reader(out.splitlines())) == [
        ["'=n", "grams", "colour", "predicted"],
        ["'=1+1", "-5", "red", "apple"],
        ["007", "2e3", "green", "melon"],
    ]


def test_predict_answers_every_row_that_is_not_empty(cli, write):
    rows = ["Max,150,red", "Total,2000,pink", "Mean,,", '"Lee, ""Al""","1,900.5",green']
    status, out, err = cli("predict", FIXTURE, write("name,grams,colour\n" + "\n,,\n".join(rows)))
    answers = load_predictor(FIXTURE)([[150, "red"], [2000, None], [None, None], [1900.5, "green"]])
    assert (status, out.splitlines()[1:]) == (0, [f"{r},{a}" for r, a in zip(rows, answers)])
    assert "warning: line 4, column 3 (colour): 'pink'" in err


@pytest.mark.parametrize("seed", range(5))
def test_predict_s_output_reads_back_as_the_cells_that_came(cli, write, seed):
    rng, table = random.Random(seed), io.StringIO()
    notes = ["x" + "".join(rng.choices("a,\"\n;' ", k=4)) + "y" for _ in range(20)]
    rows = [[f"{rng.uniform(150, 900):.2f}", "red", note] for note in notes]
    csv.writer(table).writerows([["grams", "colour", "a, b"], *rows])
    found = list(csv.reader(io.StringIO(cli("predict", FIXTURE, write(table.getvalue()))[1])))
    assert [row[:-1] for row in found] == [["grams", "colour", "a, b"], *rows]


def test_a_new_file_takes_options(cli, write):
    path = write(
        "Gr\u00f6\u00dfe,grams,colour\n\u00e4,150,red\nnot a row\nb,2000,green\n".encode("cp1252")
    )
    out = cli("predict", FIXTURE, path, "--encoding", "cp1252", "--skip", 3)[1]
    assert out.splitlines()[1:] == ["\u00e4,150,red,apple", "b,2000,green,melon"]
    assert load_predictor(FIXTURE)(path, encoding="cp1252", skip=[3]) == ["apple", "melon"]
    with pytest.raises(InputError, match="skip does not apply"):
        load_predictor(FIXTURE)([[150, "red"]], skip=[1])


def test_a_long_file_is_answered_in_order(monkeypatch):
    rows, predictor = [[grams, "red"] for grams in range(200, 2000, 100)], load_predictor(FIXTURE)
    monkeypatch.setattr("neuralobj.study.predictor.BATCH", 7)
    assert predictor.probabilities(rows) == list(map(predictor.probabilities, rows))


@pytest.mark.parametrize("labels", [(False, True), ("01", "02"), (1.0, 2.0), (3, "3")])
def test_labels_come_back_as_they_went_in(labels, tmp_path):
    x = [-3, -2, -1, 1, 2, 3]
    train_predictor((x, [labels[n > 0] for n in x]), **QUICK).save(tmp_path / "p")
    assert repr(load_predictor(tmp_path / "p")([[-3], [3]])) == repr(list(labels))


def test_labels_of_any_type_are_predicted_but_not_saved(tmp_path):
    side = enum.Enum("Side", "LEFT MIDDLE RIGHT")
    predictor = train_predictor(([-1, 0, 1] * 2, list(side) * 2), **QUICK)
    shares = predictor.probabilities([1])
    assert sum(shares.values()) == pytest.approx(1)
    assert max(shares, key=shares.get) is predictor([1]) is side.RIGHT
    with pytest.raises(InputError, match="only text"):
        predictor.save(tmp_path / "p")


@pytest.mark.parametrize("name", ["pandas", "polars"])
def test_frames_go_by_name(name):
    frame = pytest.importorskip(name).DataFrame({"colour": ["red", None], "grams": [150, 2000]})
    assert load_predictor(FIXTURE)(frame) == ["apple", "melon"]


def test_a_row_of_a_frame_goes_by_its_labels():
    frame = pytest.importorskip("pandas").DataFrame([[1, 9, 0.5], [4, 2, 3.5], [7, 5, 1.5]])
    predictor = train_predictor(frame, target=2, **QUICK)
    assert predictor(frame.iloc[0][[2, 1, 0]]) == predictor([1, 9])


def test_saving_spares_other_files(cli, write):
    path = write("a,y\n1,2\n3,5\n")
    with pytest.raises(InputError, match="left as it is"):
        load_predictor(FIXTURE).save(path)
    assert cli("train", path, "--target", "y", "--save", path)[:2] == (2, "")
    assert len(read_data(path, target="y")) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "newer neuralobj"),
        ("neuralobj-predictor", "neuralobj-net", "not a saved predictor"),
        ('"place": 3', '"place": 4', "place must be from 0 to 3"),
        ('"W": [[', '"W": [[1, ', "W, row 1: has 3 weights"),
        ('"red"', '"green"', "must all differ"),
        ('"output_bias": false', '"output_bias": true', "W, row 1"),
    ],
)
def test_damaged_files(write, old, new, message):
    with pytest.raises(InputError, match=message):
        load_predictor(write(FIXTURE.read_text().replace(old, new)))


def test_raw_inputs_that_saturate_a_net_are_pointed_out():
    birds = [([39.1, 18.7, 181, 3750], 0.1), ([46.1, 13.2, 211, 4500], 0.9)]
    with pytest.warns(UserWarning, match="saturated on every example.*scale_data"):
        create_two_layer_net(4, 5, 1, epochs=1, seed=1)("train", birds)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        create_two_layer_net(4, 5, 1, epochs=1, seed=1)("train", scale_data(birds))
        create_two_layer_net(2, 2, 1, epochs=1, seed=1, initial_bounds=900)("train", XOR)


def test_a_negative_code_in_a_new_row_is_a_gap():
    predict = train_predictor(([[n] for n in range(10, 20)], range(10)), epochs=5, **QUICK)
    with pytest.warns(UserWarning, match="took -999 as missing"):
        assert predict([-999]) == predict([None])


def test_a_new_row_may_spell_out_a_letter(write):
    rows = "".join(f"{'YN'[n % 2]},{n % 3},{n % 2}\n" for n in range(8))
    predictor = train_predictor(write("wet,a,label\n" + rows), target="label", **QUICK)
    assert predictor.probabilities(["yes", 1]) == predictor.probabilities(["Y", 1])
    assert predictor.probabilities(["yes", 1]) != predictor.probabilities(["No", 1])
