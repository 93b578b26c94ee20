import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.editor import EditorPage
from tests.running_site import PASSWORD, running_site

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=20_000)


# By module: while Playwright's event loop runs, Django refuses other tests their database.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        on_path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
        if not on_path and not Path(playwright.chromium.executable_path).exists():
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("No Chromium: put one on PATH, or run `.venv/bin/playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=on_path or playwright.chromium.executable_path)


@pytest.fixture(scope="module")
def sample(browser, tmp_path_factory):
    """The admin's API on the sample herd of a running site, shared by a module's tests."""
    with running_site(tmp_path_factory.mktemp("site")) as site:
        yield site.set_up().open_sample_herd()


@pytest.fixture
def open_page(browser):
    """Opens a page in a browser profile of its own, logged in if a user is named.

    A script error, a breach of the content policy or a request to another host fails the test.
    """
    contexts, faults = [], []

    def open_page(site, username=None, **options):
        context = browser.new_context(
            **{
                "base_url": site.url,
                "viewport": {"width": 1440, "height": 900},
                "timezone_id": "Europe/Berlin",
            }
            | options
        )
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        context.on("request", lambda request: _leaves_the_site(request.url) and faults.append(request.url))
        page = context.new_page()
        if username:
            page.goto("/login/")
            page.get_by_label("E-mail or user name").fill(username)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Log in").click()
            page.wait_for_url("**/farms/*/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def editor(sample, open_page):
    """The admin's browser on the sample herd, with no frame open yet."""
    return EditorPage(open_page(sample.site, "admin"))


def _leaves_the_site(url):
    return url.startswith("http") and urlsplit(url).hostname != "127.0.0.1"
