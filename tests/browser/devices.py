"""One way to drive Chromium and WebKit. Each step waits for what it needs, and for what it causes.

`tap` is for a control that stays on the page, and `follow` for one that leaves it. `run` must
never navigate.
"""

import re
from abc import ABC, abstractmethod
from itertools import count

from selenium.common import WebDriverException

from tests.browser.pad import NO_SHIELDS
from tests.services.processes import wait_until

CONTROLS = "a, button, summary"


class Device(ABC):
    @abstractmethod
    def open(self, path): ...

    @abstractmethod
    def back(self): ...

    @abstractmethod
    def tap(self, text="", among=CONTROLS):
        """The first visible element that has this text, or any text if none is given."""

    @abstractmethod
    def follow(self, text="", among=CONTROLS): ...

    @abstractmethod
    def fill(self, selector, text): ...

    @abstractmethod
    def run(self, expression): ...

    def texts(self, selector):
        found = self.run(f"[...document.querySelectorAll({selector!r})].map((e) => e.innerText)")
        return [" ".join(text.split()) for text in found]

    def until(self, selector, condition):
        try:
            wait_until(lambda: condition(self.texts(selector)), selector, seconds=60)
        except AssertionError as error:
            error.add_note(f"It holds {self.texts(selector)}, on: {self.texts('body')}")
            raise

    def shows(self, text, within="main"):
        self.until(within, lambda texts: any(text in each for each in texts))

    def has(self, selector, texts):
        self.until(selector, lambda found: found == texts)


def _pattern(text):
    """As a regular expression that Python and JavaScript read alike."""
    words = (re.sub(r"[^\w\s]", r"\\\g<0>", word) for word in str(text).split())
    return r"^\s*" + r"\s+".join(words) + r"\s*$" if text != "" else ""


class ChromiumDevice(Device):
    def __init__(self, page):
        self.page = page

    def open(self, path):
        self.page.goto(path)

    def back(self):
        self.page.go_back()

    def tap(self, text="", among=CONTROLS):
        wanted = re.compile(_pattern(text) or ".?")
        self.page.locator(among).filter(has_text=wanted, visible=True).first.click()

    def follow(self, text="", among=CONTROLS):
        with self.page.expect_event("load"):
            self.tap(text, among)

    def fill(self, selector, text):
        self.page.locator(selector).fill(str(text))

    def run(self, expression):
        return self.page.evaluate(expression)


# The page may be redrawn between finding an element and the click's arrival. So a click that
# lands elsewhere is swallowed, and `aim` says whether to try again.
_AIM = """
const [among, pattern] = arguments;
const isWanted = (e) => !e.disabled && e.getClientRects().length && e.textContent.match(pattern);
const element = [...document.querySelectorAll(among)].find(isWanted);
if (!element) return null;
element.scrollIntoView({ block: "center", behavior: "instant" });
if (!("aim" in window)) {
  addEventListener("click", (event) => {
    if (!window.aim) return;
    if (window.aim.contains(event.target)) window.aim = null;
    else event.preventDefault(), event.stopImmediatePropagation();
  }, true);
}
return window.aim = element;
"""


class WebKitDevice(Device):
    def __init__(self, driver, url):
        self.driver, self.url, self._visits = driver, url, count(1)

    def _read(self, script, *arguments):
        """The script's first true answer. One that a navigation cuts off is run again."""
        failures = []

        def answer():
            try:
                return self.driver.execute_script(script, *arguments)
            except WebDriverException as error:
                failures[:] = [error.msg]

        try:
            return wait_until(answer, f"{arguments or script}", seconds=60)
        except AssertionError as error:
            error.add_note(f"{failures} on: {self.texts('body')}")
            raise

    def _leave(self, step):
        """Marks this page, so that the next can be told from it even at the same address."""
        visit = next(self._visits)
        self._read("return window.visit = arguments[0]", visit)
        step()
        arrived = "return window.visit !== arguments[0] && document.readyState === 'complete'"
        self._read(f"{arrived} && location.protocol === 'http:'", visit)
        self._read(f"{NO_SHIELDS} return true")

    def open(self, path):
        self._leave(lambda: self.driver.get(self.url + path))

    def back(self):
        self._leave(self.driver.back)

    def tap(self, text="", among=CONTROLS):
        def lands():
            element = self._read(_AIM, among, _pattern(text))
            try:
                element.click()
            except WebDriverException as error:
                print(f"Tapping {text or among}: {error.msg}")
            return self._read("return [!window.aim]")[0]

        wait_until(lands, f"a tap on {text or among}", seconds=60)

    def follow(self, text="", among=CONTROLS):
        self._leave(lambda: self.tap(text, among))

    def fill(self, selector, text):
        field = self._read("return document.querySelector(arguments[0])", selector)
        field.clear()
        field.send_keys(str(text))
        self._read("return arguments[0].value === arguments[1]", field, str(text))

    def run(self, expression):
        return self.driver.execute_script(f"return ({expression})")


class Scorer:
    """The pad on a device."""

    def __init__(self, device):
        self.device = device

    def bid(self, bidder, bid):
        self.device.tap(bidder, ".players button")
        self.device.tap(bid, ".numbers button")
        self.device.shows("Save", ".save")

    def save(self):
        self.device.tap(among=".save")

    def has_sent(self, *totals):
        self.device.has(".total", [str(total) for total in totals])
        self.device.shows("All sent")
