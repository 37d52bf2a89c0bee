import csv

import pytest
from django.urls import reverse

from leagues.core.access import address_key
from leagues.knockouts.services import start_bracket
from tests.cast import DESK, start
from tests.leagues.knockouts.scenes import play, started, win


@pytest.fixture
def stage(club):
    stage = started(club, 3, double=True)
    win(stage, 1)
    return stage


def address(name, stage, *more):
    return reverse(name, args=[*stage.competition.address, *more])


def test_only_the_embedded_page_may_be_framed(client, stage):
    embedded = client.get(address("embed-bracket", stage))

    assert "Loser of match 2" in embedded.text
    assert "X-Frame-Options" not in embedded
    assert "frame-ancestors *" in embedded["Content-Security-Policy"]
    assert "<form" not in embedded.text
    front_page = client.get(address("competition", stage))
    assert "frame-ancestors 'none'" in front_page["Content-Security-Policy"]


def test_the_embedded_page_follows_results(client, stage):
    live = address("embed-bracket", stage) + "?live=1"
    seen = {"If-None-Match": client.get(live)["ETag"]}
    assert client.get(live, headers=seen).status_code == 304

    play(stage)

    assert "Final places" in client.get(live, headers=seen).text


def test_a_private_clubs_bracket_needs_its_key(client, club, stage):
    club.visibility = "link"
    club.save()
    embed, download = address("embed-bracket", stage), address("download-bracket", stage, "svg")

    assert [client.get(page).status_code for page in (embed, download)] == [404, 404]
    key = address_key(club, embed)
    assert f'data-poll="?key={key}&amp;live=1"' in client.get(embed, {"key": key}).text


@pytest.mark.parametrize(
    ("file_format", "kind", "start_of_file"),
    [
        ("svg", "image/svg+xml", b"<?xml"),
        ("pdf", "application/pdf", b"%PDF"),
        ("csv", "text/csv; charset=utf-8", b"\xef\xbb\xbfMatch,"),
        ("json", "application/json", b'{\n "participant"'),
    ],
)
def test_each_format_downloads(client, stage, file_format, kind, start_of_file):
    response = client.get(address("download-bracket", stage, file_format))

    assert response["Content-Type"] == kind
    assert response["Content-Disposition"].endswith(f'"cup-bracket.{file_format}"')
    assert response.content.startswith(start_of_file)


def test_the_csv_lists_each_match_with_where_its_sides_go(client, stage):
    text = client.get(address("download-bracket", stage, "csv")).content.decode("utf-8-sig")

    assert text.splitlines()[:4] == [
        "Match,Round,Seed 1,Side 1,Score 1,Seed 2,Side 2,Score 2,Winner,Note,"
        "Winner to,Loser to,Bracket",
        "1,Winners’ round 1,2,North 2 & South 2,11,3,North 3 & South 3,7,"
        "North 2 & South 2,,2,3,main",
        "2,Winners’ final,1,North 1 & South 1,,2,North 2 & South 2,,,Table 1,4,3,main",
        "3,Losers’ final,,Loser of match 2,,3,North 3 & South 3,,,,4,,main",
    ]


def test_names_stay_text(client, club):
    names = ["<img src=x>: Ann & Cal", "=1-1: Bea & Dov"]
    stage = start(club, "knockout", names).stages.get()
    start_bracket(stage, by=DESK)

    page = client.get(address("embed-bracket", stage)).text
    sheet = client.get(address("download-bracket", stage, "csv")).text

    assert ("<img" in page, "&lt;img src=x&gt;" in page) == (False, True)
    assert list(csv.reader(sheet.splitlines()))[1][6] == "'=1-1"


@pytest.mark.parametrize(
    ("ending", "message"),
    [("doc", "svg, pdf, csv or json"), ("pdf?paper=a0", "letter or a4"), ("pdf", "no knockout")],
)
def test_a_file_that_cannot_be_made_says_why(client, league, ending, message):
    response = client.get(f"{league.get_absolute_url()}bracket.{ending}")

    assert response.status_code == 404
    assert message in response.text
