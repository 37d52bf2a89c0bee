"""The pages that players and the hall see, and their words."""

import re
from html import unescape

from django.urls import reverse

COMPETITION_PAGES = [
    "competition",
    "cross-table",
    "by-night",
    "schedule",
    "live-tables",
    "my-night",
    "tv",
    "calendar",
    "printables",
    "print-seating",
    "print-slips",
    "print-schedule",
    "print-standings",
    "print-sheets",
]


def addresses(competition):
    found = {name: reverse(name, args=competition.address) for name in COMPETITION_PAGES}
    if entry := competition.entries.first():
        players = [player.pk for player in entry.players]
        found["entry"] = reverse("entry", args=[*competition.address, entry.number])
        found["player"] = reverse("player", args=[competition.club.slug, players[0]])
        found["pair"] = reverse("partnership", args=[competition.club.slug, *players])
        match = entry.sides.earliest("match__number").match
        found["match"] = reverse("match", args=[*competition.address, 1, match.number])
    return found


def text_of(response):
    """The page's words, with one space wherever there was a tag."""
    assert response.status_code == 200
    words = unescape(re.sub(r"<[^>]*>", " ", response.text))
    return re.sub(r" ([,.:])", r"\1", " ".join(words.split()))
