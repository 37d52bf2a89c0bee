from random import Random
from uuid import uuid4

import pytest

from leagues.competitions.services.entries import rejoin, remove_entry, replace_entry, withdraw
from leagues.core.refusals import NeedsReset
from leagues.core.rosters import Roster
from leagues.knockouts.queries import bracket_of
from leagues.matches.services.matches import games_of, score_line, settle
from leagues.matches.services.results import (
    confirm_result,
    enter_score,
    forfeit,
    open_games,
    reset_match,
    resetting,
)
from leagues.models import MatchSide
from scoring.engine import Refusal
from scoring.services import record_line
from tests.cast import DESK
from tests.leagues.knockouts.scenes import (
    finish_at_the_table,
    match,
    numbers,
    pair,
    play,
    sides,
    started,
    tables,
    win,
)


def agreeing(stage, change):
    """Make the change, agreeing to any resets. Returns the numbers of the matches reset."""
    try:
        change()
    except NeedsReset as needed:
        reset = sorted(stage.matches.filter(pk__in=needed.matches).values_list("number", flat=True))
        with resetting(stage.competition, dict.fromkeys(needed.matches, ""), by=DESK):
            change()
        return reset
    return []


def play_a_hand(stage, number):
    (link,) = open_games(match(stage, number))
    hand = {"bidder": link.game.sides[0][0], "bid": 2, "taken": [3, 1]}
    record_line(link.game, hand, line_id=uuid4(), after=None, by=DESK)


def log_of(stage):
    return [(str(change), change.before) for change in stage.competition.changes.all()]


def test_a_winner_advances_and_the_table_is_freed_only_on_confirmation(club):
    stage = started(club, 4, tables=1)

    finish_at_the_table(stage, 1)
    confirm_result(match(stage, 1), agreed=False, by=DESK)
    assert (sides(stage, 3), tables(stage)) == ((None, None), {1: 1})

    confirm_result(match(stage, 1), by=DESK)
    assert (sides(stage, 3), tables(stage)) == ((1, None), {1: 2})


def test_the_side_that_went_out_advances_with_the_lower_score(club):
    stage = started(club, 4)

    enter_score(match(stage, 1), (12, 11), winner=1, by=DESK)

    assert sides(stage, 3) == (4, None)


def test_three_in_best_of_three_play_through_their_byes(club):
    stage = started(club, 3, double=True, games=3)

    enter_score(match(stage, 1), (11, 7), by=DESK)
    assert sides(stage, 2) == (1, None)
    win(stage, 1)
    play(stage)

    assert [len(games_of(each)) for each in stage.matches.all()] == [2, 2, 2, 2]
    assert [(each.place, each.name) for each in bracket_of(stage).placings] == [
        (1, "North 1 & South 1"),
        (2, "North 2 & South 2"),
        (3, "North 3 & South 3"),
    ]


def test_a_second_final_exists_only_while_the_unbeaten_side_has_lost_the_first(club):
    stage = started(club, 2, double=True)
    win(stage, 1)
    assert stage.matches.count() == 2

    win(stage, 2, side=1)
    assert (sides(stage, 3), tables(stage)) == ((1, 2), {1: 3})
    win(stage, 3)
    second_final_game = games_of(match(stage, 3))[0]

    assert agreeing(stage, lambda: win(stage, 2, side=0)) == [3]
    stage.refresh_from_db()
    second_final_game.refresh_from_db()
    assert (stage.matches.count(), stage.rounds.count(), stage.status) == (2, 2, "finished")
    assert second_final_game.detached


def test_a_score_fixed_with_the_same_winner_touches_nothing_later(club):
    stage = started(club, 4)
    play(stage)

    enter_score(match(stage, 1), (11, 2), link=games_of(match(stage, 1))[0], by=DESK)

    assert [score_line(each) for each in stage.matches.all()] == ["11–2", "11–7", "11–7"]
    assert bracket_of(stage).champion == "North 1 & South 1"


