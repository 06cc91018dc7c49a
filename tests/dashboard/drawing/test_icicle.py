import numpy as np
import pytest

import hmlc_core as hc
from hmlc_dashboard.drawing.icicle import overview


@pytest.mark.parametrize("root", [None, 1])
def test_each_slice_lies_beside_its_parent_and_clear_of_its_siblings(root):
    edges = [((child - 1) // 3, child) for child in range(1, 30)]
    h = hc.Hierarchy(map(str, range(30)), np.array(edges))
    (bars,) = overview(h, h.labels, np.arange(30), "value", root=root).data
    slices = {
        int(c): (x, y - w / 2, y + w / 2) for c, x, y, w in zip(bars.ids, bars.base, bars.y, bars.width, strict=True)
    }
    assert set(slices) == {c for c in range(30) if (root or 0) in h.with_ancestors([c])}
    for parent in slices:
        left, top, bottom = slices[parent]
        children = sorted(slices[child] for child in h.children(parent))
        assert all(child[0] > left for child in children)
        assert (np.diff([top - 0.1, *(end for child in children for end in child[1:]), bottom]) > 0).all()
