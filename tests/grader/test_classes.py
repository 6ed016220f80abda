"""A class as it is downloaded: who the students are, what is unpacked, and what is written."""

import csv
import io
import json
import os
import random
import tarfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from neuralobj import InputError, grade
from neuralobj.grader import archives

SIGMOID = "import math\ndef sigmoid(u):\n    return 1 / (1 + math.exp(-u))\n"
ONE = SIGMOID + "def back_propagate(datum, alpha, v, w): return 0\n"  # scores 1
TWO = ONE + "def net_error(o, c): return sum((a - b) ** 2 for (a,), (b,) in zip(o, c)) / 2\n"
LOADS = "from {} import sigmoid\ndef back_propagate(datum, alpha, v, w): return 0\n"  # scores 1


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def here(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def make(files, path="class"):
    if path.endswith(".zip"):
        Path(path).write_bytes(zipped(files))
        return path
    for name, content in files.items():
        Path(path, name).parent.mkdir(parents=True, exist_ok=True)
        Path(path, name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture
def rows(cli):
    def rows(files, path="class", *options):
        _, out, _ = cli("grade", make(files, path), "--format", "json", *options)
        return {row["student"]: row for row in json.loads(out)}

    return rows


def scores(rows):
    return {name: (row["score"], row["max_score"]) for name, row in rows.items()}


@pytest.mark.parametrize("path", ["class", "submissions.zip"])
def test_canvas(rows, path):
    found = rows(
        {
            "amesann_11_999_hw4.py": ONE,
            "amesann_LATE_11_1000_hw4-1.py": TWO,
            "amesann_11_998_report.pdf": "%PDF",
            "bellbo_12_501_main.py": LOADS.format("helper"),
            "bellbo_12_502_helper.py": "",
            "bellbo_12_503_helper-1.py": SIGMOID,
            "bellbo_13_504_hw-4.py": ONE,
            "bellbo_13_505_hw-4-1.py": TWO,
            "cruzcy_14_506_report.docx": "PK",
            "dunndi_15_507_hw4.zip": zipped({"hw4/hw4.py": TWO, "__MACOSX/hw4/._hw4.py": "\0"}),
            "eastel_16_508_part-1.py": "sigmoid = __import__('part-2').sigmoid\n"
            + TWO[len(SIGMOID) :],
            "eastel_16_509_part-2.py": SIGMOID,
            "__MACOSX/._amesann_11_999_hw4.py": "\0",
            ".DS_Store": "\0",
        },
        path,
    )
    assert scores(found) == {
        "amesann": (2, 7),
        "bellbo (12)": (1, 7),
        "bellbo (13)": (2, 7),
        "cruzcy": (0, 7),
        "dunndi": (2, 7),
        "eastel": (2, 7),
    }
    assert found["amesann"]["file"] == f"{path}/amesann_LATE_11_1000_hw4-1.py"
    assert found["amesann"]["student_id"] == "11"
    assert found["dunndi"]["file"] == f"{path}/dunndi_15_507_hw4.zip/hw4/hw4.py"
    assert "report.docx" in found["cruzcy"]["parts"][0]["reason"]


@pytest.mark.parametrize("path", ["class", "CS-580.zip"])
def test_moodle_inside_a_lone_folder(rows, path):
    files = {
        "Zo\u00eb O'Neil_21_assignsubmission_file_/hw4.py": TWO,
        "Zo\u00eb O'Neil_21_assignsubmission_file_/hw4.py~": ONE,
        "Zo\u00eb O'Neil_21_assignsubmission_file_/.ipynb_checkpoints/hw4.py": ONE,
        "Zo\u00eb O'Neil_21_assignsubmission_onlinetext_/onlinetext.html": "<p>",
        "Al Bo_22_assignsubmission_file/work.tar.gz": tarred({"./src/hw4.py": ONE}),
        "Cy Di_23_assignsubmission_file_hw4.py": TWO,
        "Cy Di_23_assignsubmission_file_hw4.py.txt": ONE,
        "grades.csv": "",
    }
    found = rows({f"hw4/{name}": content for name, content in files.items()}, path)
    assert scores(found) == {"Al Bo": (1, 7), "Cy Di": (2, 7), "Zo\u00eb O'Neil": (2, 7)}


def test_a_class_of_one_is_not_looked_through(rows):
    files = {"Al_1_assignsubmission_file_/hw4.py": ONE, "Al_1_assignsubmission_file_/x.py": ""}
    assert scores(rows(files)) == {"Al": (1, 7)}


def test_files_by_themselves(rows):
    files = {"ann.py": LOADS.format("given"), "given.py": SIGMOID, "bo.py": TWO, "README": ""}
    files |= {"cy.py": "from bo import *", "di.java": "", "template.py": "", "notes.pdf": ""}
    found = rows(files, "class", "--with", "class/template.py")
    assert scores(found) == {"ann": (1, 7), "bo": (2, 7), "cy": (2, 7), "di": (0, 7)}


@pytest.mark.parametrize(
    ("files", "program", "score"),
    [
        ({"hw.py": TWO, "test.py": "from hw import *", "plot.py": "import hw"}, "hw.py", 2),
        ({"hw.py": TWO, "hw copy.py": TWO, "given.py": "def net_build(): pass"}, "hw copy.py", 2),
        ({"hw.py": TWO, "fix.py": "from hw import *\ndef net_error(o, c): return 0"}, "fix.py", 1),
        ({"a.py": "print(1)", "hw.py": TWO + "oops("}, "hw.py", 0),
        ({"hw.py": TWO, "data.zip": "damaged"}, "hw.py", 2),
    ],
)
def test_which_file_is_the_program(rows, files, program, score):
    found = rows({"bo.py": ONE, **{f"ann/{name}": text for name, text in files.items()}})["ann"]
    assert (found["file"], found["score"]) == (f"class/ann/{program}", score)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"ann/hw.py": ONE, "ann/hw_final.py": TWO}, "several programs, ann/hw.py and ann/hw_final"),
        ({"ann/hw.py.txt": ONE}, "hw.py.txt looks like a program"),
        ({"ann.rkt": '#reader(lib"read.ss""wxme")WXME0109 ##'}, "pictures or boxes"),
        ({"ann.rar": "Rar!"}, "only zip and tar"),
        ({"ann.zip": "PK"}, "cannot be unpacked"),
        ({"ann.zip": zipped({"hw.py": ONE}, zipfile.ZIP_BZIP2)}, "unusual way"),
        ({"ann.zip": zipped({"a/" * 31 + "hw.py": ONE})}, "limit of 30"),
        ({"ann.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})})}, "limit of 3"),
        ({"ann.zip": zipped({"hw.py": " " * 10**5})}, "limit of 10,000 bytes"),
        ({"ann.tgz": tarred({"data": " " * 10**5})}, "limit of 10,000 bytes"),
        ({"ann.zip": zipped(dict.fromkeys("abcdefghijk", ""))}, "limit of 10 files"),
    ],
)  # fmt: skip
def test_a_row_with_no_score(cli, monkeypatch, files, said):
    monkeypatch.setattr("neuralobj.grader.gradebook.STUDENT_BYTES", 10_000)
    monkeypatch.setattr(archives, "MOST_FILES", 10)
    status, out, err = cli("grade", make({**files, "bo.py": ONE}), "--format", "csv")
    ann, bo = csv.DictReader(io.StringIO(out))
    assert (status, ann["student"], ann["score"], bo["score"]) == (2, "ann", "", "1")
    assert said in ann["reasons"]
    assert said in err


