import numpy as np
from playwright.sync_api import expect

import hmlc_core as hc
from hmlc_dashboard.views.learn.pruning_scene import NEW_PHOTO, photos
from tests.support.cooccurrence import drawn_edges, drawn_prediction, edges_of


def test_the_lesson_follows_the_keyboard_on_one_screen(visit):
    data = photos()
    page = visit("learn?lesson=6", width=1280, height=720)
    box = page.locator(".hmlc-player").bounding_box()
    assert box["y"] + box["height"] <= 720
    # What the lesson's text promises: a labelset that no photo has, which the best class cannot give.
    assert {data.labels[column] for column in drawn_prediction(page)} == {"sea", "boat", "sunset"}

    for slider, key, x, t in [("t", "Home", 2, None), ("x", "End", 6, None), ("t", "ArrowRight", 6, 0.01)]:
        page.get_by_role("slider", name=slider, exact=True).press(key)
        model = hc.PPTClassifier(x=x, t=t).fit(data.X, data.Y)
        assert drawn_prediction(page) == set(np.flatnonzero(model.predict([list(NEW_PHOTO.values())])))
        assert drawn_edges(page, "kept", data.labels) == edges_of(hc.cooccurrence_graph(data, x))
        expect(page.locator("[data-slot=pruning]")).to_contain_text(f"{model.labelsets_.shape[0]} of 9 labelsets")
