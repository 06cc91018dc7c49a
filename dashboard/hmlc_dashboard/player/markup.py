"""The HTML parts from which a scene arranges its player. The classes are in player.css."""

from collections.abc import Iterable

from hmlc_dashboard.player.scene import Canvas, Slider

__all__ = ["box", "canvas", "legend", "lesson", "slider", "slot", "transport"]

_ICONS = {
    "first": "M4 3h2v10H4zM13 3v10L6.5 8z",
    "back": "M10.5 2.5 5 8l5.5 5.5 1.4-1.4L7.8 8l4.1-4.1z",
    "play": "M4.5 2.5v11L13.5 8z",
    "next": "M5.5 2.5 11 8l-5.5 5.5-1.4-1.4L8.2 8 4.1 3.9z",
    "last": "M10 3h2v10h-2zM3 3v10l6.5-5z",
}
_CORNERS = "M2 6V2h4v1.5H3.5V6zm8-4h4v4h-1.5V3.5H10zM2 10h1.5v2.5H6V14H2zm12 0v4h-4v-1.5h2.5V10z"
_KEYS = {"first": "Home", "back": "←", "play": "Space", "next": "→", "last": "End"}


def box(classes: str, *parts: str, style: str = "") -> str:
    """A ``div`` around some parts."""
    return f'<div class="{classes}" style="{style}">{"".join(parts)}</div>'


def slot(name: str, classes: str = "", *, live: bool = False) -> str:
    """The place of what the scene says under a name. Screen readers announce a ``live`` one."""
    return f'<div class="{classes}" data-slot="{name}"{" aria-live=polite" if live else ""}></div>'


def canvas(figure: Canvas, description: str, corner: str = "") -> str:
    """The place of a canvas, which fills the room that it is given. ``corner`` is an element of class hp-corner."""
    tools = [("out", "−", "Zoom out"), ("in", "+", "Zoom in"), ("fit", "Fit", "Show all of it")]
    tools += [("svg", "SVG", "Save this picture as SVG"), ("png", "PNG", "Save this picture as PNG")]
    buttons = "".join(f'<button data-tool="{tool}" title="{title}">{text}</button>' for tool, text, title in tools)
    return (
        f'<div class="hp-canvas" data-canvas="{figure.name}" role="group" aria-label="{description}">'
        f"{'' if figure.layout else box('hp-tools', buttons)}{corner}"
        '<div class="hp-view"><div class="hp-extent"><div class="hp-sheet"></div></div></div></div>'
    )


def slider(control: Slider) -> str:
    """A slider with its value and its line of help."""
    return (
        f'<label class="hp-slider"><span><b>{control.name} = <output data-value="{control.name}"></output></b>'
        f' <small title="{control.help}">{control.help}</small></span><input type="range" aria-label="{control.name}"'
        f' data-slider="{control.name}" min="0" max="{len(control.stops) - 1}"></label>'
    )


def transport(*, practice: bool = False) -> str:
    """The buttons and the scrubber that move through the steps."""
    buttons = "".join(_button(f'data-move="{move}"', move.title(), _KEYS[move], path) for move, path in _ICONS.items())
    switch = '<label title="Predict each step before you see it"><input type="checkbox" data-practice> Practice</label>'
    scrubber = '<input type="range" aria-label="Step" data-scrubber min="0"><output data-count></output>'
    screen = _button('data-tool="screen"', "Full screen", "for a projector", _CORNERS)
    return box("hp-transport", buttons, scrubber, switch if practice else "", screen)


def legend(entries: Iterable[tuple[str, str]]) -> str:
    """Each entry is SVG content for a 20 × 14 box, and what it means."""
    items = (f'<span><svg viewBox="0 0 20 14" width="20" height="14">{art}</svg>{text}</span>' for art, text in entries)
    return box("hp-legend", *items)


def lesson(text: str, stage: str, reserved: int) -> str:
    """A few sentences above a stage, together one screen high. ``reserved`` is the height of the page above."""
    return box("hp-lesson", f"<p>{text}</p>", stage, style=f"--reserved:{reserved}px")


def _button(action: str, label: str, hint: str, icon: str) -> str:
    drawing = f'<svg viewBox="0 0 16 16"><path d="{icon}"/></svg>'
    return f'<button {action} aria-label="{label}" title="{label} ({hint})">{drawing}</button>'
