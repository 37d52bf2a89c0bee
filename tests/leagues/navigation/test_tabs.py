import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.clubs.services.clubs import create_club
from leagues.models import Club, Competition
from pitchleague.plumbing.hall import Hall
from tests.cast import FIRST_NIGHT, PAIRS, start

TAB = re.compile(r'<a href="([^"]+)"[^>]*>([^<]+)</a>')


def rows(response):
    """The header's rows of tabs, each as addresses by label."""
    header = response.text.partition("</header>")[0]
    found = re.findall(r"<nav.*?</nav>", header, re.DOTALL)
    return [{label: url for url, label in TAB.findall(row)} for row in found]


def marked(response):
    return re.findall(r'aria-current="\w+">([^<]+)</a>', response.text.partition("</header>")[0])


def every_page(desk, first):
    """(job, label, address) for each."""
    for job, url in rows(desk.get(first))[0].items():
        pages = rows(desk.get(url))[1:] or [{job: url}]
        yield from ((job, label, address) for label, address in pages[0].items())


@pytest.mark.parametrize(
    ("template", "season"),
    [
        ("weekly-league", "Season: Matches, Times and places, Playoffs, Settings"),
        ("social-night", "Season: Matches, Times and places, Settings"),
        ("knockout", "Event: Matches, Times and places, Plan the day, Bracket, Settings"),
    ],
)
def test_each_page_has_one_place_and_one_name_which_is_its_heading(desk, club, template, season):
    competition = start(club, template, "ABCD" if template == "social-night" else PAIRS)

    pages = list(every_page(desk, competition.url("manage")))

    jobs = list(dict.fromkeys(job for job, _, _ in pages))
    assert jobs == ["Tonight", season.partition(":")[0], "People", "Money", "Messages", "Club"]
    assert season == f"{jobs[1]}: " + ", ".join(label for job, label, _ in pages if job == jobs[1])
    players = [
        *rows(desk.get(club.url("club")))[0],
        *rows(desk.get(competition.url("schedule")))[0],
    ]
    assert len({url for *_, url in pages}) == len(pages)
    assert len({label for _, label, _ in pages} - set(players)) == len(pages)
    for job, label, url in pages:
        shown = desk.get(url)
        assert marked(shown) == list(dict.fromkeys([job, label]))
        assert f"<title>{label} · " in unescape(shown.text)
        assert label.lower() in re.search("<h1>(.*)</h1>", shown.text)[1].lower()


@pytest.mark.parametrize(
    ("page", "tabs"),
    [
        ("player/{player}/", ["Players"]),
        ("winter/match/1/1/", ["Schedule"]),
        ("winter/manage/ties/", ["Season", "Matches"]),
        ("winter/manage/slips/", ["Tonight", "Desk"]),
        ("winter/manage/files/", ["Club", "Import and export"]),
        ("manage/players/{player}/", ["People", "All players"]),
        ("manage/new/knockout/", ["Club", "Competitions"]),
        ("manage/ratings/", ["Club", "Club details"]),
        ("rules/manage/new/", ["Club", "House rules"]),
    ],
)
def test_a_page_marks_the_tabs_that_it_belongs_under(desk, club, league, page, tabs):
    assert marked(desk.get("/c/elks/" + page.format(player=club.players.first().pk))) == tabs


def test_a_club_with_no_competition_has_only_the_jobs_that_it_can_do(desk, club):
    assert list(rows(desk.get(club.url("club-manage")))[0]) == ["People", "Messages", "Club"]


def test_a_clubs_page_keeps_the_tabs_of_the_competition_last_worked_on(desk, club, league, set_day):
    set_day(FIRST_NIGHT)
    cup = start(club, "knockout", name="Cup")

    def money():
        return rows(desk.get(club.url("organisers")))[0]["Money"]

    assert money() == league.url("fees")  # It has a night to come.
    desk.get(cup.url("manage-entries"))
    desk.get(league.url("manage-live"))
    assert money() == cup.url("fees")
    Competition.objects.filter(pk=cup.pk).update(club=Club.objects.create(slug="gone"))
    assert money() == league.url("fees")


def test_switching_competition_keeps_the_job_and_leaves_out_what_is_over(desk, club, league):
    cup, old = start(club, "knockout", name="Cup"), start(club, name="Old")
    Competition.objects.filter(pk=old.pk).update(archived=True)

    page = desk.get(league.url("sign-ups")).text

    assert f'<a href="{cup.url("manage-entries")}">Cup</a>' in page
    assert old.get_absolute_url() not in page


def test_only_an_organiser_is_offered_the_way_in_and_out(desk, api, club, league):
    assert f'href="{league.url("manage")}">Manage<' in desk.get(league.url("schedule")).text
    assert f'href="{club.url("club-start")}">Manage<' in desk.get(club.url("players")).text
    assert f'href="{league.url("competition")}">Players’ view<' in desk.get(league.url("fees")).text
    for url in (club.url("club"), club.url("club-rules"), league.url("printables")):
        assert "/manage/" not in api.get(url).text
        assert "navigation.css" not in api.get(url).text


def test_more_competitions_cost_no_more_queries(desk, club, league, set_day):
    set_day(FIRST_NIGHT)

    def counts():
        for url in (club.url("club-competitions"), league.url("manage-entries"), "/start/"):
            with CaptureQueriesContext(connection) as made:
                desk.get(url)
            yield len(made)

    with_one = list(counts())
    start(club, name="Spring")
    start(club, "knockout", name="Cup")

    assert list(counts()) == with_one


def test_a_laptops_page_has_a_tab_and_keeps_those_of_the_last_club(
    desk, owner, league, settings, tmp_path
):
    settings.DATA_DIR, settings.HALL = tmp_path, Hall("127.0.0.1", 8000)
    cup = start(create_club("Moose", owner=owner), "knockout", name="Cup")
    assert rows(desk.get(league.url("competition-log")))[1]["This laptop"] == "/laptop/"

    shown = desk.get("/laptop/")

    assert marked(shown) == ["Club", "This laptop"]
    assert rows(shown)[0]["Money"] == league.url("fees") != cup.url("fees")
