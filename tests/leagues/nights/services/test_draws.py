from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection

from leagues.competitions.services.attendance import check_in, check_out, walk_in
from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.pinning import pin
from leagues.core.rosters import read_players
from leagues.core.tonight import tonights_date
from leagues.formats.draw import Draw, History, Spare
from leagues.matches.services.results import confirm_result, enter_score
from leagues.models import Stage
from leagues.nights.services.draws import (
    draw_next_round,
    propose,
    publish,
    shuffle,
    take_back,
)
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from tests.cast import DESK, entry
from tests.leagues.nights.scenes import draw_round, gather, play_out, published


@pytest.fixture
def today(club):
    return tonights_date(club)


def statuses(stage):
    return list(stage.rounds.values_list("status", flat=True))


def test_a_proposal_saves_nothing_and_comes_out_the_same_until_it_is_shuffled(club, today):
    stage = gather(club, 9, rounds=2)
    first = propose(stage, today)

    assert propose(stage, today) == first
    assert not stage.rounds.exists()
    shuffle(stage)
    assert propose(stage, today) != first


def test_only_those_checked_in_are_drawn_once_anyone_is(club, today):
    stage = gather(club, 9, rounds=1)
    everyone = list(stage.places.values_list("entry", flat=True))
    assert sorted(propose(stage, today).draw.entrants) == everyone

    check_in(stage.competition, today, everyone[:5])
    withdraw(entry(stage.competition, "Player 01"), by=DESK)

    assert sorted(propose(stage, today).draw.entrants) == everyone[1:5]


def test_too_few_for_a_table_is_refused(club, today):
    with pytest.raises(Refusal, match="needs 4 players, and there are only 3"):
        propose(gather(club, 3), today)


def test_a_swap_by_hand_is_what_gets_published(club, today):
    stage = gather(club, 5, rounds=3)
    proposal = propose(stage, today)
    benched = proposal.draw.seated[0]
    by_hand = replace(proposal, draw=proposal.draw.swapped(benched, proposal.draw.out[0]))

    publish(stage, by_hand, whole_night=True, by=DESK)

    assert published(stage)[0].out == (benched,)
    assert len({draw.out for draw in published(stage)}) == 3
    assert statuses(stage) == ["open", "scheduled", "scheduled"]


def test_publishing_twice_at_once_makes_one_round(transactional_db, club, today):
    stage = gather(club, 8, rounds=1)
    proposal = propose(stage, today)

    def click(_):
        try:
            return publish(Stage.objects.get(pk=stage.pk), proposal, by=DESK)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(click, range(2))) == [stage.rounds.get()] * 2


def test_another_desks_different_draw_is_not_published_over_the_first(club, today):
    stage = gather(club, 8, rounds=1)
    proposal = propose(stage, today)
    publish(stage, proposal, by=DESK)

    with pytest.raises(Refusal, match="moved on"):
        publish(stage, replace(proposal, draw=proposal.draw.tables_swapped(0, 1)), by=DESK)


def test_a_draw_made_before_someone_left_is_refused(club, today):
    stage = gather(club, 9, rounds=1)
    proposal = propose(stage, today)
    check_out(entry(stage.competition, "Player 04"), today, by=DESK)

    with pytest.raises(Refusal, match="Who is here has changed"):
        publish(stage, proposal, by=DESK)


def test_a_table_that_could_not_play_is_refused(club, today):
    stage = gather(club, 4, rounds=1)
    proposal = propose(stage, today)
    a, b, c, d = proposal.draw.entrants

    with pytest.raises(Refusal, match="same number of players"):
        publish(stage, replace(proposal, draw=Draw((((a,), (b, c, d)),))), by=DESK)


def test_the_next_round_opens_and_closes_the_last_only_once_that_is_over(club):
    stage = gather(club, 4)
    play_out(draw_round(stage).matches)
    draw_round(stage)
    draw_round(stage)

    assert statuses(stage) == ["closed", "open", "scheduled"]


