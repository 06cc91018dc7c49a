import shutil

import hmlc_core as hc
from tests.support.debian_tags import debian_tags
from tests.support.examples import assert_same, labelsets, read


def test_debian_s_tags_make_a_tree_from_one_frame_or_one_csv(require):
    require(shutil.which("apt-cache"), "needs apt's package lists")
    table = debian_tags()[:1000]
    require(len(table), "needs apt's package lists")
    data = hc.load(table)
    tags = [set(cell.split(", ")) for cell in table["tags"]]
    assert labelsets(data) == [row | {tag.split("::")[0] for tag in row} for row in tags]
    assert data.hierarchy.is_tree and data.row_names == table["package"].tolist()
    assert_same(read({"packages.csv": table.to_csv(index=False)}), data)
