"""Runs the examples in the README and the manual.

A `python` block is run, a `pycon` block is a doctest, and in a `console` block each command must
print what follows it. `...` stands for any text. A block that follows <!-- needs MODULE --> is
skipped without that module.
"""

import doctest
import importlib.util
import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, TRANSCRIPTS, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), TRANSCRIPTS / "README.md"]
BLOCK = re.compile(r"(?:<!-- needs (\w+) -->\n)?^( *)```(\w+)\n(.*?)^ *```", re.S | re.M)
FLAGS = doctest.ELLIPSIS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, tmp_path, monkeypatch):
    for folder in ("transcripts", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {}
    for module, indent, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        text = re.sub(f"(?m)^{indent}", "", text)
        if module and not importlib.util.find_spec(module):
            continue
        if language == "python":
            exec(text, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(False, False, FLAGS).run(test, clear_globs=False).failed
            )
            names = test.globs
        elif language == "console" and os.name == "posix":
            for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
                command = f'neuralobj() {{ "{sys.executable}" -m neuralobj "$@"; }}; {command}'
                done = subprocess.run(
                    command, shell=True, capture_output=True, text=True, env=environment()
                )
                found = done.stdout + done.stderr
                assert doctest.OutputChecker().check_output(expected, found, FLAGS), found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
