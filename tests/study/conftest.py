import pytest

from neuralobj.study import training


@pytest.fixture
def brief(monkeypatch):
    """Less training, for the tests that do not depend on how much there is."""
    monkeypatch.setattr(training, "FEWEST_UPDATES", 0)
    monkeypatch.setitem(training.FOR_CLASSES.settings, "epochs", 40)
    monkeypatch.setitem(training.FOR_NUMBERS.settings, "epochs", 40)
    monkeypatch.setitem(training.PLAIN.settings, "epochs", 300)
