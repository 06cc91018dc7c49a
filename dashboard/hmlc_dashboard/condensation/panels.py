"""The cards beside the figure. Each function fills a scene's slots and returns the HTML that holds them."""

from collections.abc import Collection
from functools import cache

from hmlc_core.condense.selection import consistent_scores
from hmlc_core.condense.steps import Step
from hmlc_core.wording import counted
from hmlc_dashboard.condensation.hierarchy_drawing import HierarchyDrawing
from hmlc_dashboard.condensation.marks import fractional_budgets, top_L_spans
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.player.markup import box, slot
from hmlc_dashboard.player.scene import Scene, When

__all__ = ["budget", "details", "pseudo_code", "queue", "top_L"]

_CLOSE = '<button class="hp-link" data-focus="-1" aria-label="Close">✕</button>'


def budget(scene: Scene, replay: Replay, drawn: Collection[int]) -> str:
    """Γ against L, the verdicts so far, and why the run stopped."""
    truth, hits, hidden = replay.scored.truth, 0, 0
    for frame, assigned in enumerate(replay.assigned):
        step = replay.moments[frame - 1].step if frame else None
        if step and step.kind == "select":
            hits += len((truth or frozenset()).intersection(step.picked.columns))
            hidden += sum(column not in drawn for column in step.picked.columns)
        scene.say("assigned", {"step": frame}, str(assigned))
        scene.say("meter", {"step": frame}, f'<i style="width:calc(100% * {assigned} / var(--L))"></i>')
        if truth is not None and not assigned:
            scene.say(
                "tally",
                {"step": frame},
                f"This row has {counted(len(truth) + replay.scored.pruned_truth, 'true label')}.",
            )
        elif truth is not None:
            tally = (
                counted(hits, "hit"),
                counted(assigned - hits, "false alarm"),
                f"{len(truth) + replay.scored.pruned_truth - hits} true not selected",
            )
            scene.say("tally", {"step": frame}, " · ".join(tally))
        if hidden:
            scene.say("tally", {"step": frame}, f"<div>{counted(hidden, 'selected label')} not drawn.</div>")
        _say_stop(scene, replay, frame, step)
    gamma = 'Γ = <span data-slot="assigned"></span> selected, of L = <output data-value="L"></output>'
    title = f"<h4><b>{gamma}</b></h4>"
    return box("hp-card", title, slot("meter", "hp-meter"), slot("tally", "hp-note hp-tight"), slot("stop", "hp-note"))


def _say_stop(scene: Scene, replay: Replay, frame: int, step: Step | None) -> None:
    end: When = {"step": frame, "ended": 1}
    assigned, waiting = replay.assigned[frame], replay.queues[frame]
    if step and step.kind == "select":
        scene.say("stop", end | {"L": assigned}, "<b>Done:</b> Γ has reached L.")
        for L in fractional_budgets(replay, frame):
            room, size = L - replay.assigned[frame - 1], len(step.picked)
            sharing = f"the last {size} labels share the {counted(room, 'place')} left, so each has ψ = {room}/{size}"
            scene.say("stop", end | {"L": L}, f"<b>Done:</b> {sharing}. A 0/1 prediction rounds them up.")
    if frame == len(replay):
        text = f"The player holds only the first {frame} steps; the table has them all."
    else:
        text = f"<b>Done:</b> the best waiting SNV, {number(waiting[0].value)}, is not above t."
    scene.say("stop", end | {"L": (assigned + 1, None)}, text)


def pseudo_code(scene: Scene, replay: Replay) -> str:
    """The algorithm, with the lines of the present step lit."""
    scored = replay.scored
    under_or = scored.rule == "or" and not scored.hierarchy.is_tree
    test, merge = (
        ("its parent is selected", "its parent")
        if scored.hierarchy.is_tree
        else ("one of its parents is selected", "each parent, as replicas")
        if under_or
        else ("all its parents are selected", "its weakest waiting parent")
    )
    lines = [
        (0, "start", "make each label a supernode; Γ ← 0"),
        (0, "loop", "<b>while</b> Γ &lt; L and the best SNV &gt; t:"),
        (1, "pick", "S ← waiting supernode with best SNV"),
        (1, "test", f"<b>if</b> {test}:"),
        (2, "select", "select S; Γ ← Γ + |S|"),
        *([(2, "dissolve", "dissolve what overlaps S")] if under_or else []),
        (1, "else", "<b>else</b>:"),
        (2, "condense", f"condense S with {merge}" if len(merge) < 12 else f"condense with {merge}"),
    ]
    frames: dict[tuple[str, ...], set[int]] = {("start",): {0}}
    for moment in replay.moments:
        lit: tuple[str, ...] = (moment.step.kind, "dissolve") if moment.step.dissolved else (moment.step.kind,)
        frames.setdefault(lit, set()).add(moment.number)
    for lit, steps in frames.items():
        passed = () if "start" in lit else ("loop", "pick", "test", "else" if "condense" in lit else "")
        for indent, line, text in lines:
            look = "hp-lit" if line in lit else "hp-passed" if line in passed else ""
            scene.say("code", {"step": steps}, box(look, text, style=f"--indent:{indent}"))
    name = (
        "CSSAG <span>on a tree, where it is called CSSA</span>"
        if scored.hierarchy.is_tree
        else f"CSSAG <span>{scored.rule.upper()} rule</span>"
    )
    return box("hp-card hp-rules", f"<h4>{name}</h4>", slot("code", "hp-code"))


