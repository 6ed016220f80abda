import re

import pytest
from support import OR, ROOT, XOR

from neuralobj import InputError, read_data

FILES = ROOT / "neuralobj" / "data" / "files"

CLEAN = """size,colour,weight,kind
1.5,red,10,apple
2.25,green,1200,pear
3,red,?,apple
4.5,blue,40,pear
5.5,green,50,apple
6.5,red,60,pear
"""
RED, GREEN, BLUE = (0.1, 0.1, 0.9), (0.1, 0.9, 0.1), (0.9, 0.1, 0.1)
EXAMPLES = [
    ((1.5, *RED, 10), (0.1,)),
    ((2.25, *GREEN, 1200), (0.9,)),
    ((3, *RED, None), (0.1,)),
    ((4.5, *BLUE, 40), (0.9,)),
    ((5.5, *GREEN, 50), (0.1,)),
    ((6.5, *RED, 60), (0.9,)),
]
BODY = CLEAN.partition("\n")[2]


def with_first_column(names):
    return "".join(f"{name},{line}\n" for name, line in zip(names, CLEAN.splitlines()))


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "tabs": CLEAN.replace(",", "\t"),
    "lined up": "\n".join("".join(map("{:>9}".format, x.split(","))) for x in CLEAN.split()),
    "lined up, spaces in names": CLEAN.replace(",", "   ").replace("size", "size in cm"),
    "lined up, spaces in cells": CLEAN.replace(",", "   ").replace("red", "ripe red"),
    "markdown": re.sub("(?m)^(.+)$", r"|\1|", CLEAN.replace("\n", "\n---,---\n", 1)).replace(
        ",", "|"
    ),
    "Excel's BOM and sep line": "\ufeffsep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "title": "Fruit, by size\n\n" + CLEAN,
    "padded title": "Fruit,,,\nExported,2026,,\n,,,\n" + CLEAN,
    "units": CLEAN.replace("\n", "\ncm,,g,\n", 1),
    "dashes for units": CLEAN.replace("\n", "\n-,-,-,-\n", 1),
    "a remark in every row": with_first_column(["remark", *["checked"] * 6]),
    "a full stop": CLEAN.replace("10,apple", "10,apple."),
    "group names": "Measured,Measured,Measured,Label\n" + CLEAN,
    "empty rows and comments": CLEAN.replace("\n3,", "\n\n ,,,\n# checked\n3,"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "letter case": CLEAN.replace("kind", " KIND ").replace("3,red", "3, RED "),
    "NA": CLEAN.replace("?", "NA"),
    "empty cell": CLEAN.replace("?", ""),
    "currency": re.sub(r",(\d+),", r",$\1,", CLEAN),
    "total row": CLEAN + "Total,,1360,\n",
    "unlabelled total": CLEAN + "23.25,,1360,\n",
    "total, mean and source": CLEAN + "Total,,1360,\nMean,,272,\n\nSource: a market\n",
    "dates": with_first_column(["when", *(f"2026-01-0{n // 2 + 1}" for n in range(6))]),
    "years as names": CLEAN.replace("size", "2019").replace("weight", "2020"),
    "header twice": CLEAN.replace("\n4.5", "\nsize,colour,weight,kind\n4.5"),
    "names": with_first_column(["name", *"abcdef"]),
    "ids": with_first_column(["fruit_id", 17, 3, 99, 4, 8, 12]),
    "pandas index": with_first_column(["", *range(6)]),
    "R row names": with_first_column(["", *range(1, 7)])[1:].replace(",", " "),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_have_it(write, form):
    table = read_data(write(FORMS[form]), target="kind")
    assert list(table) == EXAMPLES
    assert table.targets[0].labels == ("apple", "pear")


def test_headers_and_their_absence(write):
    assert list(read_data(write(BODY), target=4)) == EXAMPLES
    assert list(read_data(write("A title\n" + BODY), target="4")) == EXAMPLES
    assert list(read_data(write("A title,,,\n" + BODY), target=4)) == EXAMPLES
    assert list(read_data(write("0,1,2,3\n" + BODY), target=4)) == EXAMPLES
    words = "y,n,yes\nn,n,no\ny,y,yes\nn,y,no\n"
    assert (
        len(read_data(write(words), target=3))
        == len(read_data(write("a,b,c\n" + words), target=3))
        == 4
    )


def test_what_is_left_out_is_said(write):
    assert read_data(write("Fruit\n" + FORMS["names"]), target="kind").notes == [
        "Skipped as titles, notes or totals: line 1.",
        "Left out column 1 (name), which only identifies rows.",
    ]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("a\tb\ty\n8.703\t1,2\t1\n2.125\tred\t2\n3.375\tblue\t1\n", [8.703, 2.125, 3.375]),
        ("gene,y\n" + "AA,1\nAa,2\naa,3\n" * 2, ["AA", "Aa", "aa"] * 2),
        ("a,y\n" + "none,none\nsome,all\n" * 3, ["none", "some"] * 3),
        ("dose,b,y\n" + "".join(f"{n},{n % 3},{n}\n" for n in range(12)), list(range(12))),
        ('a,b,y\n1,"foo, ",2\n' + "2,x,3\n" * 30000, [1] + [2] * 30000),
        ("a,b,y\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n", [0, 0, 1, 1]),
    ],
    ids=["commas in words", "letter case", "none", "a counted quantity", "a long file", "AND"],
)
def test_data_that_looks_like_something_else(write, text, column):
    assert read_data(write(text), target="y").inputs[0].values == column


