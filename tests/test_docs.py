import re

import pytest

from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("page", "printed"), [("README.md", "cardinality"), ("docs/algorithm.md", "{A, B, D}")])
def test_the_first_example_runs(page, printed, capsys):
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))[1], {})
    assert printed in capsys.readouterr().out
