"""Tables that invite a wrong guess. Each kind is here as a file in cases/, and again as text."""

import random
import sys
from pathlib import Path

import pytest

from neuralobj import InputError, read_data
from neuralobj.extras import progress

CASES = Path(__file__).parent / "cases"


def lines(header, row, count=12):
    return header + "\n" + "".join(row(n) + "\n" for n in range(count))


def shape(table):
    return len(table), [column.name for column in table.inputs]


SHIFTS = [f"{shift} shift {what}" for shift in ("Day", "Night") for what in ("Staff", "Hours")]


@pytest.mark.parametrize(
    ("name", "options", "rows", "inputs"),
    [
        ("id-leak.csv", {"target": "y"}, 60, ["temp", "pulse"]),
        ("summary-rows.csv", {"target": "y"}, 20, ["x"]),
        ("two-tables.csv", {"target": "Spend"}, 8, ["Item"]),
        ("minus-rows.csv", {"target": "active"}, 40, ["A", "B", "C"]),
        ("nox.csv", {"target": "ozone"}, 40, ["CO", "NO"]),
        ("area-m2.csv", {"target": "price"}, 40, ["area", "rooms"]),
        ("spectra.csv", {"target": 5}, 20, ["400", "410", "420", "430"]),
        ("two-row-header.csv", {"target": "Output"}, 12, ["Site", *SHIFTS]),
        ("code-column.csv", {"target": "won"}, 12, ["age"]),
        ("quoted-semicolon.csv", {"target": "size"}, 12, ["len", "tags", "wid"]),
        ("trailing-comma.csv", {"target": "size"}, 12, ["len", "wid"]),
        ("double-tab.txt", {"target": 3}, 12, ["column 1", "column 2"]),
        ("short-header.data", {"target": 1}, 12, ["LEN", "WID"]),
        ("comments.arff", {"target": "size"}, 12, ["len", "wid"]),
        ("gate.train", {}, 4, ["input 1", "input 2"]),
        ("solution.lisp", {"variable": "*gate*"}, 4, ["input 1", "input 2"]),
        ("solution.lisp", {"variable": "Ballots"}, 4, ["input 1", "input 2", "input 3"]),
    ],
)
def test_files_that_are_read(name, options, rows, inputs):
    assert shape(read_data(CASES / name, **options)) == (rows, inputs)


def test_the_values_in_those_files():
    assert read_data(CASES / "thousands.csv", target="cost")[2] == ((7,), (6755,))
    assert read_data(CASES / "area-m2.csv", target="price")[0] == ((65, 1), (200,))
    assert read_data(CASES / "double-tab.txt", target=3)[4] == ((1.28, 1.09), (1,))
    assert read_data(CASES / "gate.train")[1] == ((0, 1), (1,))
    genes = read_data(CASES / "genotype.csv", target=2, categories=["genotype"])
    assert len(genes.targets[0].labels) == 5


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("below-limit.csv", "y", r"line 2, column 1 \(lead\): '<0.5'.*--categories 1"),
        ("german-thousands.csv", "y", r"line 2, column 1 \(Preis\).*thousands.*--numbers 1"),
        ("genotype.csv", "genotype", "line 3, column 2.*--categories 2"),
        ("solution.lisp", None, r"\*gate\*, \*ballots\*.*--variable"),
    ],
)
def test_files_that_stop(name, target, message):
    with pytest.raises(InputError, match=message):
        read_data(CASES / name, target=target)


