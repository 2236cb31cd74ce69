"""Uses the page as a person would."""

import json
import re
import time
from urllib.parse import parse_qs, urlencode, urlsplit

from one_record import read_record
from playwright.sync_api import expect

START = "B 0 0 0 0 0 0 0 0"
JUMP = "W 10../1.0./.1.0/1..0"
JUMP_BOARD = "1,0, , \n1, ,0, \n ,1, ,0\n1, , ,0"
RED_WINS = "0 1, 0 13, 0 25, 0 12, 0 5, 0 21, 0 7, 0 18, 1 2, 21 16, 7 11, 16 17"
MUST_BLOCK = "B 1 5 21 0 7 8 12 0"  # Red threatens to win on 13
QUIET = "B 1 3 11 13 15 21 23 25"
SHUFFLE = ["1 2", "25 24", "2 1", "24 25"]  # from QUIET and back to it

PATIENCE_SECONDS = 60
ABANDONED = "The operation was aborted"  # Firefox reports this even though the page expects it


def centre_of(control):
    box = control.evaluate("element => element.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Explorer:
    """Fails a test whose page throws an error or asks anything of another server."""

    def __init__(self, page, url, downloads):
        self.page = page
        self.url = url
        self.downloads = downloads
        self.faults = []
        page.on("pageerror", lambda error: ABANDONED in str(error) or self.faults.append(error))
        page.on("request", lambda sent: self.url in sent.url or self.faults.append(sent.url))
        self.headline = page.locator(".status h2")
        self.history = page.locator(".history code")
        self.notice = page.locator("#notice")
        self.failure = page.locator("#failure")
        self.status = page.locator(".status")
        self.alert = page.locator("#alert")
        self.feedback = page.get_by_role("status")
        self.position = page.get_by_role("textbox", name="Position", exact=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.faults, self.faults

    def open(self, **address):
        self.page.goto(f"{self.url}/?{urlencode(address)}")
        expect(self.headline).not_to_be_empty()

    def visit(self, **address):
        """Goes there as the page's own links do, which costs a fifth as much as loading it."""
        if self.page.url.startswith(f"{self.url}/"):
            go = "async to => (await import('/static/address.js')).navigate(to)"
            self.page.evaluate("settle()")
            self.page.evaluate(go, f"/?{urlencode(address)}")
            expect(self.page.locator("main:not([aria-busy]) .status h2")).not_to_be_empty()
        else:
            self.open(**address)

    def square(self, name):
        return self.page.locator(f'[data-square="{name}"]')

    def centre(self, name):
        return centre_of(self.square(name))

    def aim(self, square):
        return self.page.evaluate("name => aimAt(name)", square)

    def click(self, *squares):
        for name in squares:
            self.page.mouse.click(*self.aim(name))

    def touch(self, x, y):
        is_firefox = self.page.context.browser.browser_type.name == "firefox"
        (self.page.mouse.click if is_firefox else self.page.touchscreen.tap)(x, y)  # it has no taps

    def tap(self, *squares):
        for name in squares:
            self.touch(*self.aim(name))

    def move(self, move):
        """A move of 5x5 Teeko."""
        self.click(*(name for name in str(move).split() if name != "0"))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.use(self.button(name))

    def follow(self, name):
        self.page.evaluate("settle()")
        self.use(self.page.get_by_role("link", name=name, exact=True).first)

    def use(self, control):
        self.page.evaluate("meanNextPress()")
        control.click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def addressed_position(self):
        return parse_qs(urlsplit(self.page.evaluate("location.href")).query)["position"][0]

    def network(self, state, part="/"):
        """From now on, requests whose paths contain `part` are "held", "down" or "up"."""
        setting = json.dumps({"state": state, "part": part})
        self.page.evaluate("setting => sessionStorage.setItem('network', setting)", setting)

    def expect_moves(self, *moves):
        """Whether or not they are marked as mistakes. A Teeko drop is shown as its square."""
        moves = [str(move).removeprefix("0 ") for move in moves]
        expect(self.history).to_have_text([re.compile(rf"^{move}\??$") for move in moves])

    def review(self, text):
        # The view that is being left may have a text box too.
        expect(self.button("Review the game")).to_be_visible()
        self.page.get_by_role("textbox").fill(text)
        self.press("Review the game")

    def saved_record(self):
        """It watches the folder, because Playwright hears of no download from Firefox."""
        earlier, deadline = set(self.downloads.iterdir()), time.monotonic() + PATIENCE_SECONDS
        self.press("Save record")
        while time.monotonic() < deadline:
            for path in set(self.downloads.iterdir()) - earlier:
                if path.suffix in ("", ".txt") and path.stat().st_size:
                    return read_record(path)
            self.page.wait_for_timeout(10)
        raise AssertionError("nothing was saved")
