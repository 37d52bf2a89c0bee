"""One way to drive Chromium and WebKit. Each step waits for what it needs, and for what it causes.

`tap` is for a control that stays on the page, and `follow` for one that leaves it. `run` must
never navigate. Every other script may be cut off by a navigation, and is then run again.
"""

import json
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import count

from playwright.sync_api import Error as PlaywrightError
from selenium.common import TimeoutException, WebDriverException
from selenium.webdriver import Keys
from urllib3.exceptions import ReadTimeoutError

from tests.browser.pad import NO_SHIELDS
from tests.services.processes import wait_until

CONTROLS = "a, button, summary"

# A poll may redraw the page between finding a control and the click's arrival. So the page takes
# only one click for each step, on the control that was found, and remembers that it has.
_AIM = """(among, pattern, visit, step) => {
  if (window.visit !== visit || window.tapped === step) return null;
  const isWanted = (e) =>
    !e.matches(":disabled") && e.getClientRects().length && e.textContent.match(pattern);
  const element = [...document.querySelectorAll(among)].find(isWanted);
  if (!element) return null;
  element.scrollIntoView({ block: "center", behavior: "instant" });
  window.aim = { element, step };
  window.clickGuard ??= (event) => {
    if (!event.isTrusted) return;
    const { element, step } = window.aim;
    if (window.tapped !== step && element.contains(event.target)) window.tapped = step;
    else event.preventDefault(), event.stopImmediatePropagation();
  };
  addEventListener("click", window.clickGuard, true);
  return element;
}"""
_HAS_TAPPED = "(visit, step) => window.visit !== visit || window.tapped === step"
_MARK = "(visit) => window.visit = visit"
_HAS_ARRIVED = """(visit) =>
  window.visit !== visit && location.protocol === "http:" && document.readyState === "complete"
"""
_SET_VALUE = "(selector, value) => document.querySelector(selector).value = value"
_TEXTS = "(selector) => [...document.querySelectorAll(selector)].map((e) => e.innerText)"
# WebKit keeps no console log under WebDriver.
_NOTE_ERRORS = """() => {
  window.noteError ??= ({ type, message, reason, violatedDirective }) => {
    const what = message ?? reason ?? violatedDirective;
    localStorage.testErrors = `${localStorage.testErrors ?? ""}${type}: ${what}\\n`;
  };
  for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(type, window.noteError);
  }
  return true;
}"""
# Storage had just answered when the page was left, and the pad starts that transaction again.
_CUT_OFF_BY_LEAVING = "transaction is inactive or finished"


def _call(function, *arguments):
    return f"({function})(...{json.dumps(arguments)})"


def _pattern(text):
    """As a JavaScript regular expression."""
    words = (re.sub(r"[^\w\s]", r"\\\g<0>", word) for word in str(text).split())
    return r"^\s*" + r"\s+".join(words) + r"\s*$" if text != "" else ""


class Device(ABC):
    def __init__(self):
        self._numbers, self._visit = count(1), None

    @abstractmethod
    def run(self, expression): ...

    @abstractmethod
    def fill(self, selector, text): ...

    @abstractmethod
    def _go(self, path): ...

    @abstractmethod
    def _go_back(self): ...

    @abstractmethod
    def _click(self, expression):
        """Clicks the element that it gives, if any."""

    def open(self, path):
        self._leave(lambda: self._go(path))

    def back(self):
        self._leave(self._go_back)

    def tap(self, text="", among=CONTROLS):
        """The first visible element that has this text, or any text if none is given."""
        step = next(self._numbers)

        def lands():
            self._click(_call(_AIM, among, _pattern(text), self._visit, step))
            return self.run(_call(_HAS_TAPPED, self._visit, step))

        self._wait(lands, f"a tap on {text or among}")

    def follow(self, text="", among=CONTROLS):
        self._leave(lambda: self.tap(text, among))

    def pick_date(self, selector, day):
        """By a script, since WebKit's driver can neither type a date nor use its calendar."""
        self._wait_for(_call(_SET_VALUE, selector, str(day)))

    def until(self, selector, condition):
        """Waits for the texts of the elements that match, all read at one moment."""

        def holds():
            found = self.run(_call(_TEXTS, selector))
            return found is not None and condition([" ".join(text.split()) for text in found])

        self._wait(holds, selector)

    def shows(self, text, within="main"):
        self.until(within, lambda texts: any(text in each for each in texts))

    def has(self, selector, texts):
        self.until(selector, lambda found: found == texts)

    def _wait(self, attempt, what):
        def tried():
            try:
                return attempt()
            except (PlaywrightError, WebDriverException, ReadTimeoutError) as error:
                print(f"Trying {what} again after: {error}")

        try:
            return wait_until(tried, what)
        except AssertionError as error:
            error.add_note(f"The page says: {self.run('document.body.innerText')}")
            raise

    def _wait_for(self, expression):
        return self._wait(lambda: self.run(expression), expression)

    def _leave(self, step):
        """Each visit has a number, so that the next can be told from it at the same address."""
        if self._visit is None:
            self._number_the_visit()
        step()
        self._wait_for(_call(_HAS_ARRIVED, self._visit))
        self._number_the_visit()
        self._wait_for(_call(f"() => {{ {NO_SHIELDS} return true; }}"))

    def _number_the_visit(self):
        self._visit = next(self._numbers)
        self._wait_for(_call(_MARK, self._visit))


class ChromiumDevice(Device):
    def __init__(self, page):
        super().__init__()
        self.page = page

    def run(self, expression):
        return self.page.evaluate(expression)

    def fill(self, selector, text):
        self.page.locator(selector).fill(str(text))

    def _go(self, path):
        self.page.goto(path)

    def _go_back(self):
        self.page.go_back()

    def _click(self, expression):
        if element := self.page.evaluate_handle(expression).as_element():
            element.click()


class WebKitDevice(Device):
    def __init__(self, driver, url):
        super().__init__()
        self.driver, self.url = driver, url

    def run(self, expression):
        return self.driver.execute_script(f"return ({expression})")

    def fill(self, selector, text):
        def typed():
            field = self.driver.find_element("css selector", selector)
            field.clear()
            field.send_keys(str(text).replace("\n", Keys.ENTER))
            return field.get_property("value") == str(text)

        self._wait(typed, f"typing in {selector}")

    def errors(self):
        """The script errors and CSP violations of every page, from when it had loaded."""
        noted = self._wait_for("[localStorage.testErrors ?? '']")[0].splitlines()
        return [error for error in noted if _CUT_OFF_BY_LEAVING not in error]

    def _leave(self, step):
        super()._leave(step)
        self._wait_for(_call(_NOTE_ERRORS))

    def _go(self, path):
        with suppress(TimeoutException):  # `_leave` waits longer.
            self.driver.get(self.url + path)

    def _go_back(self):
        with suppress(TimeoutException):
            self.driver.back()

    def _click(self, expression):
        if element := self.run(expression):
            element.click()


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