def test_a_wrong_winner_is_refused_until_the_resets_are_agreed(club):
    stage = started(club, 8, double=True)
    play(stage, until=8)

    with pytest.raises(NeedsReset, match="North 8 & South 8 v North 5 & South 5; North 1 &"):
        win(stage, 1, side=1)
    assert score_line(match(stage, 1)) == "11–7"

    assert agreeing(stage, lambda: win(stage, 1, side=1)) == [5, 7]
    assert (sides(stage, 5), sides(stage, 7)) == ((1, 5), (8, 4))
    assert numbers(stage, "finished") == [1, 2, 3, 4, 6, 8]
    assert ("Winners’ round 2, North 1 & South 1 v North 4 & South 4: reset.", "11–7") in log_of(
        stage
    )


def test_a_match_with_one_hand_played_counts_as_begun_and_one_only_opened_does_not(club):
    stage = started(club, 4)
    play(stage, until=2)
    (opened,) = open_games(match(stage, 3))

    assert agreeing(stage, lambda: win(stage, 1, side=1)) == []
    opened.refresh_from_db()
    assert opened.detached

    play_a_hand(stage, 3)
    assert agreeing(stage, lambda: win(stage, 1, side=0)) == [3]


def test_when_both_are_absent_the_next_opponent_has_a_bye(club):
    stage = started(club, 8)

    forfeit(match(stage, 1), [0, 1], by=DESK)
    win(stage, 2)

    assert [side.state for side in match(stage, 5).sides.all()] == ["bye", "present"]
    assert sides(stage, 7) == (4, None)


def test_a_withdrawal_by_mistake_leaves_a_half_played_match_as_it_was(club):
    stage = started(club, 4, games=3)
    enter_score(match(stage, 1), (11, 7), by=DESK)

    withdraw(pair(stage, 1), by=DESK)
    assert score_line(match(stage, 1)) == "11–7"
    rejoin(pair(stage, 1), by=DESK)

    enter_score(match(stage, 1), (11, 2), by=DESK)
    assert (score_line(match(stage, 1)), sides(stage, 3)) == ("11–7, 11–2", (1, None))


def test_a_half_played_match_is_finished_by_those_who_began_it_and_a_newcomer_goes_on(club):
    stage = started(club, 4, games=3)
    enter_score(match(stage, 1), (11, 7), by=DESK)

    replace_entry(pair(stage, 1), Roster(("Ann", "Cal")), by=DESK)
    enter_score(match(stage, 1), (11, 2), by=DESK)

    assert (sides(stage, 1), sides(stage, 3)) == ((1, 4), (5, None))


def test_the_desk_asks_how_a_match_ended_when_a_side_withdraws_in_mid_game(club, desk):
    stage = started(club, 4, double=True, tables=1)
    play_a_hand(stage, 1)

    withdraw(pair(stage, 1), by=DESK)
    assert "Withdrawn in mid-match" in desk.get(stage.competition.url("manage")).text
    forfeit(match(stage, 1), [0], by=DESK)

    assert tables(stage) == {1: 2}
    assert [side.state for side in match(stage, 3).sides.all()] == ["withdrawn", "undecided"]
    play(stage)
    assert bracket_of(stage).champion == "North 2 & South 2"


def test_losers_who_go_home_without_confirming_leave_their_result_standing(club):
    stage = started(club, 4, tables=1)
    finish_at_the_table(stage, 1)

    withdraw(pair(stage, 4), by=DESK)

    assert (score_line(match(stage, 1)), sides(stage, 3)) == ("11–7", (1, None))
    assert tables(stage) == {1: 2}


def test_a_side_that_leaves_mid_game_after_a_walkover_is_not_asked_about(club):
    stage = started(club, 4)
    withdraw(pair(stage, 1), by=DESK)
    win(stage, 2)
    play_a_hand(stage, 3)

    withdraw(pair(stage, 4), by=DESK)
    forfeit(match(stage, 3), [0], by=DESK)

    assert (sides(stage, 3), bracket_of(stage).champion) == ((4, 2), "North 2 & South 2")


