"""What is exported imports again, into another club, to the same standings."""

import json
import re
from datetime import timedelta
from uuid import uuid4

import pytest

from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.entries import add_entries, replace_entry, withdraw
from leagues.competitions.services.stages import (
    adjust_points,
    consolation_of,
    set_night_total,
    set_rules,
)
from leagues.core.rosters import Roster
from leagues.files.exports.downloads import export
from leagues.files.services.undoing import undo_import
from leagues.knockouts.services import add_playoffs, start_bracket
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import forfeit, open_games, postpone_match, reset_match
from leagues.models import Seat
from leagues.nights.services.slips import Slip, enter_slip
from leagues.ratings.queries import rated_games
from leagues.standings.services import decide_tie
from scoring.engine import resolve_rules
from scoring.engine.simulation import simulate_lines
from scoring.services import record_line
from scoring.sheets import rules_of
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, meeting, pairs, scheduled, start
from tests.leagues.files.services.scenes import (
    attempt,
    effects,
    exported,
    load,
    new,
    preview,
    table,
)
from tests.leagues.knockouts.scenes import after_pools, play, started, win, with_consolation
from tests.leagues.nights.scenes import draw_round, gather, play_out
from tests.leagues.scores import beat

AWKWARD = ["=1+1", "<b>Al</b>", "O'Neil, Jr.", "José", "-Bo", "@cy", "+Di", '"Slim" Jim']


@pytest.fixture
def elsewhere(db):
    return create_club("Moose", owner=None)


def file_of(scope, what, file_format="csv"):
    return export(scope, what, file_format, contact=True).content


def standings_of(competition):
    """A tie's explanation lists its entries in the order in which they were made."""
    rows = exported(competition, "standings")
    return [row | {"tie_break": re.sub(r" with [^.]*\.", "", row["tie_break"])} for row in rows]


def play_by_hand(matches):
    for match in matches.exclude(status="finished"):
        while links := open_games(match):
            for link in links:
                game = link.game
                for line in simulate_lines(rules_of(game), game.sides, match.number + link.number):
                    record_line(game, line, line_id=uuid4(), after=game.last, by=DESK)


def eventful_league(club):
    """Matches of three, byes, a substitute, a postponement, a forfeit and the desk's rulings."""
    league = scheduled(start(club, names=[*PAIRS, "Aces: Ivy & Jo"], games=3, length=7))
    stage = league.stages.get()
    send_substitute(league.nights.first(), club.players.get(name="Eve"), "Zed", by=DESK)
    play_by_hand(stage.matches.filter(round__number=1))
    absent, late = stage.matches.filter(round__number=2, status="ready")
    forfeit(absent, [1], by=DESK)
    postpone_match(late, FIRST_NIGHT + timedelta(days=9), by=DESK)
    play_out(stage.matches.filter(round__number=2))
    adjust_points(stage, entry(league, "Aces"), -1, "=late, again", by=DESK)
    set_night_total(stage, entry(league, "Ann & Cal"), FIRST_NIGHT - timedelta(7), 30, by=DESK)
    withdraw(entry(league, "Gus & Hal"), by=DESK)
    play_out(stage.matches.filter(round__number=3))
    replace_entry(entry(league, "Bea & Dov"), Roster(("Bea", "Kit")), by=DESK)
    return league


