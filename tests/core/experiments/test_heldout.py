from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.experiments.heldout import HeldOut


def test_no_model_has_seen_its_row():
    # Each row has a label of its own, so a model's counts tell which rows it saw.
    data = hc.Dataset(X=np.arange(18.0)[:, None], Y=np.eye(18), labels=list("abcdefghijklmnopqr"))
    held = HeldOut(data)
    for row in range(len(data)):
        seen = np.flatnonzero(held.model_for(row).counts_)
        assert row not in seen
        assert set(seen) <= set(data.train_rows)
        assert len(seen) >= 0.75 * len(data.train_rows)
    np.testing.assert_array_equal(np.flatnonzero(held.model().counts_), data.train_rows)
    assert held.model_for(data.test_rows[0]) is held.model()


def test_threads_share_one_fit_and_a_stopped_fit_is_tried_again():
    X = np.random.default_rng(0).normal(size=(120, 3))
    held = HeldOut(hc.Dataset(X=X, Y=X > 0, labels=list("abc")))
    with pytest.raises(ZeroDivisionError):
        held.model(lambda share, work: 1 / 0)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(map(id, list(pool.map(held.model_for, range(len(X))))))) == 6


def test_data_without_features_is_refused():
    with pytest.raises(hc.InputError, match="has no features"):
        HeldOut(hc.Dataset(Y=[[1]], labels=["a"]))