PETS = "pet,a,y\nRex,2,1\nBo,4,1\nRex,4,3\nBo,6,7\n"
BLOCK = "shop,a,y\nx,1,5\nz,2,6\nx,4,2\nSubtotal,7,13\n"
READ = {
    "summaries": (PETS + "Sum,16,12\nAverage,4,3\nStDev,1.63,2.83\nMax,6,7\n", 4, ["pet", "a"]),
    "summaries in German": (PETS + "Summe,16,12\nMittelwert,4,3\n", 4, ["pet", "a"]),
    "a longer label": (PETS + "Overall mean,4,3\n", 4, ["pet", "a"]),
    "a currency's code": (lines("cost,y", lambda n: f"USD {n * n},{n}"), 12, ["cost"]),
    "a late remark": ("a,y,\n" + "1,2,\n" * 300 + "3,4,x\n", 301, ["a", "column 3"]),
    "a dog called Max": (PETS + "Max,3,2\n", 5, ["pet", "a"]),
    "a grade called average": (PETS + "average,4,3\naverage,1,1\n", 6, ["pet", "a"]),
    "subtotals": (BLOCK + BLOCK[9:] + "Total,14,26\n", 6, ["shop", "a"]),
    "signs": ("p;q;y\n" + "-;-;-\n+;-;+\n-;+;+\n" * 2, 6, ["p", "q"]),
    "an index": (lines("a,index,y", lambda n: f"{n % 3},{n * 7 % 12}.5,{n}"), 12, ["a", "index"]),
    "a long unit": (lines("v,y", lambda n: f"{n * n} kilometres,{n}"), 12, ["v"]),
    "groups": ("Left,,Right,,y\nlo,hi,lo,hi,\n" + "1,2,3,4,5\n2,1,4,3,6\n" * 2, 4,
               ["Left lo", "Left hi", "Right lo", "Right hi"]),
    "tickets": (lines("t,a,y", lambda n: f"{'' if n % 4 else 'PC '}{n * 37},{n % 3},1"), 12, ["a"]),
    "bars inside": (lines("a,tags,y", lambda n: f"{n % 5},p|{'qr'[n % 2]},{n}"), 12, ["a", "tags"]),
    "trailing semicolons": ("a;y\n1;2;;\n3;4;;\n5;7;;\n", 3, ["a"]),
    "tabs that line up": ("a\tb\ty\n1\t\t\t2\t3\n4\t5\t6\n7\t8\t8\n", 3, ["a", "b"]),
    "R's row names": (lines("a,y", lambda n: f"r{n},{n}.5,{n % 2}"), 12, ["a"]),
    "years": (lines("Jahr,a,y", lambda n: f"{1990 + n},{n % 3},{n}"), 12, ["Jahr", "a"]),
    "Max, with a category": ("pet,a,y\nRex,8,s\nBo,30,b\nFifi,5,s\nMax,30,b\n", 4, ["pet", "a"]),
    "Max, with one number": ("pet,y\nRex,8\nBo,30\nRex,5\nMax,30\n", 4, ["pet"]),
    "quarters": (lines("q,y", lambda n: f"{2020 + n % 2} Q{1 + n % 4},{n}"), 12, ["q"]),
    "commas in a long cell": ('a,t,y\n' + '1,"x\nb, c, d, e",2\n3,z,4\n' * 2, 4, ["a", "t"]),
    "roll numbers": (lines("Roll No,a,y", lambda n: f"{n * n + 7},{n % 3},{n}"), 12, ["a"]),
    "visits": (lines("patient,a,y", lambda n: f"P{n // 3},{n % 5},{n}"), 12, ["a"]),
    "school subjects": (lines("subject,a,y", lambda n: f"{'ABC'[n % 3]}rt,{n % 5},{n}"), 12,
                        ["subject", "a"]),
    "three shops": (lines("shop_id,a,y", lambda n: f"{'ABC'[n % 3]},{n % 5},{n}"), 12,
                    ["shop_id", "a"]),
    "an angle": (lines("roll,a,y", lambda n: f"{n * 7 % 12 - 5},{n % 5},{n}"), 12, ["roll", "a"]),
    "emissions": (lines("e,y", lambda n: f"{n}.5 gCO2,{n}"), 12, ["e"]),
    "Min and Max together": ("g,y\nA,8\nB,30\nA,5\nB,9\nMin,5\nMax,30\nMean,13\n", 4, ["g"]),
    "a group's summaries": ("n,g,y\np,A,2\nq,A,4\np,A,6\nMean,A,4\nSD,A,2\n", 3, ["n"]),
    "a note with a comma": (PETS + "\nNote: the scales stuck, redo it\n", 4, ["pet", "a"]),
    "dates as numbers": (lines("date,a,y", lambda n: f"{20260101 + n},{n % 3},1"), 12,
                         ["date", "a"]),
    "first names": (lines("First name,a,y", lambda n: f"{'ABC'[n % 3]}nn,{n % 5},{n}"), 12, ["a"]),
    "names that repeat": (lines("name,a,y", lambda n: f"{chr(65 + n % 12)}o,{n % 5},{n}", 24), 24,
                          ["a"]),
    "remarks": (lines("a,said,y", lambda n: f"{n % 5},{f'late by {n}' * (n % 5 == 1)},{n}"), 12,
                ["a"]),
    "ordinals": ("deck,y\n" + "1st,1\n2nd,2\n3rd,4\n" * 9 + "*,3\n", 28, ["deck"]),
    "a lettered id": (lines("id,a,y", lambda n: f"{n or 'A'},{n % 5},{n}"), 12, ["a"]),
    "row names": (lines("rownames,a,y", lambda n: f"{n / 2 or 'x'},{n % 5},{n}"), 12, ["a"]),
    "two indexes": (lines("Unnamed: 0,a,y", lambda n: f"{n % 3},{n}.5,{n}"), 12, ["a"]),
    "serial numbers": (lines("a,caseid,y", lambda n: f"{n % 5},{70 + n},{n % 2}"), 12, ["a"]),
    "a total with a mean in it": (PETS + "Total,16,3\n", 4, ["pet", "a"]),
    "a median": (PETS + "Median,4,2\n", 4, ["pet", "a"]),
    "average as grades": ("g,y\nlow,2\nhigh,4\nabove average,3\nbelow average,1\n" + "low,2\n" * 4,
                          8, ["g"]),
    "an inner diameter": (lines("ID,a,y", lambda n: f"{n}.5 mm,{n % 5},{n}"), 12, ["ID", "a"]),
    "subject 7a": (lines("subject,a,y", lambda n: f"{n // 2 or '7a'},{n}.5,{n}"), 12, ["a"]),
    "months by name": (lines("on,a,y", lambda n: f"Jan {n % 3 + 1} 2020,{n}.5,{n}"), 12, ["a"]),
    "days and months": (lines("MidDate,a,y", lambda n: f"8/{n % 3 + 1},{n}.5,{n}"), 12, ["a"]),
    "fractions": (lines("pipe,a,y", lambda n: f"{n % 3 + 1}/4,{n}.5,{n}"), 12, ["pipe", "a"]),
    "a marsh": (lines("at,a,y", lambda n: f"Marsh {n % 3},{n}.5,{n}"), 12, ["at", "a"]),
    "one number among words": ("term,y\n" + "Fall,1\nFall,2\n" * 3 + "9.95,3\n", 7, ["term"]),
    "an address": ('a,at,y\n1,"Elm St\nAmes, IA, USA",2\n3,z,4\n', 2, ["a", "at"]),
    "a centre point": ("a,b,y\n-1,-1,-2\n1,-1,1\n-1,1,-1\n1,1,2\n0,0,0\n", 5, ["a", "b"]),
    "a firm among others": ("firm,y,trade\nBP,2,oil\nTotal,9,oil\n" + "BP,3,it\n" * 5, 7,
                            ["firm", "trade"]),
    "a long name with gaps": ("land,a,y\nFiji,1,2\nSaint Kitts and Nevis,,\nFiji,2,3\n", 3,
                              ["land", "a"]),
    "a short name with gaps": (PETS + "Fifi,,\n", 5, ["pet", "a"]),
    "units for the first column alone": ("a,b,y\nkg,,\n" + "1,p,s\n2,q,t\n" * 2, 4, ["a", "b"]),
    "titles above two columns": ("Results,\nExported,2024\n,\na,y\n1,2\n3,5\n4,4\n", 3, ["a"]),
    "one name twice": ("a,a,y\n1,2,3\n4,5,7\n", 2, ["a", "a (2)"]),
}  # fmt: skip


