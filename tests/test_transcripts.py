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
    readme = (TRANSCRIPTS / "README.md").read_text()
    assert [name for name in names if f"`{name}`" not in readme] == []


def test_the_built_in_sessions_are_those_of_the_suite():
    shipped = {path.name: path.read_text() for path in ROOT.glob("neuralobj/data/sessions/*")}
    assert shipped == {path.name: path.read_text() for path in SESSIONS}
