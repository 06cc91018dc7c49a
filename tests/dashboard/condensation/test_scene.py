"""What the player says and draws, against a plain transcription of the algorithm."""

import json
import re

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.condense.steps import Supernode, selection_steps
from hmlc_dashboard.condensation.arrangement import arrange
from hmlc_dashboard.condensation.controls import L_slider, t_slider
from hmlc_dashboard.condensation.excerpt import MOST_DRAWN, choose_labels
from hmlc_dashboard.condensation.gap import Gap
from hmlc_dashboard.condensation.narration import narrate
from hmlc_dashboard.condensation.practice import questions
from hmlc_dashboard.condensation.replay import MOST_STEPS, Replay
from hmlc_dashboard.condensation.scene import full_scene
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.views.learn import condensing_scenes
from tests.support.reference_cssag import random_case, random_hierarchy, reference_trace

RULES = pytest.mark.parametrize("rule", ["and", "or"])


def runs(rule, count=60):
    for seed in range(count):
        h, exact, scores = random_case(seed, largest=9)
        scored = ScoredRow(h, h.labels, scores, rule)
        yield scored, Replay(scored, len(h)), reference_trace(exact, h, rule), exact


def spelled(scored, group):
    singles = tuple(Supernode(scored.hierarchy, column, 0) for column in group)
    return scored.spell(Supernode(scored.hierarchy, min(group, key=scored.hierarchy.rank.__getitem__), 0, singles))


def shown(pieces, **values):
    def holds(wanted, value):
        if isinstance(wanted, tuple):
            return (wanted[0] is None or value >= wanted[0]) and (wanted[1] is None or value <= wanted[1])
        return value in wanted if isinstance(wanted, set) else value == wanted

    return [piece for when, piece in pieces if all(holds(wanted, values[name]) for name, wanted in when.items())]


def marked(scene, name, **values):
    trace = next(trace for layer in scene.canvases[0].layers for trace in layer if trace.style["name"] == name)
    return sorted(piece["customdata"][0] for piece in shown(trace.pieces, **values))


@RULES
def test_each_sentence_names_the_pick_the_action_and_the_new_mean(rule):
    for scored, replay, expected, exact in runs(rule):
        for moment, (kind, picked, value, partners, results, dissolved) in zip(replay.moments, expected, strict=True):
            sentence = narrate(scored, moment)
            said = float(re.match(r"<b>.*?</b> \((.*?)\)", sentence)[1].replace("−", "-"))
            assert sentence.startswith(f"<b>{spelled(scored, picked)}</b>")
            assert said == pytest.approx(float(value), abs=5.1e-4)
            assert ("<b>selected</b>" in sentence, "<b>condense" in sentence) == (kind == "select", kind != "select")
            assert ("<b>dissolve" in sentence) == bool(dissolved)
            if len(partners) == 1:
                (partner,), (result,) = partners, results
                assert f"<b>{spelled(scored, partner)}</b>" in sentence
                mean = float(re.search(r"with mean (.*)\.$", sentence)[1].replace("−", "-"))
                assert mean == pytest.approx(float(sum(exact[c] for c in result) / len(result)), abs=5.1e-4)


@RULES
def test_each_question_has_one_right_answer_and_it_is_what_happens(rule):
    prompts = set()
    for scored, replay, expected, _ in runs(rule):
        for moment, (kind, picked, _, partners, *_) in zip(replay.moments, expected, strict=True):
            with_whom = spelled(scored, *partners) if len(partners) == 1 else "With every waiting parent"
            action = "It is selected" if kind == "select" else "It condenses with a parent"
            for question in questions(scored, moment, range(len(scored.hierarchy))):
                prompts.add(start := question.prompt.split()[0])
                right = {"Which": spelled(scored, picked), "What": action, "With": with_whom}[start]
                assert [choice.text for choice in question.choices if choice.correct] == [right]
                assert len({choice.text for choice in question.choices}) == len(question.choices)
                assert question.when == {"step": moment.number - 1}
    assert prompts == {"Which", "What", "With"}


