"""Reading and driving a player."""

from urllib.parse import parse_qsl, urlsplit

from tests.support.driving import settle


def state(page, name):
    return page.locator(".hmlc-player").get_attribute(f"data-{name}")


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def nudge(page, slider, key="ArrowRight", times=1):
    """Move one of the player's sliders by keyboard, and wait for the page."""
    for _ in range(times):
        page.locator(f'[data-slider="{slider}"]').press(key)
    page.evaluate("document.activeElement.blur()")
    settle(page)


def download(page, button, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path
