"""What holds for every page that players and the hall see."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.stages import adjust_points
from leagues.matches.services.lineups import send_substitute
from tests.cast import DESK, pairs, scheduled, start
from tests.leagues.pages import addresses
from tests.leagues.scores import play_round

MARKUP = "<b onclick=x>Ann"


def under_way(club, names, rounds, name):
    competition = scheduled(start(club, names=names, name=name))
    stage, first = competition.stages.get(), competition.entries.first()
    for number in range(1, rounds + 1):
        play_round(stage, number)
    adjust_points(stage, first, -1, MARKUP, by=DESK)
    send_substitute(stage.rounds.get(number=rounds + 1).night, first.players[0], "Sue", by=DESK)
    return competition


def test_no_page_makes_more_queries_for_more_rows(client, club):
    def queries(competition):
        me = competition.entries.first().players[0]
        client.post(reverse("my-night", args=competition.address), {"me": f"player-{me.stable_id}"})
        counts = {}
        for name, url in addresses(competition).items():
            with CaptureQueriesContext(connection) as made:
                assert client.get(url).status_code == 200, name
            counts[name] = len(made)
        return counts

    few = under_way(club, ["A & B", "C & D", "E & F", "G & H"], 1, "Small")
    many = under_way(club, pairs(8), 3, "Large")

    assert queries(many) == queries(few)


def test_names_and_reasons_stay_text(client, club):
    competition = under_way(club, [f"{MARKUP} & Cal", *pairs(3)], 1, MARKUP)

    for name, url in addresses(competition).items():
        page = client.get(url).text
        if name != "calendar":
            assert "&lt;b onclick=x&gt;Ann" in page, name
            assert MARKUP not in page, name


@pytest.mark.parametrize("template", TEMPLATES)
def test_every_page_works_before_anyone_is_entered(client, club, template):
    competition = start(club, template, names=[])

    for name, url in addresses(competition).items():
        assert "Winter" in client.get(url).text, name


def test_an_address_that_names_nothing_is_not_found(client, league):
    nowhere = [
        "?stage=9",
        "?stage=one",
        "?stage=²",
        "?round=99",
        "?half=3",
        f"?stage={10**30}",
        "cross-table/?stage=9",
        "schedule/?page=2",
        "match/1/99/",
        f"match/1/{10**30}/",
        "no/99/",
        "no/99/schedule.ics",
        "print/slips/?rounds=1.9",
        "print/sheets/?sides=99",
    ]

    answers = {path: client.get(league.get_absolute_url() + path).status_code for path in nowhere}

    assert answers == dict.fromkeys(nowhere, 404)