def test_a_redraw_replaces_only_unplayed_rounds_and_remembers_partners(club, today):
    stage = gather(club, 8, rounds=4)
    publish(stage, propose(stage, today), whole_night=True, by=DESK)
    play_out(stage.matches.filter(round__number=1, table__number=1))
    first = published(stage)[0]
    walk_in(stage.competition, today, read_players("Late"), by=DESK)

    publish(stage, propose(stage, today, redraw=True), whole_night=True, by=DESK)

    assert published(stage)[0] == first
    assert [len(draw.entrants) for draw in published(stage)] == [8, 9, 9, 9]
    assert History(published(stage)).repeated_partners == 0


def test_an_open_round_with_blank_sheets_can_take_in_a_latecomer(club, today):
    stage = gather(club, 7, rounds=1)
    draw_round(stage)
    walk_in(stage.competition, today, read_players("Late"), by=DESK)

    publish(stage, propose(stage, today, redraw=True), by=DESK)

    assert [len(draw.tables) for draw in published(stage)] == [2]
    assert statuses(stage) == ["open"]
    assert stage.places.get(entry__name="Late").first_round == 1


def test_a_redraw_is_refused_if_a_table_has_begun_since_its_preview(club, today):
    stage = gather(club, 8, rounds=1)
    round_ = draw_round(stage)
    again = propose(stage, today, redraw=True)
    again = replace(again, draw=published(stage)[0].tables_swapped(0, 1))
    enter_score(round_.matches.first(), (9, 4), by=DESK)

    with pytest.raises(Refusal, match="moved on"):
        publish(stage, again, by=DESK)
    assert round_.matches.first().finished


def test_taking_back_keeps_the_rounds_that_have_begun(club, today):
    stage = gather(club, 4, rounds=3)
    play_out(publish(stage, propose(stage, today), whole_night=True, by=DESK).matches)

    take_back(stage, by=DESK)

    assert statuses(stage) == ["open"]


def test_a_league_schedule_cannot_be_taken_back_from_the_desk(league):
    with pytest.raises(Refusal, match="no rounds to draw"):
        take_back(league.stages.get(), by=DESK)


def test_next_week_remembers_partners(club, today):
    stage = gather(club, 4, rounds=1)
    for week in range(3):
        draw_next_round(stage, today + timedelta(weeks=week), by=DESK)

    assert History(published(stage)).repeated_partners == 0
    assert statuses(stage) == ["closed", "closed", "open"]


def test_a_pinned_player_keeps_their_table_and_odd_tables_can_be_played(club):
    stage = gather(club, 11, rounds=3, spare=Spare.THREE_HANDED)
    pinned = entry(stage.competition, "Player 07")
    pin(stage, pinned, 2, by=DESK)
    for _ in range(3):
        play_out(draw_round(stage).matches)

    assert list(pinned.sides.values_list("match__table__number", flat=True)) == [2, 2, 2]
    assert {row.tally.played for row in standings_for(stage).rows} == {3}


def test_a_progressive_round_waits_for_every_result_and_every_dispute(club, today):
    stage = gather(club, 8, "progressive-party")
    head, second = draw_round(stage).matches.all()
    enter_score(head, (9, 4), by=DESK)
    with pytest.raises(Refusal, match="Round 1, Table 2 has no result"):
        propose(stage, today)

    enter_score(second, (2, 6), by=DESK)
    confirm_result(head, agreed=False, by=DESK)
    with pytest.raises(Refusal, match="Round 1, Table 1 is disputed"):
        propose(stage, today)


def test_a_progressive_party_of_37_plays_six_rounds(club):
    stage = gather(club, 37, "progressive-party")
    for number in range(6):
        play_out(draw_round(stage).matches, seed=number)

    rounds = published(stage)
    for number, draw in enumerate(rounds[1:], start=1):
        won = stage.competition.entries.filter(
            sides__match__round__number=number, sides__won=True, sides__match__table__number__lte=2
        )
        assert set(sum(draw.tables[0], ())) == set(won.values_list("pk", flat=True))
    assert [(len(draw.tables), len(draw.out)) for draw in rounds] == [(9, 1)] * 6
    assert len({draw.out for draw in rounds}) == 6
    rows = {row.entry: row for row in standings_for(stage).rows}
    [spare] = rounds[0].out
    scored = sum(stage.competition.entries.get(pk=spare).sides.values_list("points", flat=True))
    assert len(rows) == 37
    assert rows[spare].score == pytest.approx(scored * 6 / 5, abs=0.5)