def queue(scene: Scene, replay: Replay) -> str:
    """The waiting supernodes, best first."""
    entry = cache(lambda s: f"<p><span>{replay.scored.spell(s, 38)}</span><b>{number(s.value)}</b></p>")
    for frame, waiting in enumerate(replay.queues):
        scene.say("queue", {"step": frame}, "".join(map(entry, waiting)) or "<p>Nothing is waiting.</p>")
    title = "<h4>Queue <span>by SNV, the members' mean score</span></h4>"
    return box("hp-card hp-grow hp-spoiler", title, slot("queue", "hp-queue"))


def top_L(scene: Scene, scored: ScoredRow, largest_L: int) -> str:
    """What taking the L best scores would have done."""
    spans = list(top_L_spans(scored, largest_L))
    for L in range(1, largest_L + 1):
        broken = [column for column, first, supported in spans if first <= L < supported]
        hits = (
            ""
            if scored.truth is None
            else f" gets {counted(len(scored.truth.intersection(scored.ranking[:L])), 'hit')} and"
        )
        lack = f"{counted(len(broken), 'pick lacks', 'picks lack')} a parent: {scored.listed(broken, 2, 26)}"
        verdict = f"breaks the hierarchy. {lack}" if broken else "happens to respect the hierarchy."
        scene.say("top-L", {"L": L}, f"<b>Plain top-{L}</b>, the {counted(L, 'best score')},{hits} {verdict}")
    return slot("top-L", "hp-card hp-note hp-spoiler")


def details(scene: Scene, replay: Replay, drawing: HierarchyDrawing) -> str:
    """Make the cards clickable, and describe the clicked label."""
    scored = replay.scored
    consistent = consistent_scores(scored.scores, scored.hierarchy, scored.rule)
    for column, card in drawing.layout.cards.items():
        tip = f"<b>{scored.name(column, 300)}</b> <small>{html_text(scored.code(column))}</small>"
        drawing.canvas.spot({}, (card.left, card.top, card.width, card.height), column, scored.names[column], tip)
        drawing.ring("focus", column, {"focus": column})
        drawing.gaze([column], {"focus": column})
        step = replay.selected_at.get(column)
        when = (
            f"at step {step}, once L ≥ {replay.assigned[step - 1] + 1}"
            if step
            else f"not in the first {len(replay)} steps"
        )
        scene.say("details", {"focus": column}, _label_facts(scored, column, consistent[column], when))
    scene.say(
        "details", {"focus": (0, None)}, f'<span class="hp-fallback">That label is not drawn yet. {_CLOSE}</span>'
    )
    return slot("details", "hp-card hp-note hp-details")


def _label_facts(scored: ScoredRow, column: int, consistent: float, selected: str) -> str:
    """One label's name, place and scores."""
    facts = {
        "Parents": scored.listed(scored.hierarchy.parents(column).tolist()) or "none: it is at the top level",
        "Children": scored.listed(sorted(scored.hierarchy.children(column).tolist(), key=lambda c: -scored.scores[c]))
        or "none",
        "Score": f"{number(scored.scores[column])} raw, {number(consistent)} consistent",
        "Selected": selected,
    }
    if scored.counts is not None:
        facts["Training rows"] = f"{scored.counts[column]:,}"
    title = f"<h4><b>{scored.name(column, 200)} <small>{html_text(scored.code(column))}</small></b>{_CLOSE}</h4>"
    return title + "".join(f"<div><b>{what}:</b> {fact}</div>" for what, fact in facts.items())
