import re

import pytest


@pytest.mark.parametrize(
    ("page", "marked"),
    [
        ("player/{player}/", ["Players"]),
        ("winter/match/1/1/", ["Schedule"]),
        ("winter/print/", ["Manage", "Print"]),
        ("winter/manage/ties/", ["Manage", "Settings"]),
        ("winter/manage/slips/", ["Manage", "Tonight"]),
    ],
)
def test_a_page_marks_the_tabs_that_it_belongs_under(desk, club, league, page, marked):
    shown = desk.get("/c/elks/" + page.format(player=club.players.first().pk))

    assert re.findall(r'aria-current="page">([^<]+)', shown.text) == marked
