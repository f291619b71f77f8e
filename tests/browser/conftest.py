import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import PATIENCE

expect.set_options(timeout=PATIENCE * 1000 / 4)


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: while Playwright's event loop runs, Django refuses to query."""
    names = (os.environ.get("PHASEMARK_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Install Chromium (on Debian: apt-get install chromium), or name it in PHASEMARK_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, site):
    """Signed in. A script error or a breach of the content security policy fails the test."""
    page, errors = browser.new_page(base_url=site.address), []
    page.set_default_timeout(PATIENCE * 1000 / 4)
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto("/")
    page.get_by_label("Email").fill(site.user.email)
    page.get_by_label("Password").fill(site.user.password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")
    yield page
    page.close()
    assert errors == []
