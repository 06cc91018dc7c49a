import pytest

from benchmarks.papers import REFERENCE_RIDGE, measure
from hmlc_core.evaluation.published import published_figure


@pytest.fixture(autouse=True)
def local_data(datasets, monkeypatch):
    monkeypatch.setenv("HMLC_DATA", str(datasets))


@pytest.mark.parametrize("name", REFERENCE_RIDGE)
def test_ridge_reaches_the_reference(name):
    figures, (auprc, average_precision) = measure(name, "ridge"), REFERENCE_RIDGE[name]
    assert figures.auprc >= auprc - 0.005
    assert figures.average_precision >= average_precision - 0.005


@pytest.mark.parametrize("name", ["cellcycle_FUN", "eisen_GO"])
def test_clus_is_near_the_published_one(name):
    assert measure(name, "CLUS-HMC").auprc == pytest.approx(published_figure(name, "CLUS-HMC", "auprc"), abs=0.015)


def test_strong_is_ahead_of_c_hmcnn():
    assert measure("eisen_FUN", "strong").average_precision > published_figure(
        "eisen_FUN", "C-HMCNN", "average_precision"
    )