def test_a_rare_first_row_of_words_is_no_header(write):
    text = "overcast,hot,yes\nrain,mild,yes\nsunny,cool,yes\nsunny,mild,no\nrain,cool,no"
    assert len(read_data(write(text), target=3)) == 5


def test_numbers_with_a_regular_word_are_categories(write):
    table = read_data(write("doors,y\n" + "2,1\n3,2\n4,3\n5more,4\n" * 5), target="y")
    assert table.inputs[0].labels == ("2", "3", "4", "5more")


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (CLEAN, None, "say which column.*1 size, 2 colour, 3 weight, 4 kind"),
        (CLEAN, "sort", "no column 'sort'.*1 size"),
        (CLEAN, 0, "no column 0"),
        (CLEAN.replace("size", "kind"), "kind", "more than one column"),
        (CLEAN.replace("40", "4O"), 4, r"line 5, column 3 \(weight\): '4O'"),
        (CLEAN.replace("40", "inf"), 4, "line 5, column 3"),
        (CLEAN.replace("40", "1e999999999"), 4, "line 5, column 3"),
        (CLEAN.replace("blue,", ""), 4, "line 5: has 3 columns where most lines have 4"),
        (CLEAN.replace("4.5", '"4,5"'), 4, "line 5, column 1.*decimal mark"),
        (CLEAN.replace("4.5", "4,5"), 4, "line 5: .*decimal commas"),
        ("a,b\n1,5,2,5\n3,5,4,5\n2,5,1,5\n", 2, "line 1: .*decimal commas"),
        ("a;b\n1,500;1\n2,250;2\n", 2, "line 2, column 1.*decimal mark or a thousands mark"),
        ("a;b;c\n1,5;2.5;1.065\n2,5;3.5;735\n", 1, "line 2, column 3.*thousands mark"),
        ("a;y\n1.250 \u20ac;2\n950 \u20ac;4\n", 2, "line 2, column 1.*thousands mark"),
        (CLEAN.replace("1200,pear", '1200,"pear'), 4, "line 3: a quotation mark is left open"),
        (
            CLEAN.replace("size", "größe").encode("cp1252"),
            "größe",
            "no column .* the columns are 1 gr",
        ),
        ('a,y\n1,no\n2,yes\n4,"yes\n5,no\n', 2, "line 4: a quotation mark is left open"),
        ('a,b,y\n1,",2\n3,x,4\n5,",6\n7,x,8\n', 3, "line 2: a quotation mark is left open"),
        ("1\n2\n", 1, "only one column"),
        ("name,y\n" + "".join(f"{x},1\n" for x in "abcdef"), "y", "no column is left"),
        ("'(((1 2) (1)) ((1) (1)))", None, "example 2: has 1 input"),
    ],
)
def test_errors_name_the_place(write, text, target, message):
    with pytest.raises(InputError, match=rf"file\.txt: .*{message}"):
        read_data(write(text), target=target)


def test_lisp_and_scheme_files(write):
    lisp = ";; XOR\n(defparameter *xor*\n'(((0.1 0.1) (0.1)) ((0.9 0.1) (0.9))))"
    assert list(read_data(write(lisp))) == XOR[:2]
    assert list(read_data(ROOT / "transcripts" / "example-1.scm")) == OR


def test_the_published_files_read_as_they_are():
    mpg = read_data(FILES / "auto-mpg.data", target=1)
    assert (len(mpg), mpg[32]) == (398, ((4, 98, None, 2046, 19, 71, 1), (25,)))
    assert mpg.notes == ["Left out column 9, which only identifies rows."]
    assert len(read_data(FILES / "house-votes-84.data", target=1)) == 435
    assert read_data(FILES / "wine.data", target=1)[177][1] == (3,)


def test_a_wild_value_at_one_end_does_not_hide_one_at_the_other():
    table = read_data(([-5000, 21, 22, 23, 24, 25, 26, 7000], [0, 1] * 4))
    assert table.inputs[0].wild_values() == [-5000, 7000]
