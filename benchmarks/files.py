"""The hand-written readers beside their libraries; saving and correcting a data set; and CAFA's format."""

import io
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import obonet
import pandas as pd
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import hmlc_core as hc
from benchmarks import shapes
from benchmarks.timing import Result, seconds
from hmlc_core.chunks import row_chunks
from hmlc_core.formats.files import File
from hmlc_core.formats.reading.libsvm import read_libsvm
from hmlc_core.formats.reading.obo import read_obo
from hmlc_core.formats.writers.cafa import CafaWriter

TERMS = 40_000


def run() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    children = np.r_[1:TERMS, 2:TERMS:2]
    edges = np.c_[(rng.random(len(children)) * children / 4).astype(int), children]
    hierarchy = hc.Hierarchy([f"GO:{term:07}" for term in range(TERMS)], edges)
    yield from _ontology(hierarchy)
    yield _libsvm(rng)
    yield _cafa(hierarchy, rng)
    yield from _saving()
    yield from _correcting()


def _ontology(h: hc.Hierarchy) -> Iterator[Result]:
    stanzas = (
        f'[Term]\nid: {label}\nname: term {column}\nnamespace: process\ndef: "{"Some words. " * 15}" []\n'
        + "".join(f"is_a: {h.labels[parent]} ! term {parent}\n" for parent in h.parents(column))
        for column, label in enumerate(h.labels)
    )
    text = "format-version: 1.2\nontology: go\n\n" + "\n".join(stanzas)
    ours = seconds(lambda: read_obo(File("go.obo", text.encode())), 1)
    yield Result(f"OBO, {TERMS:,} terms", ours, "obonet", seconds(lambda: obonet.read_obo(io.StringIO(text)), 1))
    ours = seconds(lambda: hc.Hierarchy(h.labels, h.edges), 3)
    theirs = seconds(lambda: list(nx.lexicographical_topological_sort(nx.DiGraph(h.edges.tolist()))), 3)
    yield Result("… building and sorting its graph", ours, "NetworkX", theirs)


def _libsvm(rng: np.random.Generator) -> Result:
    X = sparse.random(40_000, 10_000, 0.005, format="csr", rng=rng)
    X.data = X.data.round(4)
    file = io.BytesIO()
    dump_svmlight_file(X, sparse.random(40_000, 500, 0.01, format="csr", rng=rng).ceil(), file, multilabel=True)
    content = file.getvalue()
    ours = seconds(lambda: read_libsvm([File("rows.svm", content)]), 2)
    theirs = seconds(lambda: load_svmlight_file(io.BytesIO(content), multilabel=True), 2)
    return Result(f"LIBSVM, {len(content) / 1e6:.0f} MB", ours, "scikit-learn", theirs)


def _cafa(h: hc.Hierarchy, rng: np.random.Generator) -> Result:
    scores = sparse.random(5_000, TERMS, 0.025, format="csr", rng=rng)
    items = [f"P{row:05}" for row in range(5_000)]
    writer = CafaWriter(h.labels, h)

    def by_pandas() -> str:
        cells = scores[:500].tocoo()
        lines = {
            "item": np.array(items)[cells.row],
            "term": np.array(h.labels)[cells.col],
            "score": cells.data.round(3),
        }
        return pd.DataFrame(lines).to_csv(sep="\t", header=False, index=False)

    ours = seconds(lambda: [writer.lines(items[rows], scores[rows]) for rows in row_chunks(*scores.shape)], 1)
    return Result("Writing 5 million CAFA lines", ours, "`to_csv`, ten times a tenth", 10 * seconds(by_pandas, 1))


def _saving() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(10_000, 1_280))
    Y = sparse.random(10_000, 200, 0.02, rng=rng)
    data = hc.Dataset(X=X, Y=Y, labels=[f"label {column}" for column in range(200)])
    with tempfile.TemporaryDirectory() as folder:
        ours = Path(folder, "work.hmlc")
        theirs = Path(folder, "X.npz")
        saving = seconds(lambda: data.save(ours), 3), seconds(lambda: np.savez(theirs, X), 3)
        yield Result("Saving 10,000 rows of 1,280 numbers", saving[0], "`np.savez` of the numbers", saving[1])
        yield Result(
            "… opening them",
            seconds(lambda: hc.load(ours), 3),
            "`np.load`",
            seconds(lambda: np.load(theirs)["arr_0"], 3),
        )


def _correcting() -> Iterator[Result]:
    """CPU time, after a few edits and the renaming of the commonest label."""
    table = shapes.texts(1)
    writers = {
        "csv": partial(table.to_csv, index=False),
        "json": partial(table.to_json, orient="records"),
        "jsonl": partial(table.to_json, orient="records", lines=True),
        "parquet": table.to_parquet,
        "xlsx": partial(table.to_excel, index=False),
    }
    for suffix, write in writers.items():
        content = io.BytesIO()
        write(content)
        started = time.process_time()
        data = hc.load(hc.Upload(f"rows.{suffix}", content.getvalue()))
        loading = time.process_time() - started
        edits = [hc.Edit("drop row", row) for row in data.row_names[:100]]
        edits.append(hc.Edit("rename label", label=data.labels[data.counts.argmax()], to="renamed"))
        ours = seconds(partial(hc.corrected_file, hc.apply_edits(data, edits)), 1, time.process_time)
        yield Result(f"The corrected .{suffix} file of {len(data):,} rows", ours, "loading it", loading)