def test_the_grader_s_own_failure_costs_nobody_a_score(rows, monkeypatch):
    monkeypatch.setattr("neuralobj.grader.scheme.mark_scheme_assignment", None)
    found = rows({"ann.py": "def create_neural_net(a, b): return 1", "bo.py": ONE})
    assert scores(found) == {"ann": (None, None), "bo": (1, 7)}
    assert "the grader itself failed" in found["ann"]["not_graded"]


def test_no_program_scores_0_out_of_the_class_s_maximum(rows):
    scheme = "def create_neural_net(a, b): return 1"
    found = rows({"ann.py": scheme, "bo/report.pdf": "", "cy.py": "oops(", "di.py": "\0\0\1"})
    assert set(scores(found).values()) == {(0, 3)}
    assert "SyntaxError" in found["cy"]["parts"][0]["reason"]


def test_an_archive_stays_inside_the_scratch_folder(tmp_path):
    names = ["../../a.py", str(tmp_path / "b.py"), "x\\..\\..\\..\\c.py", "C:d.py", "x/.. /../e.py"]
    Path("class.zip").write_bytes(zipped(dict.fromkeys(names, "")))
    archives.Copier(100).unpack(Path("class.zip"), Path("one/two/scratch"))
    written = list(Path().rglob("*.py"))
    assert "C_d.py" in [path.name for path in written]  # on Windows, C: would be a drive
    assert all(path.is_relative_to("one/two/scratch") for path in written)


