import csv
import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import hmlc_core as hc
from hmlc_core.datasets import catalog
from hmlc_core.datasets.loading import load_named
from tests.support.examples import CLUS_TREE

FILES = {
    "toy.train.arff": CLUS_TREE,
    "toy.test.arff": CLUS_TREE,
    "scheme": "# Version\n01 ENERGY\n01.02 use of light\n",
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A catalog whose only entry, toy_FUN, comes from a folder that is served on loopback."""
    folder = tmp_path / "served"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    files = [(name, len(text), hashlib.sha256(text.encode()).hexdigest()) for name, text in FILES.items()]
    entry = catalog.Entry("toy_FUN", "", "tree", "Made up", f"http://127.0.0.1:{server.server_port}/", files[:2])
    monkeypatch.setattr(catalog, "CATALOG", {"toy_FUN": entry})
    monkeypatch.setattr(catalog, "FUNCAT_NAMES", replace(entry, name="funcat_names", files=files[2:]))
    monkeypatch.setenv("HMLC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HMLC_DATA", raising=False)
    yield folder
    server.shutdown()
    server.server_close()


def test_a_download_reports_progress_and_is_kept(served):
    shares = []
    assert not catalog.is_local("toy_FUN")
    data = hc.load("toy_FUN", progress=lambda share, message: shares.append(share))
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) >= 2
    assert dict(zip(data.labels, data.names, strict=True))["01/02"] == "use of light"
    assert (data.name, data.credit, data.source, len(data)) == ("toy_FUN", "Made up", ["toy_FUN"], 6)
    for path in served.iterdir():
        path.unlink()
    assert catalog.is_local("toy_FUN") and hc.load("toy_FUN").fingerprint == data.fingerprint


def test_a_wrong_download_is_refused_and_not_kept(served):
    (served / "toy.test.arff").write_text(CLUS_TREE + "4,02\n")
    with pytest.raises(hc.InputError, match=r"toy\.test\.arff arrived with the wrong checksum"):
        hc.load("toy_FUN")
    assert not catalog.is_local("toy_FUN")


def test_offline_the_message_says_what_to_put_where_and_that_works(served, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    served.rename(tmp_path / "mine" / "toy_FUN")
    with pytest.raises(hc.InputError, match=r"toy\.train\.arff, toy\.test\.arff.*cache.toy_FUN.*HMLC_DATA"):
        hc.load("toy_FUN")
    monkeypatch.setenv("HMLC_DATA", str(tmp_path / "mine"))
    data = hc.load("toy_FUN")
    assert data.names == data.labels and "without names" in data.notes[0]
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
