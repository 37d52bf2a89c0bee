from datetime import timedelta

import pytest
from django.utils import timezone

from leagues.competitions.services.attendance import check_in, check_out, to_be_drawn
from leagues.competitions.services.entries import add_entries, withdraw
from leagues.competitions.services.nights import finish_night
from leagues.competitions.services.pinning import move_to_table, pin
from leagues.competitions.services.schedule import move_round
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.knockouts.services import add_playoffs, set_seeds, start_bracket, start_pools
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import postpone_match, reset_match
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Match, MatchSide, Stage
from leagues.planning.remaining import Remaining
from leagues.public.whereabouts.queries import whereabouts
from leagues.tasks import sweep
from scoring.engine import Refusal
from tests.cast import DESK, pairs, scheduled, start
from tests.leagues.knockouts.scenes import match, pair, planned, play, pools, started, tables, win
from tests.leagues.nights.scenes import draw_round
from tests.leagues.phones import Phone
from tests.leagues.scores import play_hand, play_round

WEEK = timedelta(days=7)


def assert_nobody_twice(stage):
    seated = MatchSide.objects.filter(match__stage=stage, match__table__isnull=False)
    playing = list(seated.values_list("entries", flat=True))
    assert len(playing) == len(set(playing)) == 2 * len(tables(stage))


def test_64_pairs_in_pools_take_the_16_tables_and_no_more(club):
    stage = pools(club, 64, 16, 16)
    assert tables(stage) == {n: n for n in range(1, 17)}
    assert stage.competition.tables.count() == 16

    win(stage, 5)

    assert tables(stage)[5] == 17
    assert stage.matches.exclude(called_at=None).count() == 17


def test_a_pool_match_is_called_before_its_round_and_its_card_and_my_night_follow(club):
    stage = pools(club, 8, 2, 4)
    first_pool = stage.matches.filter(round__number=1, sides__entries__number__in=[1, 4, 5, 8])
    for number in set(first_pool.values_list("number", flat=True)):
        win(stage, number)

    early = stage.matches.filter(round__number=2).exclude(table=None)
    assert (early.count(), len(tables(stage))) == (2, 4)
    assert Phone().open(f"/t/{early[0].table.key}/").game.link.match == early[0]
    assert_nobody_twice(stage)


def test_a_result_from_a_phone_frees_the_table(club):
    stage = pools(club, 4, 1, 1)

    Phone().open(f"/t/{match(stage, 1).table.key}/").win()

    assert tables(stage) == {1: 2}


def test_a_table_out_of_use_gives_up_its_match_unless_that_has_begun(club):
    stage = started(club, 16, tables=4)
    play_hand(match(stage, 3))

    set_table_count(stage.competition, 4, out_of_use=[2, 3], by=DESK)
    assert tables(stage) == {1: 1, 3: 3, 4: 4}

    Phone().open(f"/t/{match(stage, 3).table.key}/").win()
    pin(stage, match(stage, 2).sides.first().entries.get(), 2, by=DESK)
    win(stage, 1)
    assert (tables(stage)[1], tables(stage).get(2)) == (2, None)
    assert Remaining(stage.competition, timezone.now()).at_once == 2

    set_table_count(stage.competition, 4, out_of_use=[], by=DESK)
    assert tables(stage).keys() == {1, 2, 3, 4}


def test_teams_lose_both_tables_and_one_match_must_always_fit(club):
    teams = [f"Team {n}: " + ", ".join(f"{seat} {n}" for seat in "NESW") for n in range(4)]
    cup = start(club, "knockout", teams, entry_kind="team")
    set_table_count(cup, 4, out_of_use=[2], by=DESK)
    start_bracket(cup.stages.get(), by=DESK)
    assert tables(cup.stages.get()) == {3: 1}

    with pytest.raises(Refusal, match="no table"):
        set_table_count(cup, 3, by=DESK)


def test_a_no_show_gives_up_the_table_until_they_come(club):
    stage, today = pools(club, 4, 1, 2), tonights_date(club)
    check_out(pair(stage, 1), today, by=DESK)
    assert list(tables(stage).values()) == [2]

    win(stage, 2)
    [called] = stage.matches.exclude(table=None)
    waited = called.sides.get(entries__number=4).entries.get()
    assert whereabouts(stage.competition)[waited.pk].match == called.pk

    check_in(stage.competition, today, [pair(stage, 1).pk])
    assert len(tables(stage)) == 2
    assert_nobody_twice(stage)


def test_pools_finish_through_a_late_entry_a_withdrawal_a_pin_and_a_reset(club):
    stage = pools(club, 6, 1, 2)
    win(stage, 1)
    pin(stage, pair(stage, 2), 2, by=DESK)
    add_entries(stage.competition, [Roster(("Late", "Comer"), division="Pool A")], by=DESK)
    withdraw(pair(stage, 3), by=DESK)
    reset_match(match(stage, 1), by=DESK)

    while seated := tables(stage):
        assert_nobody_twice(stage)
        assert max(seated) <= 2
        win(stage, min(seated.values()))

    assert not stage.matches.exclude(status="finished").exists()
    assert pair(stage, 7).sides.filter(match__games__counted=True).count() == 5


def test_pools_that_were_drawn_with_tables_join_the_queue_and_keep_their_history(club):
    stage = pools(club, 8, 2, None)
    win(stage, 4)

    set_table_count(stage.competition, 2, by=DESK)

    assert tables(stage) == {1: 1, 2: 2, 4: 4}