def test_a_finalist_withdrawn_by_mistake_can_come_back_and_gets_no_bye(club):
    stage = started(club, 2)
    withdraw(pair(stage, 2), by=DESK)
    assert bracket_of(stage).champion == "North 1 & South 1"

    rejoin(pair(stage, 2), by=DESK)

    stage.refresh_from_db()
    assert (stage.status, sides(stage, 1), tables(stage)) == ("running", (1, 2), {1: 1})


def test_a_replacement_takes_the_place_and_earlier_results_keep_their_names(club):
    stage = started(club, 4)
    play(stage, until=2)

    replace_entry(pair(stage, 1), Roster(("Ann", "Cal")), by=DESK)

    first, _, final = bracket_of(stage).boxes.values()
    assert (first.rows[0].name, final.rows[0].name) == ("North 1 & South 1", "Ann & Cal")
    assert (sides(stage, 3), numbers(stage, "ready")) == ((5, 2), [3])


def test_someone_in_the_bracket_cannot_be_removed(club):
    stage = started(club, 5)

    with pytest.raises(Refusal, match="Withdraw them instead"):
        remove_entry(pair(stage, 1), by=DESK)

    assert stage.places.count() == 5


def test_advancing_takes_few_queries_in_a_large_bracket(club, django_assert_max_num_queries):
    stage = started(club, 128, double=True, tables=4)
    finish_at_the_table(stage, 1)
    first = match(stage, 1)

    with django_assert_max_num_queries(40):
        confirm_result(first, by=DESK)


def something_happens(stage, luck, upsets):
    ready = numbers(stage, "ready")
    decided = stage.matches.filter(games__counted=True)
    roll = luck.random() if upsets else 1
    places = list(stage.places.select_related("entry"))
    if roll < 0.2:
        withdraw(luck.choice(places).entry, by=DESK)
    elif roll < 0.3 and (gone := [place.entry for place in places if place.withdrawn]):
        entry = luck.choice(gone)
        agreeing(stage, lambda: rejoin(entry, by=DESK))
    elif roll < 0.45:
        forfeit(match(stage, luck.choice(ready)), luck.choice([[0], [1], [0, 1]]), by=DESK)
    elif roll < 0.7 and decided:
        number, side = luck.choice(decided).number, luck.randrange(2)
        agreeing(stage, lambda: win(stage, number, side))
    elif roll < 0.8 and decided:
        number = luck.choice(decided).number
        agreeing(stage, lambda: reset_match(match(stage, number), by=DESK))
    else:
        win(stage, luck.choice(ready), luck.randrange(2))


@pytest.mark.parametrize(
    "count",
    [
        *(2, 3, 4),
        *(pytest.param(n, marks=pytest.mark.drill) for n in [5, 6, 7, 8, 9, 13]),
        *(pytest.param(n, marks=pytest.mark.soak) for n in [10, 11, 12, *range(14, 21), 33, 70]),
    ],
)
def test_whatever_happens_the_stored_bracket_stays_sound_and_finishes(club, count):
    luck = Random(count)
    stage = started(club, count, double=count % 3 > 0, third_place=True, tables=3)
    upsets = 12

    while stage.status != "finished":
        upset = upsets > 0 and luck.random() < 12 / count
        upsets -= upset
        something_happens(stage, luck, upset)
        stage.refresh_from_db()

        unfinished = MatchSide.objects.filter(match__stage=stage).exclude(match__status="finished")
        playing = list(unfinished.filter(state="present").values_list("entries", flat=True))
        assert len(playing) == len(set(playing))
        seated = stage.matches.exclude(table=None)
        assert len(tables(stage)) == seated.count() == min(3, len(numbers(stage, "ready")))

    assert not any(settle(each) for each in stage.matches.all())
    assert set(stage.matches.values_list("status", flat=True)) == {"finished"}
    assert len(bracket_of(stage).placings) == count
