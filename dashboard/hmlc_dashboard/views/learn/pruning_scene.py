"""x and t on a few made-up photos: from the graph through the labelsets to one photo's tags."""

from dataclasses import replace

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_core.models.labelsets.classes import Pruning
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.confidences import T_SLIDER, ConfidenceBars, Vote
from hmlc_dashboard.cooccurrence.drawing import draw_graph
from hmlc_dashboard.cooccurrence.excerpt import graph_excerpt
from hmlc_dashboard.cooccurrence.graph_scene import DEFAULT_X, X_HELP
from hmlc_dashboard.cooccurrence.labelset_lists import kept_lines, pruned_lines
from hmlc_dashboard.cooccurrence.panels import STYLE
from hmlc_dashboard.cooccurrence.prediction_scene import verdict
from hmlc_dashboard.player.markup import box, canvas, lesson, slider, slot
from hmlc_dashboard.player.scene import Scene, Slider
from hmlc_dashboard.views.learn.condensing_scenes import PAGE_ABOVE

__all__ = ["NEW_PHOTO", "lesson_scene", "photos"]

_TEXT = (
    "The pruned problem transformation (PPT) learns each whole set of labels, a <i>labelset</i>, as one class. "
    "Rare ones teach little, so <b>x</b> prunes them and splits their photos among the rest. This made-up album has no "
    "boat at sea at sunset, yet PPT can label one so: each label adds up the confidences of the classes that hold it, "
    "and is predicted if that sum is above <b>t</b>. Turn t off, and the best class alone misses the sunset."
)
_ALBUM = {
    "beach sea": 9,
    "mountain forest": 7,
    "sunset": 6,
    "sea boat": 4,
    "mountain": 3,
    "beach sea sunset": 2,
    "sunset mountain forest": 1,
    "sea boat mountain": 1,
    "boat forest": 1,
}
# How much of each tag a detector sees in a new photo of a boat at sea at sunset: a labelset that the album lacks.
NEW_PHOTO = {"beach": 0.25, "sea": 0.7, "boat": 0.7, "sunset": 0.9, "mountain": 0.25, "forest": 0.1}
_ITS_TAGS = ["sea", "boat", "sunset"]


def photos() -> Dataset:
    """The album. A photo's features are its tags as a noisy detector sees them."""
    tags = list(NEW_PHOTO)
    Y = np.repeat([np.isin(tags, labelset.split()) for labelset in _ALBUM], list(_ALBUM.values()), axis=0)
    return Dataset(X=Y + np.random.default_rng(0).normal(scale=0.3, size=Y.shape), Y=Y, labels=tags)


def lesson_scene() -> Scene:
    """Both sliders act in the browser, so PPT is fitted for every x in advance."""
    from hmlc_core.models.labelsets.ppt import PPTClassifier

    data, stops = photos(), list(range(7))
    x_slider = Slider("x", X_HELP, stops, DEFAULT_X)
    excerpt = graph_excerpt(data, frame=(240, 320))
    # Colour stands for a class here, so the graph does without its groups.
    graph = draw_graph(data, replace(excerpt, community=np.full(len(data.labels), -1)), stops)
    bars = ConfidenceBars(data.names, 420, pitch=32)
    scene = Scene(sliders=[x_slider, T_SLIDER], canvases=[graph, bars.canvas], name="pruning")
    for x in stops:
        model = PPTClassifier(x=x).fit(data.X, data.Y)
        confidences = model.class_confidences([list(NEW_PHOTO.values())])[0]
        vote = Vote(confidences, model.labelsets_, np.isin(data.labels, _ITS_TAGS))
        bars.add({"x": x}, vote, range(len(data.labels)))
        scene.say("labelsets", {"x": x}, _labelsets(model.pruning_, data))
        scene.say("classes", {"x": x}, vote.key(data.names, model.labelsets_))
        scene.say("pruning", {"x": x}, _pruning_sentence(model.pruning_, x))
        for t in T_SLIDER.stops:
            scene.say("verdict", {"x": x, "t": t}, verdict(vote, t))
    key = "<small>Labels that share photos; dotted if pruned</small>"
    learning = box(
        "hp-column",
        slider(x_slider),
        box(
            "hp-row hp-grow",
            box("hp-column", canvas(graph, "Labels, joined where they share a photo"), key),
            slot("labelsets", "hp-card hp-grow"),
        ),
        slot("pruning", "hp-sentence", live=True),
    )
    predicting = box(
        "hp-column",
        slider(T_SLIDER),
        box("hp-card", "<h4>A new photo: confidence in each class</h4>", slot("classes", "co-key")),
        canvas(bars.canvas, "Each label's summed confidence, against t"),
        slot("verdict", "hp-sentence", live=True),
    )
    stage = box("hp-stage hp-alone", box("hp-row co-lesson", learning, predicting))
    scene.html = STYLE + lesson(_TEXT, stage, PAGE_ABOVE)
    return scene


def _labelsets(pruning: Pruning, data: Dataset) -> str:
    kept, pruned = kept_lines(pruning, data.names), pruned_lines(pruning, data.names)
    heading = "<h4>Pruned and split <span><s>struck</s> labels are lost</span></h4>"
    return f"<h4>Kept as classes</h4>{kept}{heading + pruned if pruned else ''}"


def _pruning_sentence(pruning: Pruning, x: int) -> str:
    counts, n_kept = pruning.labelsets.counts, pruning.n_kept
    if n_kept == len(counts):
        return f"Nothing is pruned: all <b>{n_kept} labelsets</b> are classes, even those with one photo to learn from."
    dropped = counts[pruning.pieces.getnnz(axis=1) == 0].sum()
    return (
        f"<b>{n_kept} of {len(counts)} labelsets</b> are on more than {counted(x, 'photo')} and stay classes. "
        f"Of the other {counts[n_kept:].sum()} photos, {counted(counts[n_kept:].sum() - dropped, 'is', 'are')} "
        f"split into classes and {counted(dropped, 'is', 'are')} dropped, as no class fits."
    )
