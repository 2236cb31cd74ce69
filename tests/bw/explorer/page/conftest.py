"""`BW_BROWSER=firefox` runs these tests in Firefox, and not in Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from .driver import PATIENCE_SECONDS, Explorer

PROGRAMS = {
    # The headless shell is the same engine, and needs much less time to load a page.
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


# Playwright's event loop must be gone before any other test starts one.
@pytest.fixture(scope="package")
def browser(downloads):
    name = os.environ.get("BW_BROWSER", "chromium")
    if name not in PROGRAMS:
        pytest.fail(f"BW_BROWSER is {' or '.join(PROGRAMS)}, not {name!r}")
    with sync_playwright() as playwright:
        kind = getattr(playwright, name)
        installed = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
        if not (installed or Path(kind.executable_path).exists()):
            reason = f"no browser for the explorer's tests: install {name}"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        # An ordinary Firefox, unlike Playwright's own, is driven by WebDriver BiDi.
        channel = "moz-firefox" if installed and name == "firefox" else None
        launched = kind.launch(
            executable_path=installed,
            channel=channel,
            downloads_path=downloads,
            args=["--disable-gpu"] if name == "chromium" else [],
        )
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def desktop(browser):
    return context_of(browser, viewport={"width": 1200, "height": 900})


@pytest.fixture(scope="package")
def handset(browser):
    return context_of(browser, viewport={"width": 340, "height": 640}, has_touch=True)


def context_of(browser, **options):
    context = browser.new_context(reduced_motion="reduce", **options)
    script = Path(__file__).with_name("network.js").read_text()
    context.add_init_script(f"const PATIENCE_SECONDS = {PATIENCE_SECONDS};\n{script}")
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    return context


@pytest.fixture
def explorer(desktop, server, downloads):
    """A tab of its own, so it remembers nothing of other tests."""
    with Explorer(desktop.new_page(), server.url, downloads) as opened:
        yield opened


@pytest.fixture
def phone(handset, server, downloads):
    with Explorer(handset.new_page(), server.url, downloads) as opened:
        yield opened
