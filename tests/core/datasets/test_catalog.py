import csv
import socket
from dataclasses import replace

import pytest

import hmlc_core as hc
from hmlc_core.datasets import catalog
from hmlc_core.datasets.loading import load_named
from tests.support.downloads import FAULTS, FILES, toy_catalog
from tests.support.examples import CLUS_TREE


@pytest.fixture
def served(tmp_path, monkeypatch):
    with toy_catalog(tmp_path, monkeypatch) as server:
        yield server


def test_a_download_reports_progress_and_is_kept(served):
    shares = []
    assert not catalog.is_local("toy_FUN")
    data = hc.load("toy_FUN", progress=lambda share, message: shares.append(share))
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) >= 2
    assert dict(zip(data.labels, data.names, strict=True))["01/02"] == "use of light"
    assert (data.name, data.credit, data.source, len(data)) == ("toy_FUN", "Made up", ["toy_FUN"], 6)
    served.faults = ["404"]
    assert catalog.is_local("toy_FUN") and hc.load("toy_FUN").fingerprint == data.fingerprint


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_is_named_and_tried_again_if_it_may_pass(served, fault):
    served.faults = [fault] * 4
    with pytest.raises(hc.InputError, match=FAULTS[fault]):
        hc.load("toy_FUN")
    assert len(served.faults) == (3 if fault == "404" else 1)
    assert not catalog.is_local("toy_FUN")
    if fault != "404":
        assert len(hc.load("toy_FUN")) == 6


def test_a_server_that_is_not_there_is_named(served):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        entry = replace(catalog.CATALOG["toy_FUN"], url=f"http://127.0.0.1:{closed.getsockname()[1]}/")
        with pytest.raises(hc.InputError, match="could not be reached"):
            catalog.fetch(entry)


def test_offline_the_message_says_what_to_put_where_and_that_works(served, tmp_path, monkeypatch):
    served.faults = ["404"] * 2
    (tmp_path / "mine" / "toy_FUN").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "mine" / "toy_FUN" / name).write_bytes(text.encode())
    with pytest.raises(hc.InputError, match=r"toy\.train\.arff, toy\.test\.arff.*named toy_FUN.*HMLC_DATA"):
        hc.load("toy_FUN")
    monkeypatch.setenv("HMLC_DATA", str(tmp_path / "mine"))
    data = hc.load("toy_FUN")
    assert data.names == data.labels and "without names" in data.notes[-1]
    (tmp_path / "mine" / "toy_FUN" / "toy.test.arff").write_text(CLUS_TREE + "4,02\n")
    with pytest.raises(hc.InputError, match="not the published file"):
        hc.load("toy_FUN")


def test_the_catalog_equals_the_published_list(datasets):
    with (datasets / "catalog.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    ours = {
        (entry.name, entry.url + file, str(size), checksum)
        for entry in [*catalog.CATALOG.values(), catalog.FUNCAT_NAMES]
        for file, size, checksum in entry.files
    }
    assert ours == {(row["dataset"], row["url"], row["bytes"], row["sha256"]) for row in rows}


def test_a_name_is_never_a_path_and_a_misspelt_one_gets_a_hint(tmp_path):
    (tmp_path / "toy.arff").write_text(CLUS_TREE)
    with pytest.raises(hc.InputError, match="no sample"):
        load_named(str(tmp_path / "toy.arff"))
    with pytest.raises(hc.InputError, match="Did you mean eisen_GO"):
        hc.load("eisen_go")
