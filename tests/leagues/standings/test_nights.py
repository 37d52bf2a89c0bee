"""A night's figures are the same wherever they are shown, and stay so."""

from datetime import timedelta

import pytest

from leagues import tasks
from leagues.fees.queries import treasurers_sheet
from leagues.fees.services import set_fees
from leagues.matches.services.results import enter_score
from leagues.models import StandingsSnapshot
from leagues.nights.services.draws import draw_next_round
from leagues.ranking.prizes import Stake
from leagues.standings.queries import standings_for
from tests.cast import DESK, FIRST_NIGHT
from tests.leagues.nights.scenes import gather
from tests.leagues.pages import text_of

API = "/api/v1/clubs/elks/competitions/winter/standings/"
NEXT_WEEK = FIRST_NIGHT + timedelta(weeks=1)


def play(stage, day, totals):
    match = draw_next_round(stage, day, by=DESK).matches.exclude(table=None).get()
    enter_score(match, totals, overrule_note="A short game", by=DESK)
    return match


@pytest.fixture
def social(club):
    """Five players and two rounds. Whoever sat out the first wins the second, and the night."""
    stage = gather(club, 5)
    first = play(stage, FIRST_NIGHT, (3, 1))
    winner = stage.competition.entries.exclude(sides__match=first).get()
    second = draw_next_round(stage, FIRST_NIGHT, by=DESK).matches.exclude(table=None).get()
    totals = (12, 2) if second.sides.get(entries=winner).position == 0 else (2, 12)
    enter_score(second, totals, overrule_note="A short game", by=DESK)
    return stage, winner


def test_every_page_names_one_winner_even_a_week_later(client, social):
    stage, winner = social
    competition, stakes = stage.competition, {0: Stake(amount=5_00)}
    purse = set_fees(competition, symbol="$", entry_fee=0, night_fee=0, stakes=stakes, by=DESK)
    then = client.get(API, {"night": FIRST_NIGHT}).json()["results"]

    def page(*route, **query):
        return text_of(client.get(competition.url(*route), query))

    assert "12 + 12 for sitting out" in text_of(client.get(competition.get_absolute_url()))
    assert f"{winner} 12 + 12" in page("tv")
    play(stage, NEXT_WEEK, (30, 20))

    assert client.get(API, {"night": FIRST_NIGHT}).json()["results"] == then
    assert [then[0][key] for key in ("name", "score", "points_awarded")] == [winner.name, 24, 12]
    words = f"{winner} (total points: 12 + 12)"
    assert "12 + 12 ★" in page("by-night")
    assert f"{words} 12, by" in page("by-night")
    assert f"Night’s winner: {words}. Best game: 12, by" in page("recap", FIRST_NIGHT)
    alone = client.get(competition.get_absolute_url(), {"night": FIRST_NIGHT})
    assert f"1 {winner} 12 + 12 for sitting out" in text_of(alone)
    prize = treasurers_sheet(purse).payouts[0]
    assert (prize.entry, prize.amount, prize.reason) == (winner, 5_00, "Night’s winner, Jan 6")


def test_a_round_that_was_never_played_scores_nothing_when_the_next_night_closes_it(client, social):
    stage, _ = social
    draw_next_round(stage, FIRST_NIGHT, by=DESK)
    then = client.get(API, {"night": FIRST_NIGHT}).json()

    play(stage, NEXT_WEEK, (30, 20))

    assert client.get(API, {"night": FIRST_NIGHT}).json() == then


def test_a_slip_is_not_a_game_without_sets(social):
    assert not any(row.tally.sets_known for row in standings_for(social[0]).rows)


def test_a_snapshot_made_under_the_first_releases_rules_is_not_served(social):
    stage, _ = social
    tasks.refresh_standings(stage.competition_id)
    snapshot = StandingsSnapshot.objects.get()
    for row in snapshot.data["rows"]:
        row["score"] = 99
        for added in ("points_awarded", "sets_known", "games_known"):
            del row["tally"][added]
    snapshot.save()

    assert standings_for(stage).rows[0].score == 24


def test_a_night_without_play_has_no_rows_and_a_bad_date_is_refused(client, league):
    assert client.get(API, {"night": "0001-01-01"}).json()["results"] == []
    assert client.get(API, {"night": "soon"}).status_code == 400
    for night in (FIRST_NIGHT, "soon"):
        assert client.get(league.get_absolute_url(), {"night": night}).status_code == 404


def test_the_export_says_how_many_points_were_for_sitting_out(client, social):
    first = client.get(API.replace("standings/", "exports/standings.json")).json()[0]

    assert (first["points_for"], first["points_awarded"]) == (24, 12)
