import pytest

from leagues.competitions.services.attendance import check_out
from leagues.competitions.services.entries import add_entries, withdraw
from leagues.core.refusals import NeedsReset
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import (
    KnockoutSettings,
    bracket_of,
    extent_of,
    field_of,
)
from leagues.knockouts.services import (
    add_playoffs,
    set_knockout,
    set_seeds,
    start_bracket,
)
from leagues.matches.services.matches import score_line
from leagues.matches.services.results import open_games
from leagues.matches.services.table_queue import pause_tables, set_table_count
from leagues.standings.queries import standings_for
from scoring.engine import PRESETS, Refusal
from tests.cast import DESK, PAIRS, entry, pairs, start
from tests.leagues.knockouts.scenes import (
    match,
    numbers,
    pair,
    planned,
    play,
    sides,
    started,
    tables,
    win,
)
from tests.leagues.nights.scenes import play_out
from tests.leagues.scores import beat


def reseed(stage, *order):
    set_seeds(stage, [pair(stage, number) for number in order], by=DESK)


def test_starting_twice_makes_one_bracket_of_those_who_are_here(club):
    stage = planned(club, 7)
    check_out(pair(stage, 7), tonights_date(club), by=DESK)

    start_bracket(stage, by=DESK)
    start_bracket(stage, by=DESK)

    assert [sides(stage, number) for number in range(1, 6)] == [
        (4, 5),
        (3, 6),
        (1, None),
        (2, None),
        (None, None),
    ]
    assert [(s.source.number, s.takes) for s in match(stage, 5).sides.all()] == [
        (3, "winner"),
        (4, "winner"),
    ]


def test_a_stale_preview_is_not_started(club):
    stage = planned(club, 4)
    previewed = [each.pk for each in field_of(stage)]
    reseed(stage, 2, 1, 3, 4)

    with pytest.raises(Refusal, match="changed since that preview"):
        start_bracket(stage, previewed=previewed, by=DESK)


def test_the_preview_counts_matches_and_sure_games(club):
    stage = planned(club, 8, double=True, games=3, tables=4, final_games=5)

    ahead = extent_of(stage, bracket_of(stage))

    assert (ahead.matches, ahead.sure_games, ahead.tables) == (14, 4, 4)


def test_ready_matches_queue_for_tables_and_a_pause_holds_them(club):
    stage = started(club, 8, tables=2)
    assert tables(stage) == {1: 1, 2: 2}

    win(stage, 2)
    assert tables(stage) == {1: 1, 2: 3}

    pause_tables(stage.competition, paused=True, by=DESK)
    win(stage, 1)
    assert tables(stage) == {2: 3}

    pause_tables(stage.competition, paused=False, by=DESK)
    assert tables(stage) == {1: 4, 2: 3}


def test_a_pinned_pair_always_plays_at_its_table(club):
    stage = planned(club, 8, tables=2)
    stage.competition.entries.filter(number=4).update(pinned_table=1)

    start_bracket(stage, by=DESK)

    assert tables(stage) == {1: 2, 2: 1}


def test_the_final_has_its_own_length_and_target(club):
    stage = started(club, 4, final_games=3, final_target=21)
    play(stage, until=2)

    (link,) = open_games(match(stage, 3))

    assert (link.match.own_games, link.game.rules["target"]) == (3, 21)
    assert match(stage, 1).games.get().game.rules["target"] == 11


def test_swapping_two_who_have_not_played_keeps_every_result(club):
    stage = started(club, 8)
    play(stage, until=2)
    win(stage, 5)

    reseed(stage, 1, 2, 3, 4, 5, 7, 6, 8)

    assert (sides(stage, 3), sides(stage, 4)) == ((2, 6), (3, 7))
    assert numbers(stage, "finished") == [1, 2, 5]


def test_swapping_someone_who_has_played_asks_first(club):
    stage = started(club, 4)
    win(stage, 1)

    with pytest.raises(NeedsReset):
        reseed(stage, 2, 1, 3, 4)

    assert [each.number for each in field_of(stage)] == [1, 2, 3, 4]


