"""Time a player's slider or steps in the browser, from the input to the painted frame."""

import statistics
from collections.abc import Sequence

from playwright.sync_api import Page

__all__ = ["frame_time", "paint_time", "step_time"]

# Each move starts just after one frame and ends once the next is painted, so it never takes less than a frame.
_TIMED = """async (control, moves) => {
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const times = [];
    if (control.type === "range") control.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    for (const stop of moves) {
        // A step comes while the one before it is still in motion.
        if (stop === null) await new Promise(done => setTimeout(done, 100));
        await painted();
        const started = performance.now();
        if (stop === null) control.click();
        else Object.assign(control, { value: stop }).dispatchEvent(new Event("input", { bubbles: true }));
        await painted();
        times.push(performance.now() - started);
    }
    control.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
    return times;
}"""


def paint_time(page: Page, slider: str, stops: Sequence[int]) -> float:
    """The median seconds for each move of a drag across some of a slider's stops, which go by number."""
    control = page.get_by_role("slider", name=slider, exact=True)
    control.scroll_into_view_if_needed()
    return statistics.median(control.evaluate(_TIMED, list(stops))) / 1000


def step_time(page: Page, steps: int) -> float:
    """The median seconds from a click on Next to the first frame of the step's motion."""
    return statistics.median(page.get_by_role("button", name="Next").evaluate(_TIMED, [None] * steps)) / 1000


def frame_time(page: Page) -> float:
    """The same measure for a click that changes nothing: the least that any move can take."""
    return statistics.median(page.locator(".hmlc-player").evaluate(_TIMED, [None] * 5)) / 1000