@pytest.mark.parametrize("kind", READ)
def test_text_that_is_read(write, kind):
    text, rows, inputs = READ[kind]
    assert shape(read_data(write(text), target="y")) == (rows, inputs)


def test_numbers_as_names_and_as_money(write):
    text = lines("900,950,1000,fat", lambda n: f"0.{n},1.{n},2.{n},{n}")
    assert shape(read_data(write(text), target=4)) == (12, ["900", "950", "1000"])
    text = lines("Before,1 week,2 week,3 week", lambda n: f"{n}.1,{n}.2,{n}.4,{n}.3")
    assert shape(read_data(write(text), target="3 week")) == (12, ["Before", "1 week", "2 week"])
    assert read_data(write("a\ty\n1\t$12,500\n2\t$80\n"), target="y")[0] == ((1,), (12500,))


def test_debits_and_heights(write):
    text = 'h,y\n5\'11",($265.00)\n6\' 1,"$1,200.50"\n'
    assert list(read_data(write(text), target="y")) == [((71,), (-265,)), ((73,), (1200.5,))]


def test_scores_and_dotted_gaps(write):
    table = read_data(write("a,y\n1.5,3 / 10\n..,10 / 10\n2.5,7 / 10\n"), target="y")
    assert list(table) == [((1.5,), (3,)), ((None,), (10,)), ((2.5,), (7,))]


