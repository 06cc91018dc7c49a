"""The scenes of the lessons on condensing. Their examples are made up."""

import numpy as np

from hmlc_core.condense.selection import select
from hmlc_core.datasets.typed_examples import read_example
from hmlc_core.wording import counted
from hmlc_dashboard.condensation import panels
from hmlc_dashboard.condensation.arrangement import Arrangement, arrange
from hmlc_dashboard.condensation.controls import COLLAPSE, L_slider, t_slider
from hmlc_dashboard.condensation.gap import Gap
from hmlc_dashboard.condensation.hierarchy_drawing import HierarchyDrawing
from hmlc_dashboard.condensation.layers import mark_top_L, top_picks
from hmlc_dashboard.condensation.legend import legend
from hmlc_dashboard.condensation.marks import mark_set
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scene import add_run, full_scene
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.player import markup
from hmlc_dashboard.player.markup import box, slot
from hmlc_dashboard.player.scene import Scene

__all__ = ["PAGE_ABOVE", "and_beside_or", "condensing", "example_row", "greedy_beside_optimum", "own", "top_L_breaks"]

PAGE_ABOVE = 160  # pixels
_ROOM = (490, 380)  # for a figure on a projector


def example_row(text: str, rule: str = "and") -> ScoredRow:
    """A typed example, ready to run."""
    example = read_example(text)
    return ScoredRow(example.hierarchy, example.names, example.scores, rule)


def top_L_breaks(scored: ScoredRow) -> Scene:
    """Lesson 1: the L best scores beside CSSAG's choice."""
    n, layout = len(scored.hierarchy), _arranged(scored)
    plain, consistent = (
        HierarchyDrawing("plain", scored, layout),
        HierarchyDrawing("consistent", scored, layout),
    )
    scene = Scene(figures=[plain.figure, consistent.figure], sliders=[L_slider(n, 3)], name="top-L")
    mark_top_L(plain, n)
    spans = list(top_picks(scored, n))
    for L in range(1, n + 1):
        broken = [column for column, first, supported in spans if first <= L < supported]
        total = number(scored.scores[scored.ranking[:L]].sum())
        verdict = (
            f"but <b>{len(broken)} of them {'lacks its' if len(broken) == 1 else 'lack their'}</b> parent"
            if broken
            else "and none lacks its parent"
        )
        scene.say("plain", {"L": L}, f"The best {counted(L, 'score')}: the sum is {total}, {verdict}.")
        psi = select(scored.scores, scored.hierarchy, L)
        shared = np.flatnonzero(psi % 1).tolist()
        mark_set(consistent, np.flatnonzero(psi).tolist(), {"L": L}, shared)
        sharing = f" The last {len(shared)} labels share what is left of L." * bool(shared)
        scene.say(
            "consistent", {"L": L}, f"Every label has its parent. The sum is {number(psi.dot(scored.scores))}.{sharing}"
        )
    text = (
        "A model scores every label, and we want to predict <b>L</b> of them. A label implies its parent, yet the L "
        "best scores can include <i>aerobic respiration</i> and leave out <i>respiration</i>. <b>CSSAG</b>, the "
        "condensing sort and select algorithm for graphs, gives up some score to stay consistent. <b>Drag L.</b>"
    )
    return _lesson(scene, text, _pair({"Plain top-L": plain, "CSSAG": consistent}, markup.slider(scene.sliders[0])))


def condensing(scored: ScoredRow) -> Scene:
    """Lesson 2: the whole player on a small tree."""
    text = (
        "A label cannot be had without its parent, so the two <b>condense</b> into a <b>supernode</b>. Its value (SNV) "
        "is their <b>mean</b> score: what each place in L would earn. Stop at a count, <b>L</b>, or at a quality, "
        "<b>t</b>. A last supernode that does not fit in L is taken <b>fractionally</b>. Step through it, then try "
        "Practice."
    )
    scene = own(scored, 5)
    return _lesson(scene, text, scene.html)


def and_beside_or(under_and: ScoredRow, under_or: ScoredRow) -> Scene:
    """Lesson 3: one DAG under both rules, in step."""
    scene, layout = Scene(name="and-or", fixed={"L": len(under_and.hierarchy)}), _arranged(under_and)
    replays = {scored.rule: Replay(scored, len(scored.hierarchy)) for scored in (under_and, under_or)}
    drawings = {rule: add_run(scene, replay, layout, rule, max_scale=2) for rule, replay in replays.items()}
    scene.say("and", {"step": 0}, "D has the best score, but it needs <b>both</b> A and B. Press <b>→</b> to step.")
    scene.say("or", {"step": 0}, "Here D needs <b>only one</b> of A and B.")
    text = (
        "In a DAG (directed acyclic graph) a label can have several parents. Under <b>AND</b> it needs them all, and "
        "condenses with the <b>weakest</b> first: joined to A it would score 0.65 and overtake C, although it still "
        "owes B. Under <b>OR</b> any parent will do, so a <b>replica</b> joins each. Once one replica is selected, the "
        "others <b>dissolve</b>."
    )
    panes = {"AND: all parents": drawings["and"], "OR: one parent": drawings["or"]}
    return _lesson(scene, text, _pair(panes, markup.transport(COLLAPSE)))


