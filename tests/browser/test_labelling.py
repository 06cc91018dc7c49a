import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support.browsing import download, drop, open_dropped, press
from tests.support.driving import settle


def test_a_file_with_few_tags_comes_back_filled(visit):
    random = np.random.default_rng(0)
    topics = random.choice(["cat", "dog", "fish", "bird", "newt", "hare"], 3000)
    # Every tenth text says nothing about its topic, so no model can be sure of it.
    words = [[f"{topic if row % 10 else 'any'}{k}" for k in random.choice(20, 5)] for row, topic in enumerate(topics)]
    table = pd.DataFrame({"id": [f"r{row}" for row in range(3000)], "text": map(" ".join, words), "tags": topics})
    table.loc[300:, "tags"] = ""
    page = visit("data", 1280, 720)
    drop(page, {"pets.csv": table.to_csv(index=False)}, then="A blank means that")
    page.get_by_text("nobody has labelled the row yet", exact=True).click()
    open_dropped(page)
    title, model = page.locator(".rv-row"), page.locator(".st-key-labelling")

    def act(action):
        before = title.inner_text()
        action()
        expect(title).not_to_have_text(before, use_inner_text=True)
        settle(page)
        return before.split()[0]

    def type_newt():
        page.get_by_role("combobox", name="Another label").press_sequentially("newt")
        page.get_by_role("option", name="newt").click()

    skipped, undone, _, empty = (act(lambda key=key: page.keyboard.press(key)) for key in "s1un")
    typed = act(type_newt)
    on_screen = title.inner_text()
    expect(model).to_contain_text("302 labelled")
    assert undone == empty != skipped and title.inner_text() == on_screen
    expect(page.get_by_role("button", name="Download a language model")).to_be_in_viewport(ratio=1)

    press(page, "Fill in the rest, at 95% right")
    expect(model).not_to_contain_text("· 0 filled")
    result = pd.read_csv(
        io.BytesIO(download(page, "Download your file").content), index_col="id", keep_default_na=False
    )
    is_filled = result["labelled by"] == "model"
    expect(model).to_contain_text(f"{is_filled.sum():,} filled")
    assert 2000 < is_filled.sum() < 2698 and (result["tags"] == topics)[is_filled].mean() > 0.93
    assert result["confidence"][is_filled].astype(float).between(0, 1).all()
    assert result.loc[[empty, typed], ["tags", "labelled by"]].values.tolist() == [["[]", "person"], ["newt", "person"]]
    press(page, "Undo the fill")
    expect(model).to_contain_text("2,698 to do")
    model.get_by_text("80% right", exact=True).click()
    press(page, "Fill in the rest, at 80% right")
    expect(model).to_contain_text("2,698 filled")
