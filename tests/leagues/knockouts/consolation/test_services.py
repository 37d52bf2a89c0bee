from collections import Counter
from random import Random

import pytest

from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.entries import add_entries, rejoin, replace_entry, withdraw
from leagues.competitions.services.nights import finish_night
from leagues.competitions.services.stages import consolation_of, current_stage
from leagues.core.refusals import NeedsReset
from leagues.core.rosters import Roster
from leagues.fees.queries import treasurers_sheet
from leagues.fees.services import record_payment, set_fees
from leagues.knockouts.consolation.services import set_left_out
from leagues.knockouts.queries import KnockoutSettings, field_of, left_out
from leagues.knockouts.services import set_knockout, set_seeds, start_bracket
from leagues.matches.services.results import forfeit, reset_match
from leagues.models import Match, MatchSide
from leagues.ranking.prizes import Stake
from scoring.engine import Refusal
from tests.cast import DESK
from tests.leagues.knockouts.scenes import (
    after_pools,
    match,
    numbers,
    pair,
    planned,
    play,
    sides,
    started,
    tables,
    win,
    with_consolation,
)


def places(stage):
    stage.refresh_from_db()
    entries = stage.competition.entries.in_bulk()
    return {entries[entry].number: place for entry, place in stage.handler.places().items()}


@pytest.mark.parametrize("count", [4, 5, 11])
def test_everyone_plays_twice_from_the_tables_that_the_brackets_share(club, count):
    main, _ = with_consolation(club, count, tables=2)
    luck = Random(count)

    while called := list(Match.objects.exclude(table=None).select_related("stage")):
        seated = [entry for each in called for entry in sides(each.stage, each.number)]
        assert len(set(seated)) == len(seated) == 2 * len({each.table_id for each in called})
        chosen = luck.choice(called)
        win(chosen.stage, chosen.number, luck.randrange(2))

    played = MatchSide.objects.filter(match__games__counted=True).values_list("entries", flat=True)
    assert len(Counter(played)) == count
    assert min(Counter(played).values()) == 2
    assert {stage.status for stage in main.competition.stages.all()} == {"finished"}
    assert current_stage(main.competition) == main


def test_the_main_bracket_has_the_tables_first_and_the_night_lasts_for_both(club):
    main, consolation = with_consolation(club, 4, tables=1)

    play(main, until=2)
    assert (tables(main), tables(consolation), numbers(consolation, "ready")) == ({1: 3}, {}, [1])
    play(main)

    assert tables(consolation) == {1: 1}
    with pytest.raises(Refusal, match="Consolation still has matches"):
        finish_night(main.competition.nights.get(), by=DESK)


def test_a_corrected_winner_changes_places_with_the_loser(club):
    main, consolation = with_consolation(club, 8)
    play(main, until=4)
    win(consolation, 2)

    win(main, 1, side=1)

    assert (sides(main, 5), sides(consolation, 1)) == ((8, 4), (1, 5))
    assert numbers(consolation, "finished") == [2]
    assert set(consolation.places.values_list("entry__number", flat=True)) == {1, 5, 6, 7}


def test_a_walkover_and_then_a_loss_counts_and_two_double_forfeits_stall_nothing(club):
    main, consolation = with_consolation(club, 8)
    forfeit(match(main, 1), [0, 1], by=DESK)
    forfeit(match(main, 2), [0, 1], by=DESK)
    forfeit(match(main, 3), [1], by=DESK)
    win(main, 4)

    win(main, 6, side=1)
    play(consolation)

    assert places(consolation) == {2: 1, 6: 2}


def test_a_pair_is_left_out_and_let_back_in_until_the_next_match_has_begun(club):
    main, consolation = with_consolation(club, 8)
    set_left_out(main, [pair(main, 8)], by=DESK)
    play(main, until=4)
    assert sides(consolation, 3) == (5, None)

    set_left_out(main, [], by=DESK)
    assert numbers(consolation, "ready") == [1, 2]
    set_left_out(main, [pair(main, 8)], by=DESK)
    play(consolation)

    assert places(consolation) == {5: 1, 6: 2, 7: 3}
    with pytest.raises(NeedsReset):
        set_left_out(main, [], by=DESK)
    with pytest.raises(Refusal, match="no place in the consolation"):
        set_left_out(main, [pair(main, 1)], by=DESK)


