"""Which of the server's three lanes answers an address. One that is not listed is a page.

A route is given by its name or, if it has none, by the dotted path of its view.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from django.conf import settings
from django.urls import Resolver404, resolve


class Lane(Enum):
    TABLES = auto()
    PAGES = auto()
    DOCUMENTS = auto()


# Each keeps a database connection.
THREADS = {Lane.TABLES: 4, Lane.PAGES: 4, Lane.DOCUMENTS: 2}

# What a table needs to open a game and score it. Each must be quick in a club of any size.
TABLE_ROUTES = {
    *("table-card", "night-code", "match-link", "free-table", "new-game", "game-next"),
    *("pad", "pad-state", "pad-form", "pad-offline", "service-worker", "api-start"),
    *("game-review", "game-confirm", "api-games", "api-hands", "api-settle", "api-seating"),
}
# Reads that can take seconds, and would hold up the standings and the desk.
DOCUMENT_ROUTES = {
    *("chart", "print-schedule", "calendar", "club-statistics", "table-cards-pdf", "api-schema"),
    *("export", "leagues.files.api.CompetitionExport"),
    *("club-export", "leagues.files.api.ClubExport"),
    *("download-bracket", "leagues.knockouts.api.BracketFile"),
    *("report-pdf", "leagues.notices.api.PrintedReport"),
    *("fee-statement", "leagues.fees.books_api.StatementFile"),
    *("club-backup", "leagues.backups.api.Backup"),
    "leagues.race.api.OutlookView",
}
_PAD_FILE = re.compile(re.escape(settings.STATIC_URL) + r"(scoring/.+|[^/]+)")


@lru_cache(maxsize=1024)
def lane_of(path: str) -> Lane:
    if _PAD_FILE.fullmatch(path):
        return Lane.TABLES
    try:
        route = resolve(path).view_name
    except Resolver404:
        return Lane.PAGES
    if route in TABLE_ROUTES:
        return Lane.TABLES
    return Lane.DOCUMENTS if route in DOCUMENT_ROUTES else Lane.PAGES