def test_a_late_entry_waits_for_a_seed_and_then_fills_a_bye(club):
    stage = started(club, 6, double=True)
    win(stage, 2)
    add_entries(stage.competition, [Roster(("Ann", "Cal"))], by=DESK)
    assert stage.matches.count() == 10

    reseed(stage, 1, 2, 3, 4, 5, 6, 7)

    assert [sides(stage, number) for number in (1, 2, 3)] == [(4, 5), (2, 7), (3, 6)]
    assert score_line(match(stage, 3)) == "11–7"
    play(stage)
    assert (stage.status, stage.matches.count()) == ("finished", 12)


@pytest.mark.parametrize("order", [(1, 2, 3), (1, 2, 3, 4, 5, 6, 7, 8, 9)])
def test_a_bracket_can_shrink_or_grow_past_its_size(club, order):
    stage = planned(club, 9, double=True)
    for number in range(6, 10):
        check_out(pair(stage, number), tonights_date(club), by=DESK)
    start_bracket(stage, by=DESK)

    reseed(stage, *order)
    play(stage)

    assert numbers(stage, "finished") == list(range(1, 2 * len(order) - 1))


@pytest.mark.parametrize(
    ("change", "matches", "places"),
    [({"third_place": True}, 4, [1, 2, 3, 4]), ({"double": True}, 6, [1, 2, 3, 4])],
)
def test_the_format_can_change_during_play(club, change, matches, places):
    stage = started(club, 4, final_games=3)
    play(stage, until=2)

    settings = KnockoutSettings(final_games=3, third_place="third_place" in change)
    set_knockout(stage, settings, double="double" in change, by=DESK)

    assert numbers(stage, "finished") == [1, 2]
    assert list(stage.matches.filter(own_games=3).values_list("number", flat=True)) == [matches]
    play(stage)
    assert [each.place for each in bracket_of(stage).placings] == places


def test_playoffs_are_seeded_from_the_season_and_never_change_its_table(league):
    ann, bea, eve, gus = PAIRS
    for winner, loser in [(gus, ann), (gus, bea), (gus, eve), (bea, ann), (bea, eve), (eve, ann)]:
        beat(league, winner, loser)
    season, playoffs = league.stages.get(), add_playoffs(league, by=DESK)
    set_knockout(playoffs, KnockoutSettings(qualifiers=3), by=DESK)
    table = standings_for(season).rows

    start_bracket(playoffs, by=DESK)
    win(playoffs, 1, side=1)
    withdraw(entry(league, gus), void_results=True, by=DESK)

    season.refresh_from_db()
    assert [each.name for each in field_of(playoffs)] == [gus, bea, eve]
    assert (season.status, standings_for(season).rows) == ("finished", table)
    assert bracket_of(playoffs).champion == eve


def test_a_playoff_between_two_who_tied_is_not_in_the_seasons_head_to_head(league):
    ann, bea, eve, gus = PAIRS
    beat(league, ann, eve)
    beat(league, bea, gus)
    season, playoffs = league.stages.get(), add_playoffs(league, by=DESK)
    start_bracket(playoffs, by=DESK)

    win(playoffs, 1)

    assert sorted(sides(playoffs, 1)) == [1, 2]
    assert [row.rank for row in standings_for(season).rows] == [1, 1, 3, 3]


def test_teams_of_four_take_two_tables_each(club):
    teams = [f"Team {n}: A{n} & B{n} & C{n} & D{n}" for n in range(8)]
    stage = start(club, "knockout", teams, entry_kind="team").stages.get()
    set_table_count(stage.competition, 5, by=DESK)

    start_bracket(stage, by=DESK)

    assert tables(stage) == {1: 1, 3: 2}
    assert [link.table.number for link in open_games(match(stage, 2))] == [3, 4]


def test_changing_partners_cannot_end_in_playoffs(club):
    social = start(club, "social-night", ["Ann", "Bea", "Cal", "Dov"])

    with pytest.raises(Refusal, match="cannot end in playoffs"):
        add_playoffs(social, by=DESK)


@pytest.mark.parametrize(
    "preset",
    [
        key if key == "call-partner" else pytest.param(key, marks=pytest.mark.drill)
        for key in PRESETS
    ],
)
def test_a_knockout_runs_with_every_preset(club, preset):
    stage = start(club, "knockout", pairs(2), preset).stages.get()
    start_bracket(stage, by=DESK)

    play_out(stage.matches)

    assert bracket_of(stage).champion in pairs(2)
