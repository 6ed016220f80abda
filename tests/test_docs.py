"""Runs the examples in the README and the manual.

A `python` block is run, a `pycon` block is a doctest, and in a `console` block each neuralobj
command, or pipe of them, must print what follows it. `...` stands for any text. A block that
follows <!-- needs NAME --> is skipped without that module or program.
"""

import doctest
import importlib.util
import re
import shlex
import shutil

import pytest
from support import ROOT, use_rounded_exp

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:<!-- needs (\w+) -->\n)?^( *)```(\w+)\n(.*?)^ *```", re.S | re.M)
PROGRAMS = ("sbcl", "racket", "cc")
FLAGS = doctest.ELLIPSIS


def run_block(language, text, names, cli):
    if language == "python":
        exec(text, names)
    elif language == "pycon":
        test = doctest.DocTestParser().get_doctest(text, names, "block", None, 0)
        assert not doctest.DocTestRunner(False, False, FLAGS).run(test, clear_globs=False).failed
        names.update(test.globs)
    elif language == "console":
        for line, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
            out = err = ""
            for program, *arguments in map(shlex.split, line.split(" | ")):
                assert program == "neuralobj"
                _, out, err = cli(*arguments, stdin=out)
            assert doctest.OutputChecker().check_output(expected, out + err, FLAGS), out + err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, tmp_path, monkeypatch, cli):
    for folder in ("transcripts", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {}
    for need, indent, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        find = shutil.which if need in PROGRAMS else importlib.util.find_spec
        if need and not find(need):
            continue
        with monkeypatch.context() as patch:
            if "neuralobj check" in text:  # whose many replays would be slow with that exp
                text = re.sub(r"(\.\d{12})\d+", r"\1...", text)
            elif re.search(r"\.\d{12}", text):  # it shows last digits
                use_rounded_exp(patch)
            run_block(language, re.sub(f"(?m)^{indent}", "", text), names, cli)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_report_s_commands_run(cli):
    report = (ROOT / "docs" / "report.md").read_text(encoding="utf-8")
    commands = re.findall(r"`(?:neuralobj compare )?((?:xor|nand|voting|mpg|wine) --.*?)`", report)
    assert len(commands) > 10
    for command in commands:
        status, out, _ = cli(
            "compare", *command.split(), "--runs", 1, "--epochs", "0,0", "--hidden", 1
        )
        assert (status, "baseline" in out) == (0, True), command
