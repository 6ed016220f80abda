"""Data that says what it is: ARFF, FANN, Lisp, DataFrames and (X, y)."""

import pytest
from support import needs

from neuralobj import InputError, read_data

ARFF = """% A comment
@RELATION 'two words'
@Attribute 'petal length' REAL % in cm
@attribute legs integer
@attribute grade {1, 2, 'NA', "it's, so"}
@attribute class{no,yes}
@DATA
1.250, 1, 2, yes
?,2,NA,no
% another
3,3,"it's, so",?
{0 4, 3 yes}
"""


def test_arff(write):
    table = read_data(write(ARFF), target="class")
    assert {column.name: column.values for column in table.inputs + table.targets} == {
        "petal length": [1.25, None, 3, 4],
        "legs": [1, 2, 3, 0],
        "grade": ["2", "NA", "it's, so", "1"],
        "class": ["yes", "no", None, "yes"],
    }


def test_arff_dates_weights_and_escapes(write):
    text = r"""@relation r
    @attribute seen date "yyyy"
    @attribute id integer
    @attribute said {'a\tb', 'it\'s', 'c\\n', '50\%'}
    @attribute y real
    @data
    2001, 1, 'a\tb', 5, {2.5}
    2002, 2, "it's", 6
    {0 2001, 1 3, 2 'c\\n', 3 7}, {1}
    2002, 4, '50\%', 8
    """
    table = read_data(write(text), target="y")
    assert [column.values for column in table.inputs] == [["a\tb", "it's", "c\\n", "50%"]]
    assert table.targets[0].values == [5, 6, 7, 8]
    assert table.notes == [
        "Left out the rows' weights; every row counts the same.",
        "Left out column 1 (seen), which holds dates or times; to use them, write them as plain"
        " numbers.",
        "Left out column 2 (id), which only identifies rows.",
    ]
    with pytest.raises(InputError, match="line 7: the weight is 'x'"):
        read_data(write(text.replace("2.5", "x")), target="y")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2,NA", "2,7", r"line 9, column 3 \(grade\): '7' is not among"),
        ("1.250", "wide", r"line 8, column 1 \(petal length\): 'wide' is not a finite"),
        ("?,2,", "2,", "line 9: has 3 values; expected 4"),
        ("integer", "relational", "line 4: expected a name"),
        ("2,NA", "2,'NA", "line 9: a quotation mark is left open"),
        ("@DATA", "@DADA", "line 7: expected @attribute or @data"),
        ("{no,yes}", "{no,yes", "line 6: expected a name"),
        ("3 yes}", "3}", "line 12: expected a sparse row"),
        (ARFF.partition("@DATA")[2], "", "no rows of data"),
        ("3 yes", "9 yes", "line 12: there is no attribute 9"),
    ],
)
def test_bad_arff(write, old, new, message):
    with pytest.raises(InputError, match=message):
        read_data(write(ARFF.replace(old, new)), target="class")


def test_fann(write):
    text = "2 1 2\n-1 \n0 1\n0.5 \n1 0\n"
    assert list(read_data(write(text))) == [((-1,), (0, 1)), ((0.5,), (1, 0))]
    with pytest.raises(InputError, match="promises 3 examples"):
        read_data(write("3" + text[1:]))
    with pytest.raises(InputError, match="example 2.*'O.5' is not a"):
        read_data(write(text.replace("0.5", "O.5")))
    assert len(read_data(write("2 3 3\n1 5 6\n7 8 1\n"), target=3)) == 3  # a table, after all


def test_a_data_set_in_a_whole_program(write):
    program = """(defun show (x) "Prints x;
      (with a bracket" (format t "~a" #\\() `(,x ,@x))
    (defparameter *names* '(a b))
    (defparameter *set* '(((1 2) (0)) ((3 4) (1))))"""
    assert list(read_data(write(program))) == [((1, 2), (0,)), ((3, 4), (1,))]
    with pytest.raises(InputError, match=r"no data set other; the text defines \*set\*"):
        read_data(write(program), variable="other")


