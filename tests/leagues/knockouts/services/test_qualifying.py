from collections import Counter

import pytest

from leagues.competitions.services.attendance import check_out, to_be_drawn
from leagues.competitions.services.entries import rejoin, withdraw
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import bracket_of, field_of
from leagues.knockouts.services import draw_partners, start_bracket, start_pools
from leagues.nights.queries import preview_of
from leagues.nights.services.draws import propose
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from tests.cast import DESK, pairs, start
from tests.leagues.knockouts.scenes import pair, play, sides
from tests.leagues.nights.scenes import draw_round, people, play_out, published


def open_tournament(club, count, kind):
    return start(club, "open-tournament", pairs(count), format=kind).stages.all()


def test_a_blind_draw_pairs_everyone_once(club):
    cup = start(club, "knockout", names=())

    entries = draw_partners(cup, people(12), by=DESK)

    drawn = [player.name for entry in entries for player in entry.players]
    assert sorted(drawn) == people(12) != drawn


def test_an_odd_number_cannot_draw_partners(club):
    with pytest.raises(Refusal, match="5 players leave one without a partner"):
        draw_partners(start(club, "knockout", names=()), people(5), by=DESK)


def test_pools_feed_a_knockout_that_keeps_pool_mates_apart(club):
    pools, knockout = open_tournament(club, 15, "round_robin")
    check_out(pair(pools, 15), tonights_date(club), by=DESK)
    start_pools(pools, to_be_drawn(pools, tonights_date(club)), 4, day=tonights_date(club), by=DESK)
    pool_of = dict(pools.places.filter(withdrawn_from=None).values_list("entry__number", "pool"))
    assert Counter(pool_of.values()) == {"Pool A": 4, "Pool B": 4, "Pool C": 3, "Pool D": 3}
    play_out(pools.matches)

    start_bracket(knockout, by=DESK)

    rank = {row.entry: row.rank for row in standings_for(pools).rows}
    assert [rank[entry.pk] for entry in field_of(knockout)] == [1] * 4 + [2] * 4
    top_half = [*sides(knockout, 1), *sides(knockout, 2)]
    assert len({pool_of[number] for number in top_half}) == 4
    with pytest.raises(Refusal, match="Play has begun"):
        start_pools(pools, [], 2, day=tonights_date(club), by=DESK)


def test_a_bye_is_no_win_in_a_pool(club):
    pools, _ = open_tournament(club, 7, "round_robin")
    start_pools(pools, to_be_drawn(pools, tonights_date(club)), 2, day=tonights_date(club), by=DESK)
    play_out(pools.matches)

    assert sum(row.tally.won for row in standings_for(pools).rows) == 6 + 3


def test_a_bye_is_a_win_in_a_swiss_round(club):
    swiss, _ = open_tournament(club, 5, "swiss")
    play_out(draw_round(swiss).matches)

    assert sum(row.tally.won for row in standings_for(swiss).rows) == 2 + 1


def test_swiss_rounds_feed_a_knockout(club):
    swiss, knockout = open_tournament(club, 5, "swiss")
    for _ in range(5):
        play_out(draw_round(swiss).matches)
    assert len({draw.out for draw in published(swiss)}) == 5

    start_bracket(knockout, by=DESK)
    play(knockout)

    top_two = [row.entry for row in standings_for(swiss).rows[:2]]
    assert sorted(each.entrant for each in bracket_of(knockout).placings) == sorted(top_two)


def test_swiss_winners_meet_and_a_forced_rematch_is_flagged(club):
    swiss, _ = open_tournament(club, 4, "swiss")
    first = draw_round(swiss)
    play_out(first.matches)
    winners = set(first.matches.filter(sides__won=True).values_list("sides__entries", flat=True))

    assert set(propose(swiss, tonights_date(club)).draw.seated[:2]) == winners
    for _ in range(2):
        assert preview_of(swiss, propose(swiss, tonights_date(club))).warnings == []
        play_out(draw_round(swiss).matches)
    warnings = preview_of(swiss, propose(swiss, tonights_date(club))).warnings
    assert [warning.endswith("have already met.") for warning in warnings] == [True, True]


def test_leaving_and_rejoining_after_a_swiss_draw_earns_no_bye(club):
    swiss, _ = open_tournament(club, 4, "swiss")
    first = draw_round(swiss)

    withdraw(pair(swiss, 1), by=DESK)
    rejoin(pair(swiss, 1), by=DESK)

    assert [match.status for match in first.matches.all()] == ["ready", "ready"]
    assert {row.tally.won for row in standings_for(swiss).rows} == {0}
