import pytest
from support import ROOT, TRANSCRIPTS, assert_same_text, golden, transcript

SESSIONS = sorted(TRANSCRIPTS.glob("*.scm"))


@pytest.mark.parametrize("session", SESSIONS, ids=lambda path: path.stem)
def test_session_prints_its_transcript(session, engine):
    assert_same_text(transcript(session.read_text()), golden(session.stem))


def test_every_pair_is_whole_and_listed():
    names = {path.stem for path in SESSIONS}
    assert names == {path.stem for path in TRANSCRIPTS.glob("*.txt")}
    readme = (TRANSCRIPTS / "README.md").read_text()
    assert [name for name in names if f"`{name}`" not in readme] == []


@pytest.mark.parametrize("shipped", sorted(ROOT.glob("neuralobj/data/files/*.scm")), ids=str)
def test_built_in_sessions_are_those_of_the_suite(shipped):
    assert shipped.read_text() == (TRANSCRIPTS / shipped.name).read_text()