@RULES
def test_the_queue_is_what_waits_in_order_of_value(rule):
    for scored, replay, expected, _ in runs(rule):
        waiting = {frozenset([column]) for column in range(len(scored.hierarchy))}
        for queue, (kind, picked, _, partners, results, dissolved) in zip(replay.queues, expected, strict=False):
            assert {frozenset(supernode.columns) for supernode in queue} == waiting
            assert (np.diff([supernode.value for supernode in queue]) < 1e-9).all()
            waiting = (waiting - {picked} - partners - dissolved) | results
            if kind == "select":
                steps = selection_steps(scored.scores, scored.hierarchy, rule)[list(picked)]
                assert {expected[step - 1][1] for step in steps} == {picked}


@RULES
def test_the_last_frame_draws_what_select_returns_and_one_reason_to_stop(rule):
    for scored, *_ in runs(rule, 25):
        scene, n = condensing_scenes.own(scored, 1), len(scored.hierarchy)
        budgets, thresholds = scene.sliders
        for L in budgets.stops:
            for stop in range(0, len(thresholds.stops), 11):
                t = thresholds.stops[stop]
                at = {"step": min(budgets.last_steps[L - 1], thresholds.last_steps[stop]), "L": L, "ended": 1}
                psi = hc.select(scored.scores, scored.hierarchy, L, t, rule)
                assert marked(scene, "selected", **at) == np.flatnonzero(psi == 1).tolist()
                assert marked(scene, "fractional", **at) == np.flatnonzero(psi % 1).tolist()
                states = ("waiting", "picked", "partner", "selected", "fractional")
                assert sorted(column for state in states for column in marked(scene, state, **at)) == list(range(n))
                assert len(shown(scene.slots["stop"], **at)) == 1


def test_cards_never_overlap_and_edges_run_one_way():
    for seed in range(15):
        rng = np.random.default_rng(seed)
        h = random_hierarchy(rng, 5 + 4 * seed, 1 + seed % 3)
        names = [" ".join(rng.choice(["ion", "transmembrane", "W" * 40, "結合"], rng.integers(1, 7))) for _ in h.labels]
        layout = arrange(ScoredRow(h, names, rng.random(len(h))), range(len(h)))
        boxes = np.array([(c.left, c.top, c.left + c.width, c.top + c.height) for c in layout.cards.values()])
        assert ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, :2] < boxes[:, None, 2:])).all(axis=2).sum() == len(h)
        assert boxes.min() >= 0
        assert (boxes[:, 2:] <= (layout.width, layout.height)).all()
        along = int(layout.downward)
        assert (boxes[h.edges[:, 0], along + 2] < boxes[h.edges[:, 1], along]).all()


def test_a_run_too_long_to_show_is_cut_and_says_so():
    n = 5000
    h = hc.Hierarchy(map(str, range(n)), np.column_stack([np.arange(n - 1), np.arange(1, n)]))
    replay = Replay(ScoredRow(h, h.labels, np.linspace(0, 1, n)), 20)
    drawn = choose_labels(replay, len(replay), 24)
    scene = full_scene(replay, arrange(replay.scored, drawn), [L_slider(20, 5, replay), t_slider(replay)], reserved=0)
    assert len(drawn) <= MOST_DRAWN + 1
    assert json.loads(scene.json)["steps"] == MOST_STEPS
    assert "only the first" in shown(scene.slots["stop"], step=MOST_STEPS, L=5, ended=1)[0]


def test_an_unproven_set_is_never_called_optimal():
    scored = condensing_scenes.example_row("A = 1\nB = 2")
    for best in ({0}, {1}):
        text = Gap(1, None, frozenset({0}), frozenset(best), proven=False).describe(scored)
        assert "limit" in text
        assert "optim" not in text


def test_numbers_read_plainly():
    assert [number(value) for value in (0.5, 16.5, 2 / 3, 0, -0.0, -0.25, 100, 0.00052)] == [
        *("0.5", "16.5", "0.667", "0", "0", "−0.25", "100", "0.00052")
    ]