def test_results_stand_when_both_sides_of_a_walkover_have_gone_home(club):
    main, consolation = with_consolation(club, 8)
    play(main, until=4)
    set_left_out(main, [pair(main, 8)], by=DESK)
    play(consolation)

    withdraw(pair(main, 5), by=DESK)

    assert places(consolation) == {5: 1, 6: 2, 7: 3}


@pytest.mark.parametrize("until", [2, 3], ids=["main under way", "main over"])
def test_withdrawing_returning_and_replacing_reach_the_consolation(club, until):
    main, consolation = with_consolation(club, 4)
    play(main, until=until)

    withdraw(pair(main, 4), by=DESK)
    assert places(consolation) == {3: 1}
    rejoin(pair(main, 4), by=DESK)
    replace_entry(pair(main, 4), Roster(("Ida", "Jo")), by=DESK)

    assert (sides(consolation, 1), numbers(consolation, "ready")) == ((5, 3), [1])


def test_a_late_entry_makes_it_larger(club):
    main, consolation = with_consolation(club, 9)
    late = add_entries(main.competition, [Roster(("Ida", "Jo"))], by=DESK)

    set_seeds(main, field_of(main) + late, by=DESK)
    play(main)
    play(consolation)

    assert set(places(consolation)) == {5, 6, 9, 10}


def test_it_can_be_added_in_mid_play_and_removed_once_its_results_are_reset(club):
    main = started(club, 4)
    play(main, until=2)

    set_knockout(main, KnockoutSettings(consolation="first_losers"), by=DESK)
    consolation = consolation_of(main.competition)
    win(consolation, 1)
    with pytest.raises(NeedsReset):
        set_knockout(main, KnockoutSettings(), by=DESK)
    reset_match(match(consolation, 1), by=DESK)
    set_knockout(main, KnockoutSettings(), by=DESK)

    assert list(main.competition.stages.all()) == [main]


def test_a_choice_that_cannot_work_is_refused(club):
    main = planned(club, 5, third_place=True, consolation="first_losers")

    with pytest.raises(Refusal, match="too few for both"):
        start_bracket(main, by=DESK)
    with pytest.raises(Refusal, match="nobody misses the cut"):
        set_knockout(main, KnockoutSettings(consolation="missed_cut"), by=DESK)
    with pytest.raises(Refusal, match="second match already"):
        set_knockout(main, KnockoutSettings(consolation="first_losers"), double=True, by=DESK)
    assert not Match.objects.exists()


def test_a_second_flight_keeps_pool_mates_apart_and_follows_a_reseeding(club):
    main = after_pools(club, 8, 2, consolation="missed_cut")
    start_bracket(main, by=DESK)
    flight = consolation_of(main.competition)
    pool = dict(main.competition.stages.first().places.values_list("entry__number", "pool"))
    assert {*sides(flight, 1), *sides(flight, 2)} == {5, 6, 7, 8}
    assert [len({pool[entry] for entry in sides(flight, n)}) for n in (1, 2)] == [2, 2]

    set_seeds(main, [pair(main, number) for number in (1, 2, 3, 5)], by=DESK)
    withdraw(pair(main, 8), by=DESK)
    play(flight)

    assert set(places(flight)) == {4, 6, 7}


def test_its_prizes_are_kept_back_until_it_is_over(club):
    main, consolation = with_consolation(club, 4)
    purse = set_fees(
        main.competition,
        symbol="$",
        entry_fee=0,
        night_fee=0,
        by=DESK,
        stakes={1: Stake(share=7500)},
        consolation_stakes={1: Stake(share=2500), 2: Stake(amount=2000)},
    )
    record_payment(purse, pair(main, 1), 10_000, main.competition.nights.get().date, by=DESK)

    def payouts():
        return [(p.entry.number, p.amount, p.reason) for p in treasurers_sheet(purse).payouts]

    play(main)
    assert payouts() == [(1, 6000, "1st")]
    play(consolation)
    assert payouts() == [
        (1, 6000, "1st"),
        (3, 2000, "1st in the consolation"),
        (4, 2000, "2nd in the consolation"),
    ]


def test_a_copy_has_a_consolation_of_its_own_with_nobody_left_out(club):
    main, _ = with_consolation(club, 4)
    set_left_out(main, [pair(main, 4)], by=DESK)

    copy = copy_competition(main.competition, "Next cup", by=DESK).stages.get()
    start_bracket(copy, by=DESK)

    assert (left_out(copy), consolation_of(copy.competition).matches.count()) == ([], 1)