def test_minutes_and_seconds_are_no_height(write):
    with pytest.raises(InputError, match="line 4, column 1"):
        read_data(write("t,y\n5'05,1\n4'10,2\n5'30,4\n"), target="y")


def test_units_as_excel_saves_them_on_windows(write):
    text = "a;b;y\n10,5 m²;£3,5;1\xa0328,39 €\n7,25 m²;£4,0;857,20 €\n"
    table = read_data(write(text.encode("cp1252")), target="y")
    assert list(table) == [((10.5, 3.5), (1328.39,)), ((7.25, 4), (857.2,))]
    assert "--encoding cp1252" in table.notes[0]
    with pytest.raises(InputError, match="--encoding cp1252"):
        read_data(write(text.replace("y", "Größe").encode("cp1252")), target="Größe")


def test_a_letter_stands_for_its_word_only_among_known_pairs(write):
    text = "wind,rain\nN,Y\nNE,Yes\nS,yes\nSW,N\nN,No\nS,No\nN,Yes\n"
    table = read_data(write(text), target="rain")
    assert table.inputs[0].labels == ("N", "NE", "S", "SW")
    assert table.targets[0].values == ["Yes"] * 3 + ["No"] * 3 + ["Yes"]


STOPS = {
    "a cause": (lines("practice,a,y", lambda n: f"{n + 1},{n % 3},{n * n}"), "numbers", [1], 12),
    "nines": (lines("age,y", lambda n: f"{20 + n % 5 if n else 999},{n}"), "numbers", [1], 12),
    "NA as a class": ("y,a\n" + "NA,1\nEU,2\nAS,3\n" * 2, "categories", [1], 6),
    "a count": (lines("case,a,y", lambda n: f"{70 + n + n // 8},{n % 3},1"), "numbers", [1], 12),
    "a limit": (lines("c,y", lambda n: f"{n}.5,1" if n % 4 else ">99,2"), "categories", [1], 12),
    "thousands": ("a;y\n3.400;1\n12;2\n7.125;3\n", "numbers", [1], 3),
    "alleles": ("g,y\n" + "Tt,1\nTT,2\nRr,3\n" * 2, "categories", [1], 6),
    "merged cells": ("g,a,y\nlow,1,2\n,2,3\nhigh,3,1\n,5,2\n", "categories", [1], 4),
    "merged classes": ("g,a,y\n7A,1,2\n,2,3\n7B,3,1\n,5,2\n", "categories", [1], 4),
    "odd capitals": ("w,y\n" + "hid,1\nhId,2\nhod,4\n" * 2, "categories", [1], 6),
    "initials": ("by,y\n" + "H,1\nh,2\nS,4\n" * 2, "categories", [1], 6),
    "a loss": (
        lines("gain,y", lambda n: f"{70 * n * (n % 3) if n else -99},{n % 5}"),
        "numbers",
        [1],
        12,
    ),
    "a list": ('refs,y\n1,0.5\n"4,6",1.5\n2,2.5\n', "numbers", [1], 3),
    "a slip": ("a,b,y\n4O,x,1\n" + "1,x,2\n2,z,3\n" * 3, "ignore", [1], 7),
    "a header": (lines("400,500,600", lambda n: f"0.{n},1.{n},2.{n}"), "header", 1, 12),
}


