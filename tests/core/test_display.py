import pandas as pd

from hmlc_core.display import summary_html


def test_users_text_stays_text():
    html = summary_html("<i>a", pd.DataFrame({"<i>b": ["<i>c"]}, index=["<i>d"]), ["<i>e"])
    assert "<i>" not in html
    assert all(f"&lt;i&gt;{letter}" in html for letter in "abcde")


def test_a_large_table_is_cut():
    table = pd.DataFrame([["word " * 1000] * 100] * 1000)
    assert len(summary_html("Large", table)) < 120_000
