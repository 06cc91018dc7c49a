import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import hmlc_core as hc
from hmlc_core.labelling.confidence import Calibration
from hmlc_core.labelling.labeller import Labeller, fill_edits
from tests.support.tagged_texts import TOPICS, tagged_texts

N_ROWS = 3000


def points(shape):
    """Features and true labels. Noise makes the rows near a border hard, and the others easy."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N_ROWS, 6))
    noisy = X + rng.normal(scale=0.25, size=X.shape)
    return X, noisy == noisy.max(axis=1, keepdims=True) if shape == "one label" else noisy[:, :3] > 0


def partly_labelled(X, Y, rows):
    is_labelled = np.isin(np.arange(len(X)), rows)
    labels = list(map(str, range(Y.shape[1])))
    return hc.Dataset(X=X, Y=Y & is_labelled[:, None], labels=labels, labelled_by=np.where(is_labelled, "person", ""))


def is_right(filled, Y):
    return np.array([line.labels == list(map(str, np.flatnonzero(Y[line.row]))) for line in filled.itertuples()])


def blank_texts(n_labelled):
    table = tagged_texts(300)
    return table.assign(tags=table.tags[:n_labelled]), table.tags


@pytest.mark.parametrize("shape", ["one label", "several labels"])
@pytest.mark.parametrize("n_random", [600, 200])
def test_the_share_holds_on_the_sure_rows_though_not_on_all(shape, n_random):
    X, Y = points(shape)
    rows = np.arange(n_random)
    while len(rows) < 600:
        rows = np.append(rows, hc.next_rows(partly_labelled(X, Y, rows), 50))
    labeller = Labeller(partly_labelled(X, Y, rows))
    for precision in (0.95, 0.9):
        filled = labeller.filled(precision)
        right = is_right(filled, Y)
        assert right[filled.sure].sum() >= precision * filled.sure.sum()
    assert right.mean() < 0.9
    assert filled.sure.mean() > 0.15
    assert sorted([*filled.row, *rows]) == list(range(N_ROWS))
    assert -0.15 < filled.confidence.mean() - right.mean() < 0.05


def test_the_share_seldom_falls_short_by_chance():
    rng = np.random.default_rng(0)
    shares = []
    for _ in range(200):
        certainties = rng.normal(1.5, 2, 1300)
        right = rng.random(1300) < expit(0.7 * certainties + 0.3)
        sure = Calibration(certainties[300:], certainties[:300], right[:300]).sure(0.9)
        shares += [right[300:][sure].mean()] if sure.any() else []
    assert len(shares) > 150
    assert np.mean(np.less(shares, 0.9)) < 0.1
    assert np.mean(shares) < 0.95


def test_no_row_is_sure_if_the_features_say_nothing():
    X, Y = points("one label")
    assert not hc.fill_labels(partly_labelled(X[::-1], Y, range(300)), 0.5).sure.any()


def test_no_row_is_surer_than_careless_labels_allow():
    X, Y = points("one label")
    Y[::8] = Y[::-8]
    assert not hc.fill_labels(partly_labelled(X, Y, range(600))).sure.any()


def test_labels_that_only_one_row_has_call_for_a_margin():
    X, Y = points("one label")
    Y = np.hstack([Y, np.eye(N_ROWS, 60, dtype=bool)])
    labeller = Labeller(partly_labelled(X, Y, range(600)))
    assert 0 < labeller.filled(0.7).sure.sum() < labeller.calibration.sure(0.7).sum()


def test_the_queue_is_mostly_hard_rows_and_every_fifth_is_not_also_one_at_a_time():
    X, Y = points("one label")
    lead = np.diff(np.sort(X)[:, -2:]).ravel()
    queue = hc.next_rows(partly_labelled(X, Y, range(300)), 100)
    assert len(set(queue) - set(range(300))) == 100
    assert 1.5 * lead[np.delete(queue, np.s_[::5])].mean() < lead[queue[::5]].mean()
    assert hc.next_rows(partly_labelled(X, Y, range(305)), 1) == queue[0]
    assert hc.next_rows(partly_labelled(X, Y, range(306)), 1) != queue[0]


def test_the_queue_ends_and_repeats_no_copy():
    X = np.eye(2)[np.arange(30) % 2]
    assert sorted(hc.next_rows(partly_labelled(X, X > 0, range(20)), 25)) == list(range(20, 30))
    complete = partly_labelled(X, X > 0, range(30))
    assert len(hc.next_rows(complete)) == len(hc.fill_labels(complete, 0.8)) == 0


def test_the_labels_names_are_enough_to_start():
    table = pd.DataFrame(
        {"text": [f"this is about the {name} in picture {k}" for k in range(9) for name in ("cat", "oak")]}
    )
    data = hc.load(table, {"animal": ["cat"], "plant": ["oak"]})
    assert len(set(hc.next_rows(data, 5))) == 5
    assert Labeller(data).likeliest(np.arange(2), 5) == [["cat", "oak"], ["oak", "cat"]]
    filled = hc.fill_labels(data)
    assert filled.labels.tolist() == [["cat"], ["oak"]] * 9
    assert not filled.sure.any()


def test_too_few_rows_are_never_sure_though_all_are_right():
    table, tags = blank_texts(59)
    filled = hc.fill_labels(hc.load(table, blank="unknown"))
    assert (filled.labels.str[0] == tags[59:].to_numpy()).mean() > 0.95
    assert not filled.sure.any()
    assert filled.attrs["note"].startswith("Too few rows")
    with pytest.raises(hc.InputError, match="between 0 and 1"):
        hc.fill_labels(hc.load(table, blank="unknown"), 95)


def test_filled_rows_leave_the_queue_and_teach_nothing():
    data = hc.load(blank_texts(100)[0], blank="unknown")
    filled = hc.fill_labels(data)
    assert set(filled.labels.explode()) == set(TOPICS)
    edited = hc.apply_edits(data, fill_edits(data, filled[:150]))
    assert set(hc.next_rows(edited, 200)) == set(filled.row) - set(filled[:150].query("sure").row) != set(filled.row)
    pd.testing.assert_frame_equal(hc.fill_labels(edited), filled)
