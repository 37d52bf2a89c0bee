from uuid import uuid4

import pytest
from django.templatetags.static import static
from django.urls import URLResolver, get_resolver

from pitchleague.lane_routes import DOCUMENT_ROUTES, TABLE_ROUTES, Lane, lane_of

GAME = uuid4()


def route_names(resolver):
    for route in resolver.url_patterns:
        if isinstance(route, URLResolver):
            yield from route_names(route)
        else:
            yield route.name or route.lookup_str


def test_every_listed_route_exists():
    assert (TABLE_ROUTES | DOCUMENT_ROUTES) - set(route_names(get_resolver())) == set()


@pytest.mark.parametrize(
    ("path", "lane"),
    [
        (f"/api/v1/games/{GAME}/hands/", Lane.TABLES),
        (static("scoring/pad.css"), Lane.TABLES),
        (static("leagues/bracket.css"), Lane.PAGES),
        (f"/g/{GAME}/live/", Lane.PAGES),
        (f"/g/{GAME}/pad/no-such-page/", Lane.PAGES),
        ("/c/elks/winter/", Lane.PAGES),
        ("/api/v1/clubs/elks/competitions/winter/exports/season.xlsx", Lane.DOCUMENTS),
    ],
    ids=["save", "pad's file", "other file", "watching", "unknown", "standings", "export"],
)
def test_only_what_is_listed_leaves_the_pages_lane(path, lane):
    assert lane_of(path) is lane
