"""Going from pools, Swiss rounds or a season into a bracket."""

import pytest

from leagues.competitions.services.attendance import check_in, to_be_drawn
from leagues.competitions.services.entries import withdraw
from leagues.core.tonight import tonights_date
from leagues.formats.qualifying import Contender, CutTie, make_cut
from leagues.knockouts.queries import KnockoutSettings, bracket_of, field_of
from leagues.knockouts.services import (
    add_playoffs,
    decide_cut,
    set_knockout,
    set_seeds,
    start_bracket,
    start_pools,
)
from leagues.matches.services.matches import games_of
from leagues.matches.services.results import enter_score, forfeit
from leagues.matches.services.rounds import open_round
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from tests.cast import DESK, pairs, start
from tests.leagues.knockouts.scenes import match, play, started
from tests.leagues.nights.scenes import draw_round
from tests.page_forms import button_on

API = "/api/v1/clubs/elks/competitions/winter/"


def lower_numbers_win(matches):
    for each in matches.exclude(status="finished"):
        one, other = each.sides.values_list("entries__number", flat=True)
        enter_score(each, (11, 7) if one < other else (7, 11), by=DESK)


@pytest.fixture
def level_thirds(club):
    """Three pools of four with eight to go through. Pairs 7, 8 and 9 are third, and level."""
    pools, knockout = start(club, "open-tournament", pairs(12)).stages.all()
    today = tonights_date(club)
    start_pools(pools, to_be_drawn(pools, today), 3, day=today, by=DESK)
    lower_numbers_win(pools.matches)
    set_knockout(knockout, KnockoutSettings(qualifiers=8), by=DESK)
    return knockout


def table(*pools):
    """Each pool as (rank, score, difference) rows. Entries are 11, 12… in the first pool."""
    return [
        Contender(10 * pool + at, str(pool), *row)
        for pool, rows in enumerate(pools, start=1)
        for at, row in enumerate(rows, start=1)
    ]


CLEAR = [(1, 2, 5), (2, 1, 0), (3, 0, -5)]
SHARED_SECOND = [(1, 2, 5), (2, 1, 0), (2, 1, 0)]


@pytest.mark.parametrize(
    ("pools", "places", "ties"),
    [
        ([CLEAR, CLEAR], 4, []),
        ([SHARED_SECOND], 3, []),
        ([SHARED_SECOND], 2, [CutTie((12, 13), 1)]),
        ([SHARED_SECOND, SHARED_SECOND], 4, [CutTie((12, 13), 1), CutTie((22, 23), 1)]),
        ([CLEAR, CLEAR], 3, [CutTie((12, 22), 1)]),
        ([SHARED_SECOND, CLEAR], 3, [CutTie((12, 13, 22), 1)]),
        ([CLEAR, [(1, 2, 5), (2, 1, 1)]], 3, []),
        ([[(1, 2, 5), (2, 1, 3)], [(1, 2, 5), (2, 1, None)]], 3, [CutTie((12, 22), 1)]),
    ],
)
def test_only_a_tie_across_the_cut_is_left_open(pools, places, ties):
    assert make_cut(table(*pools), places).ties == ties


def test_the_api_refuses_an_undecided_tie_unless_seeds_are_given(level_thirds, api_as, owner):
    refused = api_as(owner).post(f"{API}bracket/", {}, format="json")

    assert refused.status_code == 409
    assert all(f"North {n} " in refused.json()["error"]["message"] for n in (7, 8, 9))
    seeds = [1, 2, 3, 4, 5, 6, 8, 9]
    answer = api_as(owner).post(f"{API}bracket/", {"seeds": seeds}, format="json")
    assert answer.json()["seeds"] == seeds


@pytest.mark.parametrize("out", [7, 9])
def test_the_director_decides_it_on_the_page(level_thirds, desk, out):
    url, through = level_thirds.competition.url, {7, 8, 9} - {out}
    for page in ("manage", "manage-bracket"):
        assert url("decide-cut") in desk.get(url(page)).text
    shuffled = desk.post(url("order-seeds"), {"order": "random"}, follow=True)
    assert "or give the seeds by hand" in shuffled.text
    assert "Tick exactly 2" in desk.post(url("decide-cut"), {"tie": "7-8-9", "through": [7]}).text

    desk.post(url("decide-cut"), {"tie": "7-8-9", "through": list(through)})
    start_bracket(level_thirds, by=DESK)

    assert {entry.number for entry in field_of(level_thirds)} == {1, 2, 3, 4, 5, 6, *through}


