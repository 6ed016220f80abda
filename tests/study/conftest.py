import pytest

from neuralobj.study import recipes


@pytest.fixture
def brief(monkeypatch):
    """Less training, for the tests that do not depend on how much there is."""
    monkeypatch.setattr(recipes, "FEWEST_UPDATES", 0)
    monkeypatch.setattr(recipes, "DEFAULT", recipes.DEFAULT._replace(epochs=40))
    monkeypatch.setattr(recipes, "PLAIN", recipes.PLAIN._replace(epochs=300))
