"""Debian's Firefox, driven over WebDriver BiDi.

Playwright 1.58 can drive Firefox ESR 153. Version 1.66 sends it a command that it does not know yet.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

__all__ = ["FIREFOX", "firefox"]

FIREFOX = os.environ.get("HMLC_FIREFOX")


@contextmanager
def firefox() -> Iterator[Browser]:
    """The Firefox at the path in HMLC_FIREFOX, headless. It looks up no names, so it reaches only loopback."""
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs={"network.dns.disabled": True}
        )
        yield browser
        browser.close()
