import pytest

from neuralobj.study import recipes


@pytest.fixture
def brief(monkeypatch):
    """Less training, for the tests that do not depend on how much there is."""
    monkeypatch.setattr(recipes, "FEWEST_UPDATES", 0)
    monkeypatch.setitem(recipes.FOR_CLASSES.settings, "epochs", 40)
    monkeypatch.setitem(recipes.FOR_NUMBERS.settings, "epochs", 40)
    monkeypatch.setitem(recipes.PLAIN.settings, "epochs", 300)
