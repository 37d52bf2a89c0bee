"""From a scanned card to a usable pad, in Chromium at 400 kbit/s and 400 ms, on plain http."""

import statistics
import sys
import tempfile
from uuid import uuid4

from playwright.sync_api import sync_playwright

from tests.benchmarks.harness import Report
from tests.benchmarks.slow_link import slow_link
from tests.requirements import require_chromium
from tests.services.installation import Installation

BYTES_A_SECOND, ROUND_TRIP, RUNS = 400_000 / 8, 0.4, 3
THROTTLE = {
    "offline": False,
    "latency": 1000 * ROUND_TRIP,
    "downloadThroughput": BYTES_A_SECOND,
    "uploadThroughput": BYTES_A_SECOND,
}
# Seconds from the start of the navigation to the first frame that has the bidders' buttons.
STOPWATCH = """window.usable = new Promise((resolve) => {
  const look = () => document.querySelector("[data-do=bidder]")
    ? resolve(performance.now() / 1000)
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""
HOST = "hall.test"


def seconds_to_pad(page):
    page.locator("[data-do=bidder]").first.wait_for()
    seconds = page.evaluate("usable")
    page.wait_for_load_state("networkidle")
    return seconds


def win(page):
    """Ends the open game, and leaves the pad showing that."""
    page.evaluate(
        """async (id) => {
          await fetch(`/api/v1/games/${location.pathname.split("/")[2]}/hands/`, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ id, line: { final: [11, 0] } }),
          });
          dispatchEvent(new Event("online"));
        }""",
        str(uuid4()),
    )


def visit(browser, port, cards, *, throttled):
    """A new phone scans a card, then another, and then presses the button after that game."""
    with browser.new_context(viewport={"width": 390, "height": 844}) as phone:
        phone.add_init_script(STOPWATCH)
        page, seconds = phone.new_page(), []
        if throttled:
            devtools = phone.new_cdp_session(page)
            devtools.send("Network.enable")
            devtools.send("Network.emulateNetworkConditions", THROTTLE)
        for card in cards:
            page.goto(f"http://{HOST}:{port}{card}", wait_until="commit")
            seconds.append(seconds_to_pad(page))
        if throttled:
            win(page)
            page.get_by_role("button", name="Go to the next game").click()
            page.get_by_role("button", name="Table").first.click()
            seconds.append(seconds_to_pad(page))
        return seconds


def medians(browser, port, cards, *, throttled):
    runs = [
        visit(browser, port, (next(cards), next(cards)), throttled=throttled) for _ in range(RUNS)
    ]
    return map(statistics.median, zip(*runs, strict=True))


def main():
    report = Report("A slow phone: 400 kbit/s and 400 ms")
    arguments = [
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
    ]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Installation(folder, PITCHLEAGUE_URL=f"http://{HOST}")
        site.run("migrate")
        cards = iter(site.call("set_hall", 4 * RUNS, 0, 2)["cards"])
        browser = playwright.chromium.launch(executable_path=require_chromium(), args=arguments)
        with site.server() as server:
            with slow_link(
                server.port, bytes_a_second=BYTES_A_SECOND, round_trip=ROUND_TRIP
            ) as port:
                linked = list(medians(browser, port, cards, throttled=False))
            report.gauge.restart()
            first, following, pressed = medians(browser, server.port, cards, throttled=True)
    report.at_most("a card to a usable pad, first visit", first, 2, "s")
    report.at_most("a card to a usable pad, next game", following, 1, "s")
    report.note("the next game's button to a usable pad", pressed, "s")
    report.note("first visit, when a new connection costs a round trip", linked[0], "s")
    report.note("next game, likewise, with the connection still open", linked[1], "s")
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