def test_a_swiss_round_queues(club):
    competition = start(club, "open-tournament", pairs(8), format="swiss")
    set_table_count(competition, 3, by=DESK)
    stage = competition.stages.first()
    draw_round(stage)
    assert (tables(stage), competition.tables.count()) == ({1: 1, 2: 2, 3: 3}, 3)

    win(stage, 2)

    assert tables(stage) == {1: 1, 2: 4, 3: 3}


def test_a_league_keeps_its_scheduled_tables_whatever_its_playoffs_have(club):
    league = scheduled(start(club), tonights_date(club))

    set_table_count(league, 1, by=DESK)

    assert not Match.objects.filter(table=None).exists()


def test_two_running_stages_share_the_tables_and_the_earlier_comes_first(club):
    main = planned(club, 8, tables=1)
    competition, entries = main.competition, list(main.competition.entries.all())
    for entry in entries[4:]:
        check_out(entry, tonights_date(club), by=DESK)
    start_bracket(main, by=DESK)
    check_in(competition, tonights_date(club), [entry.pk for entry in entries])
    flight = competition.stages.create(number=2, format=main.format, rules=main.rules)
    set_seeds(flight, entries[4:], by=DESK)
    start_bracket(flight, by=DESK)
    Stage.objects.filter(pk=main.pk).update(status="running")
    main.rounds.update(status="open")

    set_table_count(competition, 3, by=DESK)
    win(main, 1), win(main, 2)

    assert (sorted(tables(main).values()), sorted(tables(flight).values())) == ([3], [1, 2])
    [(table, _)], before = tables(main).items(), match(flight, 1).table.number
    move_to_table(match(flight, 1), table, by=DESK)
    assert tables(main) == {before: 3}


@pytest.mark.parametrize("noticed_by", ["sweep", "card"])
def test_next_weeks_final_is_called_when_its_night_comes(club, desk, set_day, noticed_by):
    stage, today = started(club, 4), tonights_date(club)
    move_round(stage.rounds.last(), today + WEEK, by=DESK)
    play(stage, until=2)
    assert tables(stage) == {}

    set_day(today + WEEK)
    if noticed_by == "sweep":
        sweep()
    else:
        Phone().open(f"/t/{stage.competition.tables.first().key}/")

    assert tables(stage) == {1: 3}


def test_a_postponed_match_gives_up_its_table(club):
    stage = started(club, 4, tables=1)

    postpone_match(match(stage, 1), tonights_date(club) + WEEK, by=DESK)

    assert (tables(stage), match(stage, 1).called_at) == ({1: 2}, None)


def test_the_desk_asks_for_a_new_date_when_a_postponed_match_has_missed_its_own(
    club, desk, set_day
):
    stage, today = started(club, 2), tonights_date(club)
    postpone_match(match(stage, 1), today + timedelta(days=1), by=DESK)
    set_day(today + timedelta(days=2))

    assert "Give it another date" in desk.get(stage.competition.url("manage")).text


@pytest.mark.parametrize("days", [0, 1])
def test_table_cards_shows_the_code_of_the_first_of_two_playoff_nights(club, desk, days):
    stage, first = planned(club, 4), tonights_date(club) + timedelta(days=days)
    start_bracket(stage, day=first, by=DESK)
    move_round(stage.rounds.last(), first + WEEK, by=DESK)

    page = desk.get(stage.competition.url("table-cards")).text

    assert [night.code in page for night in stage.competition.nights.all()] == [True, False]


def test_playoffs_started_after_the_night_was_finished_are_called(club):
    league = scheduled(start(club), tonights_date(club))
    play_round(league.stages.get(), 1)
    finish_night(league.nights.first(), by=DESK)
    playoffs = add_playoffs(league, by=DESK)

    start_bracket(playoffs, by=DESK)

    assert tables(playoffs) == {1: 1}


def test_pools_that_are_called_can_be_dealt_again_until_one_begins(club):
    stage, today = pools(club, 8, 2, 3), tonights_date(club)

    start_pools(stage, to_be_drawn(stage, today), 1, day=today, by=DESK)

    assert (stage.matches.count(), sorted(tables(stage))) == (28, [1, 2, 3])


def sit_in(stage, number, for_pair):
    """North `number`, who plays for their own pair too, sits in for the other's North."""
    night, absent = match(stage, 1).night, pair(stage, for_pair).players[0]
    return send_substitute(night, absent, f"North {number}", by=DESK)


@pytest.fixture
def two_rounds_at_once(club):
    """Of six pairs, 4 v 5 and 3 v 6 are to play. 4 wins, and meets 1 in the next round."""
    stage = started(club, 6, tables=2)
    win(stage, 1)
    assert tables(stage) == {1: 3, 2: 2}
    return stage


def test_a_substitute_who_plays_for_another_pair_is_at_one_table_at_a_time(
    two_rounds_at_once, desk
):
    stage = two_rounds_at_once
    sit_in(stage, 6, for_pair=1)

    assert tables(stage) == {2: 2}
    page = desk.get(stage.competition.url("manage")).text
    assert "South 1 has a player at table 2" in page

    win(stage, 2)
    assert set(tables(stage).values()) == {3, 4}


def test_a_substitute_cannot_join_a_game_while_their_own_is_being_played(two_rounds_at_once):
    stage = two_rounds_at_once
    for number in (2, 3):
        play_hand(match(stage, number))

    with pytest.raises(Refusal, match="North 6 already has a seat in another game"):
        sit_in(stage, 6, for_pair=1)
