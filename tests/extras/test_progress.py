import sys

import pytest

from neuralobj.extras import progress


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_only(capsys, monkeypatch, terminal):
    clock = iter([0, 0.5, 30.5, 31])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", lambda: next(clock))
        with progress.progress("Training", 10) as advance:
            advance(1)
            advance(1)
    line = "Training: 20%, 4:00 left"
    assert capsys.readouterr() == ("", f"\r{line}\r{' ' * len(line)}\r" * terminal)