def greedy_beside_optimum(scored: ScoredRow, opening_L: int) -> Scene:
    """Lesson 4: the greedy run, the best set, and both totals for every L."""
    from hmlc_core.condense.exact import optimum, relaxed_total

    n, layout = len(scored.hierarchy), _arranged(scored, (340, 320))
    replay = Replay(scored, n)
    scene = Scene(
        sliders=[L_slider(n, opening_L, replay)], opening_step=replay.last_step_for_L(opening_L), name="greedy"
    )
    greedy, best = (
        add_run(scene, replay, layout, "greedy"),
        HierarchyDrawing("best", scored, layout),
    )
    scene.figures.append(best.figure)
    scene.say("greedy", {"step": 0}, "Press <b>→</b> to follow the greedy run.")
    totals: dict[int, dict[str, float]] = {}
    for L in range(1, n + 1):
        chosen = optimum(scored.scores, scored.hierarchy, L, scored.rule)
        mark_set(best, np.flatnonzero(chosen).tolist(), {"L": L})
        totals[L] = {"greedy": select(scored.scores, scored.hierarchy, L, rule=scored.rule).dot(scored.scores)}
        if scored.rule == "and":
            totals[L]["fractional optimum"] = relaxed_total(scored.scores, scored.hierarchy, L)
        totals[L]["true optimum"] = chosen.dot(scored.scores)
    for L, row in totals.items():
        rival = max(row, key=row.__getitem__)
        gap = row[rival] - row["greedy"]
        rival = "true optimum" if row["true optimum"] > row["greedy"] + 1e-9 else rival
        verdict = f"<b>Greedy falls short</b> of the {rival}: {number(row['greedy'])} against {number(row[rival])}."
        scene.say(
            "verdict", {"L": L}, verdict if gap > 1e-9 else f"Nothing here beats greedy's {number(row['greedy'])}."
        )
        scene.say("totals", {"L": L}, _totals_table(totals, L))
    trouble = (
        "Here A could stand alone, but it condenses with D and is <b>trapped</b> in a supernode that B drags down."
        if scored.rule == "and"
        else "Here greedy commits to the path through C, and so <b>dissolves</b> the replicas that would have paid off."
    )
    comfort = "On a tree like this one, greedy equals the fractional optimum at every L."
    text = (
        "CSSAG is greedy: it never undoes a step. Bi and Kwok's theorems say that it still finds the largest sum of "
        "scores. That holds on trees, but <b>not on DAGs</b>. "
    ) + (comfort if scored.hierarchy.is_tree else trouble)
    also = ", and the fractional optimum part of any label" * (scored.rule == "and")
    note = f"<small>Greedy may take part of its last supernode{also}.</small>"
    panes = box(
        "hp-row hp-grow",
        _titled(greedy, f"Greedy, {scored.rule.upper()} rule"),
        _titled(best, "True optimum"),
    )
    main = box("hp-main", panes, legend(), markup.transport(COLLAPSE), slot("greedy", "hp-sentence", live=True))
    side = box(
        "hp-side",
        slot("verdict", "hp-card", live=True),
        box("hp-card", "<h4>Sum of the scores</h4>", slot("totals"), note),
        panels.queue(scene, replay),
    )
    return _lesson(scene, text, box("hp-stage", box("hp-dials", markup.slider(scene.sliders[0])), main, side))


def own(scored: ScoredRow, L: int, *, t: float | None = None, gap: Gap | None = None) -> Scene:
    """The Hierarchy page's player on a whole small example."""
    n = len(scored.hierarchy)
    replay = Replay(scored, n)
    sliders = [L_slider(n, L, replay), t_slider(replay, t)]
    return full_scene(replay, _arranged(scored), sliders, reserved=PAGE_ABOVE, gap=gap)


def _arranged(scored: ScoredRow, room: tuple[float, float] = _ROOM) -> Arrangement:
    return arrange(scored, range(len(scored.hierarchy)), room)


def _titled(drawing: HierarchyDrawing, title: str) -> str:
    return markup.figure(drawing.figure, title, box("hp-title", title))


def _pair(panes: dict[str, HierarchyDrawing], control: str) -> str:
    figures = box("hp-row hp-grow", *(_titled(drawing, title) for title, drawing in panes.items()))
    sentences = box("hp-row", *(slot(drawing.figure.name, "hp-sentence", live=True) for drawing in panes.values()))
    return box("hp-stage hp-alone", box("hp-main", figures, legend(), control, sentences))


def _lesson(scene: Scene, text: str, stage: str) -> Scene:
    scene.html = markup.lesson(text, stage, PAGE_ABOVE)
    return scene


def _totals_table(totals: dict[int, dict[str, float]], lit: int) -> str:
    lines = ["<tr><th>L</th>" + "".join(f"<th>{name}</th>" for name in totals[lit]) + "</tr>"]
    for L, row in totals.items():
        cells = "".join(f"<td>{number(total)}</td>" for total in row.values())
        lines.append(f'<tr class="{"hp-lit" * (lit == L)}"><td>{L}</td>{cells}</tr>')
    return f'<table class="hp-table">{"".join(lines)}</table>'
