import pytest

from leagues.competitions.services.entries import add_entries, withdraw
from leagues.competitions.services.pinning import move_to_table, pin
from leagues.core.rosters import read_rosters
from leagues.matches.services.results import open_games
from scoring.engine import Refusal
from tests.cast import DESK, entry, pairs, start
from tests.leagues.nights.scenes import people


def tables_of(pair):
    return set(pair.sides.exclude(match__table=None).values_list("match__table__number", flat=True))


def test_a_pinned_pair_keeps_its_table_all_season_even_when_the_schedule_is_redrawn(league):
    stage, pair = league.stages.get(), entry(league, "Ann & Cal")

    pin(stage, pair, 2, by=DESK)
    assert tables_of(pair) == {2}
    assert len(set(stage.matches.values_list("round", "table"))) == 6

    add_entries(league, read_rosters("Ida & Jo\nKit & Lou"), by=DESK)
    assert tables_of(pair) == {2}


def test_moving_to_a_table_in_use_swaps_the_two_with_their_games(league):
    one, other = league.stages.get().rounds.first().matches.all()
    open_games(one)

    move_to_table(one, 2, by=DESK)

    other.refresh_from_db()
    assert (one.table.number, one.games.get().table.number, other.table.number) == (2, 2, 1)


@pytest.mark.parametrize("table", [0, 5000])
def test_a_table_that_cannot_exist_is_refused(league, table):
    with pytest.raises(Refusal, match="numbered from 1"):
        pin(league.stages.get(), entry(league, "Ann & Cal"), table, by=DESK)


def test_a_pin_holds_at_a_table_that_nobody_else_needs_until_it_is_released(league):
    stage, pair = league.stages.get(), entry(league, "Ann & Cal")

    pin(stage, pair, 9, by=DESK)
    assert tables_of(pair) == {9}

    pin(stage, pair, None, by=DESK)
    assert set(stage.matches.values_list("table__number", flat=True)) == {1, 2}


@pytest.mark.parametrize("template", ["social-night", "knockout"])
def test_where_tables_are_dealt_in_order_a_pin_past_the_last_is_refused(club, template):
    event = start(club, template, people(8) if template == "social-night" else pairs(4))

    with pytest.raises(Refusal, match="fills 2 at most"):
        pin(event.stages.get(), event.entries.first(), 3, by=DESK)


def test_a_move_by_hand_outlasts_a_reschedule_and_another_pin_but_not_a_new_one_of_its_own(league):
    stage, pair = league.stages.get(), entry(league, "Ann & Cal")
    pin(stage, pair, 2, by=DESK)
    match = stage.matches.get(round__number=3, sides__entries=pair)
    move_to_table(match, 1, by=DESK)
    outsider = league.entries.exclude(sides__match=match).first()

    withdraw(outsider, by=DESK)
    assert tables_of(pair) == {1, 2}
    pin(stage, outsider, 7, by=DESK)
    assert tables_of(pair) == {1, 2}

    pin(stage, pair, 2, by=DESK)
    assert tables_of(pair) == {2}