@pytest.mark.parametrize("kind", STOPS)
def test_a_stop_names_the_option_that_settles_it(write, kind):
    text, option, value, rows = STOPS[kind]
    target = 3 if option == "header" else "y"
    with pytest.raises(InputError, match=f"--{option} 1"):
        read_data(write(text), target=target)
    assert len(read_data(write(text), target=target, **{option: value})) == rows


DOUBTFUL_ROWS = {
    "a firm called Total": ("firm,a,y\nBP,2,oil\nSAP,3,it\nTotal,9,oil\n", 4, 3),
    "a wrong mean": (PETS + "Mean,9,9\n", 6, 5),
    "a total that is only a mean": (PETS + "Total,4,3\n", 6, 5),
    "a total on top": ("pet,a,y\nTotal,80,80\n" + PETS[8:] * 2, 2, 9),
    "a wrong subtotal": (BLOCK + BLOCK[9:].replace("7,13", "70,1") + "x,1,1\n" * 4, 9, 11),
    "Max, with nothing but numbers": (PETS + "Max,6,7\n", 6, 5),
    "one sum beside a name": ("team,y\nA,1\nB,2\nA,3\nB,4\nE,10\n", 6, 5),
    "sums beside a year": ("year,a,y\n" + "2020,2,3\n2021,1,5\n" * 2 + "2022,6,16\n", 6, 5),
    "a second header": ("p,y\nWhere?,Why?\n" + "here,so\nthere,thus\n" * 4, 2, 9),
}


@pytest.mark.parametrize("kind", DOUBTFUL_ROWS)
def test_a_doubtful_row_is_kept_or_skipped_by_its_line(write, kind):
    text, line, rows = DOUBTFUL_ROWS[kind]
    with pytest.raises(InputError, match=f"line {line} .*--skip {line}, or --keep {line}"):
        read_data(write(text), target="y")
    assert len(read_data(write(text), target="y", keep=[line])) == rows
    assert len(read_data(write(text), target="y", skip=[line])) == rows - 1


def test_a_word_in_the_first_row_does_not_make_it_units(write):
    with pytest.raises(InputError, match="line 2 .*--skip 2"):
        read_data(write("name,y\nAnn,absent\nBo,4\nCy,7\nDi,5\n"), target="y")


def test_rows_above_a_word_are_not_taken_for_titles(write):
    with pytest.raises(InputError, match="line 3 could be a header or data"):
        read_data(write("Ann,3\nBo,4\nCy,absent\nDi,5\nEd,2\nFay,7\n"), target=2)


def test_keep_overrules_any_rule(write):
    assert len(read_data(write(PETS + "Total,16,12\n"), target="y", keep=6)) == 5
    assert len(read_data(write(PETS + "-,-,-\nSource: me,,\n"), target="y", keep=[6, 7])) == 6
    assert len(read_data(write("a,b\n" + "x,p\nz,q\n" * 3), target=2, keep=[1])) == 7


def test_skip_takes_a_row_with_all_its_lines(write):
    text = 'a,y\n"How\nlong?",7\n1,2\nstray,,,text\n3,5\n'
    assert list(read_data(write(text), target="y", skip=[2, 5])) == [((1,), (2,)), ((3,), (5,))]


