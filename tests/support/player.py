"""Reading and driving a player."""

from urllib.parse import parse_qsl, urlsplit

from tests.support.driving import settle


def state(page, name):
    return page.locator(".hmlc-player").get_attribute(f"data-{name}")


def labels(page, mark="label", figure=None):
    """The sorted columns of the cards that have a state, such as "selected", or carry a mark, such as "hit"."""
    figures = page.locator(f'[data-figure="{figure}"]' if figure else ".hp-figure")
    cards = figures.locator(f".hp-label.hp-{mark}, .hp-label:has(.hp-{mark})")
    return sorted(cards.evaluate_all("cards => cards.map(card => +card.dataset.focus)"))


def means(page, figure="hierarchy"):
    """The values written on a figure's supernodes, sorted."""
    texts = page.locator(f'[data-figure="{figure}"] .hp-value').all_text_contents()
    return sorted(float(text.split()[-1].replace("−", "-")) for text in texts)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def nudge(page, slider, key="ArrowRight", times=1):
    """Move one of the player's sliders by keyboard, and wait for the page."""
    for _ in range(times):
        page.locator(f'[data-slider="{slider}"]').press(key)
    page.evaluate("document.activeElement.blur()")
    settle(page)


def drag(page, slider, share):
    """Drag one of the player's sliders to a share of its length with the mouse, and wait for the page."""
    control = page.get_by_role("slider", name=slider, exact=True)
    control.hover()
    box = control.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    settle(page)


def switch(page, name):
    page.get_by_role("checkbox", name=name).click()
