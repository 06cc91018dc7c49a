import pytest

from hmlc_core.models.hierarchical.strong import network


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(network, "MOST_STEPS", 150)
    monkeypatch.setattr(network, "HIDDEN", (32, 32))
