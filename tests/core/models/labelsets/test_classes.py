from collections import Counter

import numpy as np
import pytest

from hmlc_core.models.labelsets.classes import distinct_labelsets, prune_labelsets, summed_confidences


def as_tuples(matrix):
    return [tuple(np.flatnonzero(row).tolist()) for row in matrix.toarray()]


def split_by_hand(labelset, counts, x):
    """Read's Figure 2, with our tie rule."""
    left, pieces = set(labelset), []
    while fitting := [kept for kept in counts if counts[kept] > x and kept and left.issuperset(kept)]:
        pieces.append(min(fitting, key=lambda kept: (-len(kept), -counts[kept], kept)))
        left -= set(pieces[-1])
    return pieces, [(label,) for label in sorted(left)]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("x", [0, 1, 3, 1000])
def test_pruning_equals_the_pseudo_code(seed, x):
    Y = np.random.default_rng(seed).random((120, 7)) < 0.3
    rows = [tuple(np.flatnonzero(row).tolist()) for row in Y]
    counts = Counter(rows)
    labelsets = distinct_labelsets(Y)
    assert as_tuples(labelsets.sets) == sorted(counts, key=lambda labelset: (-counts[labelset], labelset))
    assert as_tuples(labelsets.sets[labelsets.of_row]) == rows
    plain, split, whole = (
        prune_labelsets(labelsets, x, **options) for options in ({"split": False}, {}, {"leftovers": True})
    )

    def pieces(pruning, labelset):
        return as_tuples(pruning.classes[pruning.pieces_of(labelset)])

    for index, labelset in enumerate(as_tuples(labelsets.sets)):
        frequent = counts[labelset] > x
        expected, left = ([labelset], []) if frequent else split_by_hand(labelset, counts, x)
        assert pieces(plain, index) == (expected if frequent else [])
        assert pieces(split, index) == expected
        assert pieces(whole, index) == expected + left
    assert ((whole.targets() @ whole.classes).toarray() == Y).all()


def test_reads_figure_3():
    classes = [
        [0, 0, 1, 0, 0, 1, 0, 0],
        [0, 0, 1, 0, 0, 0, 0, 1],
        [1, 0, 0, 0, 0, 1, 0, 1],
        [0, 1, 0, 0, 0, 0, 0, 0],
        [1, 1, 0, 0, 0, 0, 0, 0],
    ]
    sums = summed_confidences([0.9, 0.8, 0.4, 0.0, 0.0], classes)
    assert sums == pytest.approx([0.4, 0, 1.7, 0, 0, 1.3, 0, 1.2])
    assert np.flatnonzero(sums > 0.5).tolist() == [2, 5, 7]


def test_a_leftover_label_joins_the_class_that_it_already_has():
    rows = [[1, 0, 0]] * 2 + [[1, 1, 0], [0, 0, 1]]
    pruning = prune_labelsets(distinct_labelsets(rows), 1, split=False, leftovers=True)
    assert pruning.classes.toarray().tolist() == np.eye(3).tolist()
    assert (pruning.targets() @ pruning.classes).toarray().tolist() == rows