def test_long_files_are_held_to_the_same_rules(write):
    rows = [f"{n % 7}.5 , {n % 11}" for n in range(600)]
    text = "\n".join(["a,y", *rows[:400], "a,y", "# checked", "-,-", *rows[400:], "Source: me"])
    table = read_data(write(text), target="y")
    assert list(table) == [((n % 7 + 0.5,), (n % 11,)) for n in range(600)]
    with pytest.raises(InputError, match="line 403: has 1 column"):
        read_data(write(text.replace("# checked", "checked")), target="y")


@pytest.mark.parametrize("cell", ["1_000", "infinity", "1e999", "0x10"])
def test_only_python_takes_these_for_numbers(write, cell):
    with pytest.raises(InputError, match="line 3, column 1"):
        read_data(write(lines("a,y", lambda n: f"{cell if n == 1 else n * n},{n}")), target="y")


def test_a_long_read_shows_its_progress(write, monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    read_data(write(lines("a,b,y", lambda n: f"{n}.5,{n % 7},{n % 3}", 600)), target="y")
    shown = capsys.readouterr().err
    assert "Reading rows: 83%" in shown
    assert "Reading columns: 67%" in shown


def test_a_negative_code_is_a_gap(write):
    ages = [31, -999, 45, 28, 52, -99, 39, 60, 47, 33]
    path = write(lines("age,y", lambda n: f"{ages[n]},{n % 2}", 10))
    table = read_data(path, target="y")
    assert table.inputs[0].values == [31, None, 45, 28, 52, None, 39, 60, 47, 33]
    assert table.notes == [f"In column 1 (age), took {x} as missing." for x in (-999, -99)]
    assert read_data(path, target="y", numbers=["age"]).inputs[0].values == ages
    balances = [[x] for x in (-120, 300, -99, 45, 999, 800, -5, 0, 12)]
    assert [x for x, _ in read_data((balances, [0, 1, 0] * 3))] == list(map(tuple, balances))


@pytest.mark.parametrize(
    "values",
    [
        [9.99, 19.99, 29.99, 99.99, -99.99],
        [0, 99, 999],
        [99.1, 99.2, 99.3, 99.9],
        [0, 0, 0, 99],
        [-60, -65, -71, -99],
    ],
)
def test_nines_that_fit_their_column_are_numbers(write, values):
    text = lines("a,y", lambda n: f"{values[n % len(values)]},{n % 2}", 10 * len(values))
    assert read_data(write(text), target="y").inputs[0].values == values * 10


def test_options_overrule_the_rules(write):
    path = write("a,b,c\n" + lines("id,zip,land,y", lambda n: f"{n},0{n % 2},{'NA' * (n % 2)},{n}"))
    table = read_data(path, target="y", header=2, numbers="id", categories=["zip", 3])
    assert [column.labels for column in table.inputs] == [(), ("00", "01"), ("NA",)]
    assert len(read_data(write("a,b\nx,p\nz,q\n"), target=2, header=0)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore": ["b"]}, "no column 'b'"),
        ({"ignore": ["y"]}, "target.*cannot be ignored"),
        ({"ignore": ["a"], "numbers": [2]}, "both ignore and numbers"),
        ({"numbers": ["pet"]}, "line 2, column 1"),
        ({"header": 99}, "no rows"),
        ({"skip": [99]}, "a line to skip must be from 1 to 6"),
        ({"keep": ["2"]}, "a line to keep"),
        ({"skip": [2], "keep": [2]}, "line 2 is in more than one"),
        ({"header": 1, "skip": [1]}, "line 1 is in more than one"),
        ({"group": "y"}, "target.*cannot be the group"),
        ({"group": "pet", "ignore": [1]}, "both ignore and group"),
        ({"encoding": "klingon"}, "encoding must be a name"),
        ({"encoding": "rot13"}, "encoding must be a name"),
        ({"encoding": 8}, "encoding must be a name"),
        ({"variable": "x"}, "Scheme or Lisp"),
        ({"ignored": ["a"]}, "no option 'ignored'"),
    ],
)
def test_bad_options(write, options, message):
    with pytest.raises(InputError, match=message):
        read_data(write(PETS), target="y", **options)


