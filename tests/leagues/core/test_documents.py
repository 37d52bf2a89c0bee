"""Large files and pages are made once for each version, and are never stale or another's."""

import re
import zipfile
from io import BytesIO

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from leagues.models import Player
from tests.leagues.knockouts.scenes import match, started, win
from tests.leagues.scores import play_hand, play_round

EXPORTS = "/api/v1/clubs/elks/competitions/winter/exports/"


def reads_matches(client, address):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200
    return any("leagues_matchside" in query["sql"] for query in queries)


def cells(response):
    return zipfile.ZipFile(BytesIO(response.content)).read("xl/sharedStrings.xml").decode()


@pytest.mark.parametrize(
    "address",
    [
        f"{EXPORTS}results.csv",
        f"{EXPORTS}season.xlsx",
        "/c/elks/winter/print/schedule/",
        "/c/elks/winter/schedule.ics",
    ],
)
def test_it_is_made_again_only_after_a_change_and_only_for_those_who_may_read(
    client, club, league, address
):
    assert [reads_matches(client, address) for _ in range(2)] == [True, False]
    play_round(league.stages.get(), 1)
    assert reads_matches(client, address)

    club.visibility = "link"
    club.save()
    assert client.get(address).status_code in {401, 404}


def test_a_hand_in_mid_game_reaches_the_files_that_show_it(client, club):
    stage = started(club, 4, tables=2)
    addresses = [
        f"/api/v1/clubs/elks/competitions/{stage.competition.slug}/exports/hands.csv",
        stage.competition.url("download-bracket", "csv"),
    ]
    seen = []
    for _ in range(2):
        play_hand(match(stage, 1))
        seen.append([client.get(address).content for address in addresses])

    assert [before != after for before, after in zip(*seen, strict=True)] == [True, True]


def test_the_workbook_has_todays_contact_details_for_organisers_alone(desk, league):
    address = f"{EXPORTS}season.xlsx"
    for phone in ("555-0101", "555-0102"):
        Player.objects.update(phone=phone)

        assert phone in cells(desk.get(address))
        assert "555-01" not in cells(Client().get(address))


def test_a_large_bracket_lists_the_next_matches_and_the_late_rounds(client, club, monkeypatch):
    monkeypatch.setattr("leagues.knockouts.drawing.boxes.MOST_ON_A_PAGE", 6)
    monkeypatch.setattr("leagues.knockouts.drawing.boxes.LATE_ROUND_MATCHES", 2)
    stage = started(club, 8)
    for number in (1, 2, 5):
        win(stage, number)

    page = client.get(stage.competition.get_absolute_url()).text

    assert re.findall(r'data-match="(\d+)"', page) == ["3", "4", "5", "7"]
    assert "bracket-drawing" not in page
    assert "too large to draw" in page
