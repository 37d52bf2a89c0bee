"""The pad's JavaScript in Node.js, talking to the whole Django application."""

import json
import re
import subprocess
from html import unescape
from pathlib import Path

from django.test import Client
from django.utils.html import strip_tags

from tests.requirements import require_node

NAMES = ["Ann", "Bea", "Cal", "Dov"]
POINTS = ("high", "low", "jack", "game")
BUTTON = re.compile(r'data-do="(\w+)"\s+data-value="([^"]*)"([^>]*)>(.*?)</button>', re.DOTALL)


def hand(bidder, bid, *lost):
    """A hand in which the bidder's side has every point but those named."""
    seat = NAMES.index(bidder)
    points = {point: (seat + (point in lost)) % 2 for point in POINTS}
    return {"bidder": seat, "bid": bid, "points": points}


def essence(line):
    fields = ("bidder", "bid", "trump", "points", "adjust", "note", "final")
    return {field: line[field] for field in fields if line.get(field) not in (None, "")}


def words(markup):
    return " ".join(unescape(strip_tags(markup.replace("<", " <"))).split())


class Phone:
    """`carry(request, deliver)` is the network: it gives what `deliver()` does, or None."""

    def __init__(self):
        self._node = subprocess.Popen(
            [require_node("fake-indexeddb"), Path(__file__).with_name("phone.mjs")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.client, self.screen = Client(enforce_csrf_checks=True), {}

    def close(self):
        self._node.kill()
        self._node.communicate()

    def join(self, game, kept=None):
        self.game, self.carry = game, lambda request, deliver: deliver()
        self.client.get(game.get_scoring_url())
        if kept:
            self.run("store", kept)
        self.reload(new_tab=True)
        return self if kept else self.sync()

    def run(self, command, *values):
        self._tell(command=command, values=values)
        while "request" in (said := json.loads(self._node.stdout.readline())):
            request = said["request"]
            self._tell(answer=self.carry(request, lambda request=request: self._deliver(request)))
        self.screen = said["screen"]
        return self

    def _tell(self, **message):
        token = self.client.cookies.get("csrftoken")
        message["cookie"] = f"csrftoken={token.value}" if token else ""
        print(json.dumps(message), file=self._node.stdin, flush=True)

    def _deliver(self, request):
        headers = dict(request["headers"])
        kind, body = headers.pop("Content-Type", ""), request.get("body", "")
        answer = self.client.generic(request["method"], request["url"], body, kind, headers=headers)
        return {"status": answer.status_code, "etag": answer.get("ETag", ""), "text": answer.text}

    def sync(self):
        return self.run("sync")

    def reload(self, *, new_tab=False):
        return self.run("open", str(self.game.pk), new_tab)

    def tap(self, action, value=None):
        return self.run("tap", action, value)

    def press(self, label):
        """Press a button that the pad is showing."""
        assert label in self.buttons, self.text
        return self.tap(*self.buttons[label])

    def fill(self, line):
        if "adjust" in line:
            if "Save the penalty" not in self.buttons:
                self.tap("open", "penalty")
            return self.tap("fill", line)
        self.tap("bidder", line["bidder"]).tap("bid", line["bid"])
        for point in line["points"].items():
            self.tap("point", point)
        if "trump" in line and line["trump"] != self.screen["trump"]:
            self.tap("trump", line["trump"])
        return self

    def enter(self, *lines):
        for line in lines:
            self.fill(line).save(line)
        return self

    def save(self, line):
        return self.tap("penalise" if "adjust" in line else "save", False)

    def open_line(self, number):
        return self.tap("correct", self.screen["lines"][number - 1]["id"])

    def correct(self, number, line):
        return self.open_line(number).enter(line)

    @property
    def buttons(self):
        return {
            words(label): (action, json.loads(unescape(value)))
            for action, value, attributes, label in BUTTON.findall(self.screen["markup"])
            if "disabled" not in attributes
        }

    @property
    def text(self):
        return words(self.screen["markup"])

    @property
    def sheet(self):
        return [essence(written["line"]) for written in self.screen["lines"]]


def on_server(game):
    """The game as the API gives it."""
    return Client().get(f"/api/v1/games/{game.pk}/").json()


def agreed_sheet(*phones):
    """The sheet, after checking that every phone has the server's and nothing is left over."""
    for phone in phones * 2:
        phone.sync()
    game = on_server(phones[0].game)
    assert game["held"] == 0, game["clash"]
    for phone in phones:
        assert (phone.screen["outbox"], phone.screen["aside"]) == ([], [])
        lines = [*phone.screen["lines"], *filter(None, [phone.screen["final"]])]
        assert (lines, phone.screen["totals"]) == (game["lines"], game["totals"])
    return phones[0].sheet