def tied_divisions(club):
    league = start(club, names=[])
    names = [name.split(" & ") for name in pairs(6)]
    rosters = [Roster(tuple(two), division="AB"[n // 4]) for n, two in enumerate(names)]
    first, second, third, fourth, *_ = add_entries(league, rosters, by=DESK)
    scheduled(league)
    beat(league, first.name, second.name)
    beat(league, third.name, fourth.name)
    decide_tie(league.stages.get(), [third, first], by=DESK)
    return league


def teams_of_four(club):
    teams = [f"{team}: " + " & ".join(f"{team} {n}x" for n in range(5)) for team in "ABC"]
    league = scheduled(start(club, "points-league", [*teams, "D:"], entry_kind="team", length=2))
    play_out(league.stages.get().matches.filter(round__number__lt=3))
    withdraw(entry(league, "C"), void_results=True, by=DESK)
    return league


def drawn_night(template, players, preset="four-point"):
    def scene(club):
        stage = gather(club, players, template, preset, rounds=3)
        for _ in range(2):
            play_out(draw_round(stage).matches)
        return stage.competition

    return scene


def called_partners(club):
    league = scheduled(start(club, "points-league", pairs(2), "call-partner", length=2))
    play_by_hand(league.stages.get().matches)
    return league


def lost_on_sets(club):
    """A slip is won with the lower total, and nobody is near the target."""
    league = scheduled(start(club))
    stage = league.stages.get()
    set_rules(stage, resolve_rules(stage.rule_set, {"lose_on_sets": 1}), by=DESK)
    enter_slip(stage.matches.first(), Slip((6, 2), winner=1), by=DESK)
    assert stage.matches.first().games.get().game.winners == [1]
    play_by_hand(stage.matches.filter(round__number=2))
    return league


def knockout(club):
    stage = started(club, 5, double=True, final_games=3)
    win(stage, 1, side=1)
    forfeit(stage.matches.get(number=2), [0], by=DESK)
    play(stage)
    return stage.competition


SCENES = {
    "double elimination": knockout,
    "eventful league": eventful_league,
    "lost on sets": lost_on_sets,
    "tied divisions": tied_divisions,
    "teams of four": teams_of_four,
    "rotation with a sit-out": drawn_night("social-night", 9),
    "progressive": drawn_night("progressive-party", 8),
    "five calling partners": drawn_night("social-night", 6, "call-partner"),
    "pairs calling partners": called_partners,
}


EVERY_TIME = {"eventful league", "rotation with a sit-out"}


@pytest.mark.parametrize(
    "scene",
    [
        name if name in EVERY_TIME else pytest.param(name, marks=pytest.mark.drill)
        for name in SCENES
    ],
)
def test_results_alone_rebuild_the_standings(club, elsewhere, scene):
    season = SCENES[scene](club)
    standings = standings_of(season)
    assert any(row["played"] for row in standings)

    for file_format in ("csv", "xlsx", "json") if scene == "eventful league" else ("csv",):
        data = file_of(season, "results", file_format)
        copy = load(new(elsewhere, file_format), data).competition

        assert standings_of(copy) == standings
    assert set(effects(preview(season, data))) == {"already"}


@pytest.mark.drill
def test_a_seasons_workbook_brings_its_roster_its_hands_and_its_substitutes(club, elsewhere):
    season = eventful_league(club)
    club.players.filter(name="Ann").update(email="ann@example.org", phone="+1 555 0101")
    book = file_of(season, "season", "xlsx")

    copy = load(new(elsewhere), book, "roster").competition
    load(copy, book, "results")

    def hands(competition):
        return [row | {"match": 0} for row in exported(competition, "hands")]

    assert standings_of(copy) == standings_of(season)
    assert exported(copy, "roster") == exported(season, "roster")
    assert hands(copy) == hands(season) != []
    stand_ins = Seat.objects.filter(player__club=elsewhere, player__name="Zed")
    assert {str(seat.substitute_for) for seat in stand_ins} == {"Eve"}


@pytest.mark.drill
def test_playoffs_come_back_as_a_bracket_and_go_again_on_undoing(league, elsewhere):
    play_out(league.stages.get().matches)
    playoffs = add_playoffs(league, by=DESK)
    start_bracket(playoffs, by=DESK)
    play(playoffs)
    data = file_of(league, "results")

    batch = attempt(new(elsewhere), data, previewed=preview(new(elsewhere), data).digest).saved

    assert standings_of(batch.competition) == standings_of(league)
    assert file_of(batch.competition, "bracket") == file_of(league, "bracket")
    undo_import(batch, by=DESK)
    assert not elsewhere.competitions.exists()


def test_a_bracket_comes_back_after_a_replacement(club, elsewhere):
    stage = started(club, 4)
    win(stage, 1)
    replace_entry(entry(stage.competition, "North 1 & South 1"), Roster(("Kit", "Lu")), by=DESK)
    play(stage)
    data = file_of(stage.competition, "results")

    copy = load(new(elsewhere), data).competition

    assert standings_of(copy) == standings_of(stage.competition)
    assert file_of(copy, "bracket") == file_of(stage.competition, "bracket")
    assert set(effects(preview(stage.competition, data))) == {"already"}


@pytest.mark.drill
@pytest.mark.parametrize("takes", ["first losers", "missed the cut"])
def test_a_consolation_comes_back_beside_its_main_bracket(club, elsewhere, takes):
    if takes == "first losers":
        main, consolation = with_consolation(club, 6)
    else:
        main = after_pools(club, 6, 2, consolation="missed_cut", qualifiers=2)
        start_bracket(main, by=DESK)
        consolation = consolation_of(main.competition)
    for stage in (main, consolation):
        play(stage)

    batch = load(new(elsewhere), file_of(main.competition, "results"))

    assert file_of(batch.competition, "bracket") == file_of(main.competition, "bracket")
    assert consolation_of(batch.competition).status == "finished"
    undo_import(batch, by=DESK)
    assert not elsewhere.competitions.exists()


def test_games_copied_within_a_club_are_rated_once(league):
    beat(league, "Ann & Cal", "Bea & Dov")
    data = file_of(league, "results")

    report = attempt(new(league.club), data)

    assert "count each only once" in " ".join(report.notes)
    assert len(list(rated_games(league.club))) == 1
    assert table(report.saved.competition, "won")[0] == ("Ann & Cal", 1)
    reset_match(meeting(league, "Ann & Cal", "Bea & Dov"), by=DESK)
    assert len(list(rated_games(league.club))) == 1


def test_results_fill_the_same_schedule_in_another_club(club, elsewhere):
    season, twin = (scheduled(start(home, games=3)) for home in (club, elsewhere))
    play_by_hand(season.stages.get().matches.filter(round__number=1))

    report = attempt(twin, file_of(season, "results"))

    assert set(effects(report)) == {"fills"}
    assert standings_of(twin) == standings_of(season)


def test_a_schedule_with_scores_typed_in_is_a_file_of_results(league):
    lines = file_of(league, "schedule").decode().splitlines()
    cells = lines[1].split(",")
    cells[6], cells[8] = "11", "4"

    batch = load(league, "\n".join([lines[0], ",".join(cells), *lines[2:]]))

    assert batch.summary == "1 scheduled game filled in, 5 rows already there"


def test_a_score_that_was_edited_away_from_its_hands_is_not_taken_silently(league, elsewhere):
    play_by_hand(league.stages.get().matches.filter(number=1))
    rows = exported(league, "results")
    data = json.dumps([row | {"score_1": 99} if row["record"] == "game" else row for row in rows])

    assert "not what its hands add up to" in preview(new(elsewhere), data).objections[0]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "json"])
def test_awkward_names_stay_the_same_text(club, elsewhere, file_format):
    rosters = [Roster(tuple(AWKWARD[n : n + 2])) for n in (0, 2, 4)]
    season = start(club, names=[])
    add_entries(season, [*rosters, Roster(tuple(AWKWARD[6:]), "=SUM(A1)")], by=DESK)
    play_by_hand(scheduled(season).stages.get().matches.filter(round__number=1))

    for scope, what in ((club, "roster"), (season, "roster"), (season, "results")):
        load_into = create_club(f"{what} of {scope}", owner=None)
        load(new(load_into), file_of(scope, what, file_format), what)

        assert {player.name for player in load_into.players.all()} == set(AWKWARD)
    assert table(load_into.competitions.get()) == table(season)
    assert ("=1+1 & <b>Al</b>",) in table(season)
    assert {row["dealer"] for row in exported(season, "hands")} <= set(AWKWARD)


def test_a_match_that_took_two_nights_is_still_one_match(club, elsewhere):
    league = scheduled(start(club, games=3))
    match = beat(league, *PAIRS[::3])
    postpone_match(match, FIRST_NIGHT + timedelta(days=2), by=DESK)
    beat(league, *PAIRS[::3])
    copy = start(elsewhere, games=3)

    load(copy, file_of(league, "results").decode("utf-8-sig"))

    assert standings_of(copy) == standings_of(league)
    for each in (league, copy):
        games = [row for row in exported(each, "results") if row["record"] == "game"]
        assert [row["date"] for row in games] == ["2026-01-06", "2026-01-08"]
        assert each.games.last().match.night.date == FIRST_NIGHT + timedelta(days=2)
        assert set(effects(preview(each, file_of(league, "results")))) == {"already"}