def test_a_table_prints_as_it_was_read(write):
    ages = [31, 45, 4500, 28, "", 52, 39, 60, 47, 33]
    text = lines("name,age,town,y", lambda n: f"p{n},{ages[n]},{'AB'[n % 2]},{n}", 10)
    assert str(read_data(write(text), target="y")).splitlines() == [
        "10 rows, 2 inputs",
        "  age   number; 1 missing; wild value 4500 in 1 row",
        "  town  2 categories (A, B)",
        "  y     target; number",
        "Left out column 1 (name), which only identifies rows.",
    ]


def test_random_numbers_come_back_in_any_layout(write):
    rng = random.Random(1)
    for separator, mark in [(",", "."), (";", ","), ("\t", ","), ("|", "."), (" ", ".")] * 4:
        rows = [[round(rng.uniform(-50, 50), 2) for _ in "aby"] for _ in range(rng.randint(2, 9))]
        body = (separator.join(str(x).replace(".", mark) for x in row) for row in ["aby", *rows])
        table = read_data(write("\n".join(body)), target="y")
        assert [[*inputs, *targets] for inputs, targets in table] == rows


LONG = 300  # rows, which is more than a layout is judged from


@pytest.mark.parametrize(
    ("header", "row", "values"),
    [
        ("a,y", lambda n: f"{'pq'[n % 2]}{' ' * (n % 3)},{n}", lambda n: "pq"[n % 2]),
        ("a;y", lambda n: f"{'1,250' if n < LONG - 1 else '1,25'};{n}", lambda n: 1.25),
        ("a;y", lambda n: f"1.{n + 100};{n},5", lambda n: 1100 + n),
        ("a,y", lambda n: f"{n % 7 * 90 or -99},{n}", lambda n: n % 7 * 90 or None),
        ("a,y", lambda n: f"{n**3 // 30_000 or 999},{n % 9}", lambda n: n**3 // 30_000 or 999),
    ],
    ids=["spaces", "a late mark", "the table's mark", "a code in many rows", "a late range"],
)
def test_a_column_is_judged_by_all_its_rows(write, header, row, values):
    table = read_data(write(lines(header, row, LONG)), target="y")
    assert (table.inputs[0].values, table.notes[1:]) == (list(map(values, range(LONG))), [])
    assert "' as '" not in str(table)


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        (PETS + "Total,16,12\n", {"categories": ["pet"]}, 5),
        ("g,a,y\n" + "p,1e300,1\nq,-1e300,2\n" * 2 + "Variance,1,1\n", {}, 5),
        ("g,y\n" + "A,1\nB,2\n" * 2 + "A.,4\n", {}, 5),
    ],
)
def test_rows_that_stay(write, text, options, rows):
    assert len(read_data(write(text), target="y", **options)) == rows


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PETS + "The dog next door,5\n", {}, "line 6: has 2 columns"),
        ("a;b;y\n1.250;1,5;2.5\n2.125;2,5;3.5\n", {}, "column 1.*thousands mark"),
        ("a,y\n<5,>9\n1,2\n3,4\n5,7\n", {}, "line 2, column 1"),
        ("a\x1b,y\n1,2\n3,4\n4O,7\n", {}, r"column 1 \(a\\x1b\)"),
        (lines("a,y", lambda n: f"w{n},{n}", 1001), {"categories": "a"}, "limit of 1000"),
    ],
)
def test_rows_and_columns_that_are_refused(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read_data(write(text), target="y", **options)


def test_a_long_column_keeps_its_words_and_gaps_in_place(write):
    words = random.Random(1).choices(["", "red", "green", "blue"], k=9000)
    table = read_data(write(lines("a,y", lambda n: f"{words[n]},{n % 7}", 9000)), target="y")
    assert table.inputs[0].values == [word or None for word in words]
