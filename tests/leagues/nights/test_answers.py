"""What the losers say about a result, and what the desk shows of it."""

from datetime import timedelta
from uuid import uuid4

import pytest

from leagues.competitions.services.competitions import update_competition
from leagues.core.tonight import tonights_date
from leagues.nights.services.draws import begin_round
from scoring.services import record_line
from tests.cast import DESK, scheduled, start
from tests.leagues.pages import text_of
from tests.leagues.phones import Phone
from tests.page_forms import button_on

DESK_PAGE = "/c/elks/winter/manage/"


@pytest.fixture
def stage(club):
    """A league that asks for confirmation, with round 1 of tonight's two open."""
    league = scheduled(start(club), tonights_date(club), rounds_a_night=2)
    update_competition(league, name="Winter", asks_confirmation=True, archived=False, by=DESK)
    begin_round(league.stages.get().rounds.first(), by=DESK)
    return league.stages.get()


@pytest.fixture
def phones(stage):
    """Both tables have finished, and neither has answered."""
    both = [Phone().open(f"/t/{table.key}/") for table in stage.competition.tables.all()]
    for phone in both:
        phone.win()
    return both


def answers(stage):
    return list(stage.matches.filter(round__number=1).values_list("confirmation", flat=True))


def test_the_desk_tells_a_confirmed_result_from_an_unanswered_one(desk, phones):
    phones[0].answer("confirm")

    page = text_of(desk.get(DESK_PAGE))

    assert "Table 1 Confirmed" in page
    assert "Table 2 To confirm" in page
    assert "Not confirmed yet: Round 1, Table 2 (12–0)" in page


def test_losers_can_dispute_after_the_next_round_opens_until_the_night_is_over(
    desk, stage, phones, set_day
):
    begin_round(stage.rounds.get(number=2), by=DESK)
    phones[0].answer("dispute")
    assert answers(stage) == ["disputed", ""]
    finish = stage.competition.url("finish-night", stage.competition.nights.first().date)
    assert "1 result has not been confirmed" in text_of(desk.get(finish))

    set_day(tonights_date(stage.competition.club) + timedelta(days=1))
    phones[1].answer("dispute")

    assert answers(stage) == ["disputed", ""]
    assert "Not confirmed yet" not in desk.get(DESK_PAGE).text


def test_a_dispute_that_the_organiser_corrects_on_the_pad_is_settled(stage, phones):
    phone = phones[0]
    phone.answer("dispute")
    mended = {"correct": str(phone.last), "line": {"bidder": 0, "bid": 2, "taken": [3, 1]}}

    record_line(phone.game, mended, line_id=uuid4(), after=phone.last, by=DESK)

    assert (phone.game.totals, answers(stage)) == ([11, 1], ["confirmed", ""])


def test_confirming_them_all_does_not_overrule_a_dispute_that_came_meanwhile(desk, stage, phones):
    stale = button_on(desk.get(DESK_PAGE), "let-stand", "Confirm these 2")
    phones[1].answer("dispute")

    assert "Nothing was saved" in desk.post(stale.address, stale.fields, follow=True).text
    assert answers(stage) == ["", "disputed"]

    for label in ("Confirm it", "Let it stand"):
        button = button_on(desk.get(DESK_PAGE), "let-stand", label)
        desk.post(button.address, button.fields)
    assert answers(stage) == ["confirmed", "confirmed"]
