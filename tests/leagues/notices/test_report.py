"""A night's report, as text and on paper."""

from datetime import date, time
from io import BytesIO
from uuid import uuid4

import pytest
from pypdf import PdfReader

from leagues.competitions.services.nights import call_off
from leagues.competitions.services.stages import adjust_points, set_ranking
from leagues.core.night_details import About
from leagues.matches.services.results import enter_score, open_games
from leagues.notices.ready_messages import MOST_LINES, ReadyMessage, Section, shortened
from leagues.notices.report import report_of
from leagues.notices.report_pdf import report_pdf
from leagues.notices.services import describe, describe_match
from leagues.ranking.settings import RankingSettings
from scoring.services import record_line
from tests.cast import DESK, FIRST_NIGHT, entry, meeting
from tests.leagues.knockouts.scenes import started
from tests.leagues.mail.scenes import give_addresses
from tests.tabs import Tab

REPORT = f"/api/v1/clubs/elks/competitions/winter/nights/{FIRST_NIGHT}/report/"


@pytest.fixture(autouse=True)
def _on_the_night(set_day):
    set_day(FIRST_NIGHT)


@pytest.fixture
def played(league):
    describe(league, About("", "", time(19), "The Legion"), by=DESK)
    for match, score in zip(league.nights.first().matches.all(), ([11, 4], [11, 9]), strict=True):
        enter_score(match, score, by=DESK)
    return league


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def test_finishing_a_night_leads_in_one_step_to_its_report(played, desk, api):
    describe_match(meeting(played, "Ann & Cal", "Eve & Fay"), starts_at=None, place="J’s", by=DESK)
    call_off(played.nights.get(date=date(2026, 1, 13)), "Snow", by=DESK)

    finished = Tab(desk, played.url("finish-night", FIRST_NIGHT)).send("asked")

    assert f'{played.url("recap", FIRST_NIGHT)}#report">Send the report' in finished.response.text
    text = desk.get(played.url("recap", FIRST_NIGHT)).context["report"].text
    assert text == api.get(REPORT).json()["text"]
    assert text.split("\n\n") == [
        "Winter: Tuesday, January 6, 2026",
        "Night’s winner: Ann & Cal (wins: 1).\nBest game: 11, by Ann & Cal and Bea & Dov.",
        "Round 1\n• Ann & Cal beat Gus & Hal, 11–4\n• Bea & Dov beat Eve & Fay, 11–9",
        "Standings, by wins\n1. Ann & Cal 1–0\n2. Bea & Dov 1–0\n"
        "3. Eve & Fay 0–1\n4. Gus & Hal 0–1",
        "Tuesday, January 13 is called off: Snow",
        "Next: Tuesday, January 20\n7:00 p.m. · The Legion",
        "Round 2\n• Table 1: Gus & Hal v Bea & Dov\n• Eve & Fay v Ann & Cal (J’s)",
        "http://testserver/c/elks/winter/",
    ]


def test_it_names_nobody_for_a_set_bid_a_penalty_or_a_fall(league, api):
    match = meeting(league, "Ann & Cal", "Gus & Hal")
    [link] = open_games(match)
    line = {"bidder": "Gus", "bid": 4, "taken": [2, 2]}
    record_line(link.game, line, line_id=uuid4(), after=None, by=DESK)
    winner = link.game.sides[1 - [side[0] for side in link.game.sides].index("Gus")][0]
    taken = [4 * (winner in side) for side in link.game.sides]
    for _ in range(3):
        line = {"bidder": winner, "bid": 2, "taken": taken}
        record_line(link.game, line, line_id=uuid4(), after=link.game.last, by=DESK)
    adjust_points(match.stage, entry(league, "Gus & Hal"), -1, "Rudeness", by=DESK)

    text = api.get(REPORT).json()["text"]

    assert "Ann & Cal beat Gus & Hal" in text
    assert [each for each in ("Gus bid", "Rudeness", "down", "▼") if each in text] == []


@pytest.mark.parametrize(
    ("measure", "bonus", "line"),
    [
        ("total_points", 0, "1. Ann & Cal 11 pts"),
        ("difference", 0, "1. Ann & Cal +7"),
        ("percentage", 0, "1. Ann & Cal 1–0 (1.000)"),
        ("wins", 2, "1. Ann & Cal 1–0 (net 3)"),
    ],
)
def test_a_line_of_its_standings_gives_what_they_are_ranked_by(played, measure, bonus, line):
    stage = played.stages.get()
    set_ranking(stage, RankingSettings(measure=measure, tie_breaks=["difference"]), by=DESK)
    if bonus:
        adjust_points(stage, entry(played, "Ann & Cal"), bonus, "Hosting", by=DESK)

    assert line in report_of(played.nights.first(), "").text.splitlines()


def test_later_nights_leave_its_standings_alone(played, set_day):
    def standings():
        sections = report_of(played.nights.first(), "").sections
        return next(lines for title, lines in sections if title.startswith("Standings"))

    before = standings()
    set_day(date(2026, 1, 13))
    for match in played.nights.get(date=date(2026, 1, 13)).matches.all():
        enter_score(match, [3, 11], by=DESK)

    assert standings() == before


def test_a_knockout_gives_its_final_places(club):
    stage = started(club, 2)
    final = stage.matches.get()
    enter_score(final, [11, 4], by=DESK)
    first, second = (side.name for side in final.sides.all())

    assert f"final places\n1st: {first}\n2nd: {second}" in report_of(final.night, "").text


def test_only_an_organiser_gets_the_addresses(played, desk):
    give_addresses(played.club)
    address = played.url("recap", FIRST_NIGHT)
    assert "ann@players.test" in desk.get(address).text

    desk.logout()

    page = desk.get(address).text
    assert ("Copy the message" in page, "players.test" in page) == (True, False)


def test_the_pdf_has_every_line_of_the_text_on_one_page(played, client, api):
    [page] = pages_of(client.get(played.url("report-pdf", FIRST_NIGHT)).content)

    assert [line for line in api.get(REPORT).json()["text"].splitlines() if line not in page] == []
    assert pages_of(api.get(f"{REPORT}pdf/").content) == [page]


@pytest.mark.parametrize(("name", "is_whole"), [("Ann & Cal", True), ("Wide name " * 40, False)])
def test_a_huge_night_is_shortened_and_still_takes_one_page(name, is_whole):
    part = shortened([Section(f"Round {number}", [name] * 500) for number in range(50)])

    [page] = pages_of(report_pdf(ReadyMessage("Winter", part * 2, "http://x.test/"), "Elks"))

    assert sum(line == name for _, lines in part for line in lines) == MOST_LINES
    assert ("and 19,000 more" in page, "The rest is on" in page) == (is_whole, not is_whole)
