"""The arithmetic is tested in tests/leagues/statistics. These test the way from the database."""

from datetime import date, timedelta
from uuid import uuid4

import pytest
from django.core.cache import cache

from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score, open_games
from leagues.models import GameSummary, Partnership
from leagues.ratings.queries import ClubRatings, career_of_pair, career_of_player, overview_of
from leagues.ratings.services import catch_up, clubs_behind
from scoring.services import record_line
from tests.cast import DESK, meeting
from tests.leagues.ratings.past_games import add_sheets
from tests.leagues.ratings.statistics.small_season import SEASON
from tests.leagues.scores import beat


def player(club, name):
    return club.players.get(name=name)


def write(game, line):
    game.refresh_from_db()
    line_id = uuid4()
    record_line(game, line, line_id=line_id, after=game.last, by=DESK)
    return line_id


@pytest.fixture
def swept(league):
    """Ann bids 4 and makes it three times running. The match, its game and the first line's id."""
    match = meeting(league, "Ann & Cal", "Bea & Dov")
    (link,) = open_games(match)
    taken = [4, 0] if "Ann" in link.game.sides[0] else [0, 4]
    ids = [write(link.game, {"bidder": "Ann", "bid": 4, "taken": taken}) for _ in range(3)]
    catch_up(league.club_id)
    return match, link, ids[0]


@pytest.mark.parametrize("summarised", [False, True])
def test_the_small_season_reads_the_same_with_or_without_stored_summaries(club, summarised):
    add_sheets(club, SEASON)
    if summarised:
        catch_up(club.pk)

    ann = career_of_player(player(club, "Ann"))
    pair = career_of_pair(
        Partnership(club=club, first=player(club, "Ann"), second=player(club, "Cal"))
    )

    assert GameSummary.objects.count() == (3 if summarised else 0)
    assert (ann.record, ann.totals_only, ann.comeback.behind) == ((3, 0, 2), 2, 7)
    assert (ann.hands[0].bid, ann.hands[0].as_bidder, ann.hands[1].made) == ((4, 9), (7, 4), (0, 1))
    assert (pair.record, pair.hands[0].made) == ((2, 0, 0), (4, 5))
    assert overview_of(club).hands[0].made == (6, 9)


def test_a_season_has_its_own_games_and_the_club_has_all_as_soon_as_they_end(club, league):
    season = add_sheets(club, SEASON)
    assert overview_of(club).games == 5

    beat(league, "Ann & Cal", "Bea & Dov")

    assert [overview_of(scope).games for scope in (season, league, club)] == [5, 1, 6]


def test_a_corrected_hand_shows_before_and_after_the_worker_runs(club, swept):
    _, link, first = swept
    taken = [4, 0] if "Ann" in link.game.sides[0] else [0, 4]

    write(link.game, {"correct": str(first), "line": {"bidder": "Cal", "bid": 2, "taken": taken}})

    assert career_of_player(player(club, "Ann")).hands[0].bid == (2, 3)
    catch_up(club.pk)
    cache.clear()
    link.game.refresh_from_db()
    assert GameSummary.objects.get().version == link.game.version
    assert career_of_player(player(club, "Ann")).hands[0].bid == (2, 3)


def test_a_typed_score_over_a_sheet_takes_its_hands_out_of_the_figures(club, swept):
    match, link, _ = swept

    enter_score(match, (11, 9), link=link, by=DESK)

    ann = career_of_player(player(club, "Ann"))
    assert (ann.record.played, ann.totals_only, ann.hands) == (1, 1, ())


def test_a_substitute_named_afterwards_gets_the_bids(club, swept):
    match, *_ = swept

    send_substitute(match.night, player(club, "Ann"), "Zoe", whole_night=True, by=DESK)

    assert career_of_player(player(club, "Zoe")).hands[0].made == (3, 3)
    assert career_of_player(player(club, "Ann")).record.played == 0


def test_a_big_import_is_summarised_over_several_runs(club, monkeypatch):
    monkeypatch.setattr("leagues.ratings.services.GAMES_A_RUN", 2)
    add_sheets(club, SEASON)

    catch_up(club.pk)
    assert (GameSummary.objects.count(), clubs_behind()) == (2, [club.pk])
    catch_up(club.pk)
    assert (GameSummary.objects.count(), clubs_behind()) == (3, [])


def test_a_shortened_history_runs_from_the_players_first_night_to_the_latest(club):
    days = [date(2025, 1, 3) + timedelta(weeks=week) for week in range(7)]
    sheets = [SEASON[0]._replace(date=day) for day in days]
    sheets[2] = sheets[2]._replace(sides=[["Ann", "Cal"], ["Bea", "Zoe"]], lines=(), final=(11, 3))
    add_sheets(club, sheets)
    catch_up(club.pk)
    ratings, zoe = ClubRatings(club), player(club, "Zoe")

    assert [point.date for point in ratings.history(zoe)] == days[2:]
    assert ratings.history(zoe, most=3) == ratings.history(zoe)[::2]