def test_a_large_report_is_not_unpacked():
    Path("a.zip").write_bytes(zipped({"report.pdf": " " * 2_000_000, "data.txt": "1"}))
    archives.Copier(100).unpack(Path("a.zip"), Path("out"))
    assert [Path("out", name).read_text() for name in ("report.pdf", "data.txt")] == ["", "1"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_link_to_a_folder_is_not_followed(rows):
    make({"ann/hw.py": ONE, "bo/hw.py": TWO})
    os.symlink("../bo", "class/ann/shared")
    assert scores(rows({})) == {"ann": (1, 7), "bo": (2, 7)}


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_damaged_archives_are_refused_plainly(name):
    pack, rng = zipped if name == "a.zip" else tarred, random.Random(1)
    whole = pack({"ann/hw.py": ONE, "bo.py": TWO})
    refused = 0
    for n in range(150):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        Path(name).write_bytes(damaged)
        refused += 1
        with suppress(InputError):
            archives.Copier(10**6).unpack(Path(name), Path(f"out{n}"))
            refused -= 1
    assert refused > 50


def test_points_and_feedback(cli):
    make({"ann.py": ONE, "Ann.lisp.zip": zipped({"hw.py": TWO}), "=bo/hw.py": TWO})
    points = "sigmoid=0.5,net-error=3,k-fold-validation=0"
    options = ["--format", "csv", "--output", "class/marks.csv", "--feedback", "class/feedback"]
    for _ in range(2):  # what it writes is no student the next time
        assert cli("grade", "class", "--points", points, *options) == (1, "", "")
        table = list(csv.DictReader(io.StringIO(Path("class/marks.csv").read_text())))
        assert [(row["student"], row["score"], row["max_score"]) for row in table] == [
            ("'=bo", "3.5", "7.5"),
            ("ann", "0.5", "7.5"),
            ("Ann.lisp", "3.5", "7.5"),
        ]
    assert "k-fold-validation" not in table[0]
    assert sorted(os.listdir("class/feedback")) == ["=bo.txt", "Ann.lisp.txt", "ann.txt"]
    feedback = Path("class/feedback/ann.txt").read_text()
    assert "0.5 of 7.5" in feedback
    assert "It should return a list of V and W, and returns 0." in feedback


def test_feedback_replaces_nothing_else_and_keeps_namesakes_apart(cli):
    make({"a/hw.py": ONE, "b/HW.py": TWO})
    cli("grade", "class/a/hw.py", "class/b/HW.py", "--feedback", "out")
    assert sorted(os.listdir("out")) == ["HW.py_.txt", "hw.py.txt"]
    Path("out/hw.py.txt").write_text("My report")
    status, out, err = cli("grade", "class/a/hw.py", "--feedback", "out")
    assert (status, "1 of 7" in out, "is not feedback" in err) == (2, True, True)
    assert Path("out/hw.py.txt").read_text() == "My report"


def test_a_part_that_is_left_out_does_not_count(write):
    points = dict.fromkeys(["forward-propagate", "back-propagate", "net-build"], 0)
    points |= {"simple-generalization": 0, "k-fold-validation": 0}
    result = grade(write(TWO, "hw.py"), points=points)
    assert (bool(result), result.score, result.max_score) == (True, 2, 2)


def test_gradescope_takes_one_student(cli):
    make({"hw.py": LOADS.format("helper"), "helper.py": SIGMOID})
    _, out, _ = cli("grade", "class", "--format", "gradescope", "--points", "sigmoid=4")
    assert (json.loads(out)["score"], json.loads(out)["tests"][0]["max_score"]) == (4, 4)
    status, out, err = cli("grade", "class/hw.py", "class/helper.py", "--format", "gradescope")
    assert (status, out, "for one student, and there are 2" in err) == (2, "", True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["absent.zip"], "absent.zip: No such file"),
        (["class/a.zip"], "a.zip: it cannot be unpacked"),
        (["class/empty"], "no solution in it"),
        (["class", "--points", "sigmod=1"], "no part named 'sigmod'"),
        (["class", "--points", "sigmoid"], "not PART=N"),
        (["class", "--points", "sigmoid=-1"], "sigmoid's points"),
        (["class", "--output", "absent/marks.csv"], "no such folder"),
        (["class", "--output", "class"], "cannot write a file there"),
    ],
)
def test_bad_requests(cli, words, said):
    make({"a.zip": "", "empty/report.pdf": ""})
    status, out, err = cli("grade", *words)
    assert (status, out, said in err) == (2, "", True), err


def test_two_classes_are_kept_apart(cli):
    Path("a.zip").write_bytes(zipped({"ann.py": ONE}))
    Path("b.zip").write_bytes(zipped({"ann.py": TWO}))
    rows = json.loads(cli("grade", "a.zip", "b.zip", "--format", "json")[1])
    assert [(row["file"], row["score"]) for row in rows] == [
        ("a.zip/ann.py", 1),
        ("b.zip/ann.py", 2),
    ]
