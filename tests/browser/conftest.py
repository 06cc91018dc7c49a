import os

import pytest
from playwright.sync_api import expect

from tests.support import driving
from tests.support.firefox import FIREFOX, firefox
from tests.support.paths import DATASETS

expect.set_options(timeout=120_000)  # a first fit may have to compile


@pytest.fixture(scope="session")
def browser(require):
    require(FIREFOX or driving.CHROMIUM, "needs Chromium on PATH, or its path in HMLC_CHROMIUM")
    with firefox() if FIREFOX else driving.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The address of one `hmlc`. A test that opens a catalog set also asks for `datasets`."""
    places = {"HMLC_DATA": str(DATASETS), "HMLC_CACHE": str(tmp_path_factory.mktemp("cache"))}
    with driving.serve(env=os.environ | places) as running:
        yield running.url


@pytest.fixture
def visit(browser, server):
    """Open a path or address as a new visitor. A script error, traceback or outside request fails the test."""
    visitors, faults = [], []

    def check_host(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            faults.append(f"request to {request.url}")

    def open_page(path="", width=1440, height=900, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(40_000)
        context.on("request", check_host)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        visitors.append(page)
        page.goto(path if path.startswith(("http:", "file:")) else f"{server}/{path}")
        if not path.startswith("file:"):
            driving.settle(page)
        return page

    yield open_page
    for page in visitors:
        faults.extend(page.locator("[data-testid=stException], .st-key-unexpected-error").all_inner_texts())
        page.context.close()
    assert not faults
