"""What each ``save`` may replace."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import pytest

import hmlc_core as hc
from hmlc_dashboard.notebook import Page

ROWS = b"id,size,labels\na,1.5,cat\nb,2.5,cat\nc,30,dog\nd,40,dog\n"


@pytest.fixture(scope="module")
def savers():
    """For each kind of file, a function that saves one."""
    data = hc.load(hc.Upload("rows.csv", ROWS))
    model = hc.train(data, "cssag")
    predictions = model.predict(hc.Upload("new.csv", ROWS))
    forms = {form: partial(predictions.save, form=form) for form in ("labels", "scores", "cafa")}
    return {"data set": data.save, "model": model.save, "page": Page("<!doctype html>").save, **forms}


def test_a_file_is_replaced_only_by_one_of_its_kind_unless_forced(savers, tmp_path):
    path = tmp_path / "result"
    others = {
        "table": lambda path: path.write_bytes(ROWS),
        "table of labels from a spreadsheet": lambda path: path.write_text("id,cat,dog\r\na,1,0\r\n", "utf-8-sig"),
    }
    for (old, save_old), (new, save_new) in product((savers | others).items(), savers.items()):
        path.write_bytes(b"")
        save_old(path)
        before = path.read_bytes()
        if old == new or (old, new) == ("labels", "scores"):
            save_new(path)
        else:
            with pytest.raises(hc.InputError, match="overwrite=True"):
                save_new(path)
            assert path.read_bytes() == before
            save_new(path, overwrite=True)
            assert path.read_bytes() != before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("form", ["scores", "cafa"])
def test_repaired_scores_do_not_replace_the_scores_that_they_came_from(savers, tmp_path, form):
    path = tmp_path / "scores.txt"
    savers[form](path)
    before = path.read_bytes()
    repaired = hc.repair_scores(hc.load(hc.Upload("rows.csv", ROWS), path, {"pet": ["cat", "dog"]}), t=0.5)
    with pytest.raises(hc.InputError, match="is an input"):
        repaired.save(tmp_path / ".." / tmp_path.name / path.name, form)
    assert path.read_bytes() == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_stays_a_pipe(savers, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(pipe.read_bytes)
        savers["model"](pipe)
    assert pipe.is_fifo()
    assert hc.load_model(hc.Upload("model.hmlc", received.result())).labels == ["cat", "dog"]


def test_only_our_own_stale_partial_files_are_cleared(savers, tmp_path):
    stale, in_use, foreign = (tmp_path / f".{name}.partial" for name in ("a" * 32, "b" * 32, "download"))
    for path in (stale, in_use, foreign):
        path.touch()
    for path in (stale, foreign):
        os.utime(path, (0, time.time() - 86400))
    savers["model"](tmp_path / "model.hmlc")
    assert set(tmp_path.glob("*.partial")) == {in_use, foreign}