def test_a_page_opened_before_the_decision_asks_before_it_changes_it(level_thirds, desk):
    stale = button_on(desk.get(level_thirds.competition.url("decide-cut")), "decide-cut")
    decide_cut(level_thirds, [7, 8, 9], [8, 9], by=DESK)

    told = desk.post(stale.address, stale.fields | {"through": [7, 8]})

    assert "has been decided since" in told.text
    assert 7 not in [entry.number for entry in field_of(level_thirds)]
    again = button_on(told, "decide-cut")
    desk.post(again.address, again.fields)
    level_thirds.refresh_from_db()
    assert 7 in [entry.number for entry in field_of(level_thirds)]


def test_the_api_lists_and_decides_it(level_thirds, api_as, owner):
    api, decision = api_as(owner), {"level": [7, 8, 9], "through": [8, 9]}
    [tie] = api.get(f"{API}bracket/ties/").json()["ties"]
    assert (sorted(tie["level"]), tie["places"], tie["through"]) == ([7, 8, 9], 2, [])

    api.post(f"{API}bracket/ties/", decision, format="json")

    assert set(api.post(f"{API}bracket/", {}, format="json").json()["seeds"][6:]) == {8, 9}


def test_a_decision_lapses_when_a_correction_changes_the_tie(level_thirds):
    competition = level_thirds.competition
    decide_cut(level_thirds, [7, 8, 9], [7, 8], by=DESK)
    won = competition.stages.first().matches.get(sides__entries__number=9, sides__won=True)
    [link] = games_of(won)

    enter_score(won, [11 if side.won else 0 for side in won.sides.all()], link=link, by=DESK)

    with pytest.raises(Refusal, match="North 7 & South 7 and North 8 & South 8 are level"):
        start_bracket(level_thirds, by=DESK)


def test_a_season_with_a_tie_cannot_start_its_playoffs(league):
    with pytest.raises(Refusal, match="are level for the last 2 places in Playoffs"):
        start_bracket(add_playoffs(league, by=DESK), by=DESK)


@pytest.mark.parametrize("forfeited", [False, True])
def test_starting_gives_no_bye_for_a_swiss_round_that_was_not_played(club, forfeited):
    swiss, knockout = start(club, "open-tournament", pairs(5), format="swiss").stages.all()
    lower_numbers_win(draw_round(swiss).matches)
    second = draw_round(swiss)
    for each in second.matches.filter(status="ready") if forfeited else ():
        forfeit(each, [0], by=DESK)
    set_knockout(knockout, KnockoutSettings(qualifiers=5), by=DESK)
    seeded_from = standings_for(swiss).rows

    start_bracket(knockout, by=DESK)

    assert standings_for(swiss).rows == seeded_from


def test_starting_gives_no_walkover_for_a_league_round_that_was_only_opened(league):
    season, playoffs = league.stages.get(), add_playoffs(league, by=DESK)
    withdraw(league.entries.last(), by=DESK)
    open_round(season.rounds.first(), by=DESK)
    set_seeds(playoffs, list(league.entries.all()[:2]), by=DESK)
    seeded_from = standings_for(season).rows

    start_bracket(playoffs, by=DESK)

    assert standings_for(season).rows == seeded_from


def test_a_late_swiss_entry_is_drawn_and_an_absent_one_is_not(club, api_as, owner):
    competition = start(club, "open-tournament", pairs(5), format="swiss")
    swiss = competition.stages.first()
    check_in(competition, tonights_date(club), [e.pk for e in competition.entries.all()[:4]])
    first = draw_round(swiss)
    late = {"entries": [{"players": ["Yan", "Zed"]}]}
    api_as(owner).post(f"{API}entries/", late, format="json")
    lower_numbers_win(first.matches)

    api_as(owner).post(f"{API}stages/1/rounds/", {}, format="json")

    drawn = swiss.matches.filter(round__number=2).values_list("sides__entries__number", flat=True)
    assert set(drawn) - {None} == {1, 2, 3, 4, 6}


def test_the_semi_finalists_are_third_when_both_finalists_are_absent(club):
    stage = started(club, 8)
    play(stage, until=6)

    forfeit(match(stage, 7), [0, 1], by=DESK)

    assert [each.place for each in bracket_of(stage).placings] == [2, 2, 3, 3, 5, 5, 5, 5]
