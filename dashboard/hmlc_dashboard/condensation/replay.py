"""The state of a run before and after each step, read off its trace."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice

from hmlc_core.condense.steps import Step, Supernode, count_steps, trace
from hmlc_dashboard.condensation.scored_row import ScoredRow

MOST_STEPS = 600
_QUEUE_LENGTH = 14


@dataclass(frozen=True)
class Moment:
    """Step ``number``, counted from 1, with what surrounded it."""

    number: int
    step: Step
    queue: list[Supernode]  # the best waiting supernodes before it, the picked one first
    waiting_parents: list[Supernode]  # of the picked one, by rising SNV
    selected_parents: list[int]


@dataclass(frozen=True)
class Life:
    """The frames in which a merged supernode waits, and whether the step after them selects it."""

    supernode: Supernode
    first_frame: int
    last_frame: int
    selected: bool = False

    @property
    def shown(self) -> tuple[int, int | None]:
        """The frames in which it is drawn. A selected supernode stays."""
        return self.first_frame, None if self.selected else self.last_frame


class Replay:
    """A run up to a largest L, cut off after ``MOST_STEPS``. Frame k shows the state after step k.

    Attributes
    ----------
    moments : one for each step
    queues : the best waiting supernodes in each frame
    assigned : Γ in each frame
    selected_at : the step that selected each column
    lives : one for each merged supernode
    """

    def __init__(self, scored: ScoredRow, largest_L: int) -> None:
        self.scored = scored
        steps = trace(scored.scores, scored.hierarchy, largest_L, rule=scored.rule, most_steps=MOST_STEPS)
        self.moments: list[Moment] = []
        self.queues: list[list[Supernode]] = []
        self.assigned = [0, *(step.assigned for step in steps)]
        self.selected_at: dict[int, int] = {}
        self.lives: list[Life] = []
        # Each waiting supernode of several labels, by its first label, with the step that made it.
        self._merged: dict[int, tuple[Supernode, int]] = {}
        self._singles: dict[int, Supernode] = {}
        self._not_single: set[int] = set()  # the labels that no longer wait on their own
        for number, step in enumerate(steps, start=1):
            others = [waiting for waiting in self._queue() if waiting.first != step.picked.first]
            self.queues.append([step.picked, *others])
            self.moments.append(Moment(number, step, self.queues[-1], *self._parents(step.picked)))
            self._apply(number, step)
        self.queues.append(self._queue())
        self.lives += [Life(supernode, born, len(steps)) for supernode, born in self._merged.values()]

    def __len__(self) -> int:
        return len(self.moments)

    def last_step_for_L(self, L: int) -> int:
        """The step at which Γ reaches L."""
        return min(bisect_left(self.assigned, L), len(self))

    def last_step_for_t(self, t: float) -> int:
        """The step before the first pick that is not above t. The kernel is asked, so that ties fall its way."""
        scored = self.scored
        return min(count_steps(scored.scores, scored.hierarchy, self.assigned[-1] + 1, t, scored.rule), len(self))

    def partial_budgets(self, step: int) -> range:
        """The values of L at which a step's supernode does not fit whole."""
        return range(self.assigned[step - 1] + 1, self.assigned[step])

    def queue_order(self, supernode: Supernode, sign: int = -1) -> tuple[float, int]:
        """A key that sorts supernodes as the queue does, or by rising value if ``sign`` is 1.

        Values that differ only by rounding tie, and go by the hierarchy's order.
        """
        return sign * float(f"{supernode.value:.10g}"), self.scored.hierarchy.rank[supernode.first]

    def touched(self, last_step: int) -> list[int]:
        """The columns that the steps up to one involve, in the order in which they come up."""
        steps = (moment.step for moment in self.moments[:last_step])
        return list(dict.fromkeys(part.first for step in steps for part in (step.picked, *step.partners)))

    def _apply(self, number: int, step: Step) -> None:
        for gone in (step.picked, *step.partners, *step.dissolved):
            self._not_single.add(gone.first)
            if gone.first in self._merged:
                selected = step.kind == "select" and gone is step.picked
                self.lives.append(Life(*self._merged.pop(gone.first), number - 1, selected))
        for result in step.results:
            if result.parts:
                self._merged[result.first] = (result, number)
            else:
                self._not_single.remove(result.first)
        if step.kind == "select":
            self.selected_at |= dict.fromkeys(step.picked.columns, number)

    def _single(self, column: int) -> Supernode:
        if column not in self._singles:
            self._singles[column] = Supernode(self.scored.hierarchy, column, float(self.scored.scores[column]))
        return self._singles[column]

    def _queue(self) -> list[Supernode]:
        singles = islice((column for column in self.scored.ranking if column not in self._not_single), _QUEUE_LENGTH)
        waiting = [*map(self._single, singles), *(supernode for supernode, _ in self._merged.values())]
        return sorted(waiting, key=self.queue_order)[:_QUEUE_LENGTH]

    def _parents(self, picked: Supernode) -> tuple[list[Supernode], list[int]]:
        """The waiting supernodes that hold a parent of the pick, the weakest first, and its selected parents."""
        members = picked.columns if self.scored.rule == "and" else (picked.first,)
        above = {parent for column in members for parent in self.scored.parents(column)}
        above -= set(members)
        waiting = [self._single(column) for column in above - self._not_single]
        waiting += [merged for merged, _ in self._merged.values() if not above.isdisjoint(merged.columns)]
        return sorted(waiting, key=lambda supernode: self.queue_order(supernode, 1)), sorted(
            above & self.selected_at.keys()
        )