def test_x_and_y():
    table = read_data(([[1, "a;b"], [float("nan"), "NA"], [3, "a;b"]], ["01", "02", "01"]))
    assert [column.values for column in table.inputs] == [[1, None, 3], ["a;b", "NA", "a;b"]]
    assert table.targets[0].labels == ("01", "02")
    with pytest.raises(InputError, match="X has 3 rows, and y has 1"):
        read_data(([1, 2, 3], [1]))
    with pytest.raises(InputError, match="X, row 2: expected 2 values"):
        read_data(([[1, 2], [3], [4, 5]], [1, 2, 3]))
    with pytest.raises(InputError, match="row 2, column 1: inf is not a finite"):
        read_data(([1, float("inf"), 3], [1, 2, 3]))
    with pytest.raises(InputError, match="several targets must all be numbers"):
        read_data(([1, 2, 3], [[1, 2], [3, float("nan")], [5, 6]]))
    assert read_data(([1, 2, 3], [("a", 1), ("b", 2), ("a", 1)])).targets[0].width == 1
    with pytest.raises(InputError, match="row 2, column 1: 'x' stands among numbers"):
        read_data(([1, "x", 3], [1, 2, 3]))


@needs("pandas")
@pytest.mark.parametrize("first", [0, 1])
def test_pandas_labels_are_not_places(first):
    import pandas

    rows = [[5.5, 1, 7, 2], [6.5, 2, 9, 4]]
    frame = pandas.DataFrame(rows, columns=range(first, first + 4))
    assert read_data(frame, target=3).targets[0].values == [row[3 - first] for row in rows]
    with pytest.raises(InputError, match="no column"):
        read_data(frame, target=4 - 4 * first)


@pytest.mark.parametrize("name", ["pandas", "polars"])
def test_a_frame_keeps_its_types(name):
    import datetime

    frame = pytest.importorskip(name).DataFrame(
        {
            "a": [1.5, None, 3.0],
            "code": ["01", "x;y", None],
            "when": [datetime.datetime(2020, 1, day) for day in (1, 2, 2)],
            "y": [True, False, True],
        }
    )
    table = read_data(frame, target="y")
    assert [column.values for column in table.inputs] == [[1.5, None, 3], ["01", "x;y", None]]
    assert list(map(repr, table.targets[0].labels)) == ["False", "True"]
    pair = read_data((frame[["a", "code"]], frame["y"]))
    assert list(pair) == list(table)


@needs("polars")
@pytest.mark.filterwarnings("error")
def test_a_lazy_frame_is_collected():
    import polars

    frame = polars.LazyFrame({"a": [1.5, 2.5, 4.0], "y": ["p", "q", "p"]})
    expected = [((1.5,), (0.1,)), ((2.5,), (0.9,)), ((4.0,), (0.1,))]
    assert list(read_data(frame, target="y")) == expected
    assert list(read_data((frame.select("a"), frame.select("y")))) == expected


@needs("pandas")
def test_periods_and_durations_are_left_out_as_dates():
    import pandas

    frame = pandas.DataFrame({"a": [1.5, 2.5, 4.0, 1.0], "y": [1, 2, 4, 3]})
    frame["quarter"] = pandas.PeriodIndex(["2020Q1", "2020Q2"] * 2, freq="Q")
    frame["wait"] = pandas.to_timedelta([1, 1, 2, 2], unit="D")
    table = read_data(frame, target="y")
    assert [column.name for column in table.inputs] == ["a"]
    assert ["holds dates" in note for note in table.notes] == [True, True]


@needs("pandas")
def test_a_categorical_column_may_be_a_group():
    import pandas

    hens = [n // 4 for n in range(32)]
    frame = pandas.DataFrame({"hen": pandas.Categorical(hens), "kg": [n / 7 for n in range(32)]})
    frame["feed"] = ["AB"[hen % 2] for hen in hens]
    with pytest.raises(InputError, match="--group 1"):
        read_data(frame, target="feed")
    assert read_data(frame, target="feed", group="hen").groups == hens
