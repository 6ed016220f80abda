import configparser
import re

import pytest
from support import ROOT, TRANSCRIPTS, assert_same_text, golden, transcript

SESSIONS = sorted(TRANSCRIPTS.glob("*.scm"))


@pytest.mark.parametrize("session", SESSIONS, ids=lambda path: path.stem)
def test_session_prints_its_transcript(session, rounded_exp):
    assert_same_text(transcript(session.read_text()), golden(session.stem))


@pytest.mark.parametrize("session", SESSIONS, ids=lambda path: path.stem)
def test_the_platform_s_exp_moves_only_the_last_digits(session, engine):
    def parts(text):
        words = re.split(r"(\d[\d.]*[.e][-+\de]+)", text)
        return words[::2], list(map(float, words[1::2]))

    words, numbers = parts(golden(session.stem))
    assert parts(transcript(session.read_text())) == (words, pytest.approx(numbers, abs=1e-12))


def test_every_pair_is_whole_and_listed():
    names = {path.stem for path in SESSIONS}
    assert names == {path.stem for path in TRANSCRIPTS.glob("*.txt")}
    assert sorted((TRANSCRIPTS / "ORDER").read_text().split()) == sorted(names)


def test_the_wheel_has_every_folder():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    folders = (path.parent.relative_to(ROOT) for path in ROOT.glob("neuralobj/**/__init__.py"))
    packages = {".".join(folder.parts) for folder in folders}
    assert set(setup["options"]["packages"].split()) == packages | {"neuralobj.transcripts"}
