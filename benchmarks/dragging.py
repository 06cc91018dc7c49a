"""Time a player's slider or steps in the browser, from the input to the painted frame."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from playwright.sync_api import Locator, Page

# Each move starts just after one frame and ends once the next is painted, so it never takes less than a frame.
# The page is busy for only a part of that: while it handles the event, and while it lays out and paints the frame.
_TIMED = """async (control, moves) => {
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, performance.now())));
    const times = [];
    if (control.type === "range") control.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    for (const stop of moves) {
        // A step comes while the one before it is still in motion.
        if (stop === null) await new Promise(done => setTimeout(done, 100));
        await painted();
        const started = performance.now();
        if (stop === null) control.click();
        else Object.assign(control, { value: stop }).dispatchEvent(new Event("input", { bubbles: true }));
        const handled = performance.now(), frameStarted = await painted(), whole = performance.now() - started;
        times.push([whole, whole - (frameStarted - handled)]);
    }
    control.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
    return times;
}"""


class Paint(NamedTuple):
    """Median seconds from an input to its painted frame, and how many of them were not spent waiting for the frame."""

    seconds: float
    busy: float

    @property
    def note(self) -> str:
        """For the table."""
        return f"busy for {1000 * self.busy:.1f} ms"


def paint_time(page: Page, slider: str, stops: Sequence[int]) -> Paint:
    """Each move of a drag across some of a slider's stops, which go by number."""
    control = page.get_by_role("slider", name=slider, exact=True)
    control.scroll_into_view_if_needed()
    return _timed(control, list(stops))


def step_time(page: Page, steps: int) -> Paint:
    """From a click on Next to the first frame of the step's motion."""
    return _timed(page.get_by_role("button", name="Next"), [None] * steps)


def frame_time(page: Page) -> float:
    """The same measure for a click that changes nothing: the least that any move can take."""
    return _timed(page.locator(".hmlc-player"), [None] * 5).seconds


def _timed(control: Locator, moves: list[int | None]) -> Paint:
    whole, busy = zip(*control.evaluate(_TIMED, moves), strict=True)
    return Paint(statistics.median(whole) / 1000, statistics.median(busy) / 1000)
