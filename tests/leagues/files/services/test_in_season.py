"""Imports and undos beside the rest of a season: money, absences, substitutes and lost nights."""

import pytest

from leagues.absences.services import add_substitute, mark_away
from leagues.competitions.services.merging import merge_entries, merge_players_and_entries
from leagues.competitions.services.nights import call_off
from leagues.fees.books import add_cash_line
from leagues.fees.services import set_fees
from leagues.files.reading.choices import Missing
from leagues.files.services.undoing import undo_import
from leagues.matches.services.lineups import send_substitute
from leagues.models import Absence, CashLine, Round, Seat, Substitution
from leagues.notices.services import post_notice
from tests.cast import DESK, entry
from tests.leagues.files.services.scenes import HEADINGS, effects, exported, load, new, preview
from tests.leagues.files.services.test_scheduling import week
from tests.leagues.scores import beat

FIRST = f"{HEADINGS}{week(0)},Ann & Cal,11,Bea & Dov,7\n{week(0)},Eve & Fay,11,Gus & Hal,2\n"
SECOND = f"{week(1)},Ann & Cal,11,Eve & Fay,7\n{week(1)},Bea & Dov,11,Gus & Hal,2\n"
TEAMS = f"{HEADINGS}{week(0)},Aces,11,Kings,7\n{week(0)},Queens,11,Jacks,2\n"
ROSTER = "team,player 1,player 2\nAces,Ann,Cal\nKings,Bea,Dov"


@pytest.fixture(autouse=True)
def _second_week(set_day):
    set_day(week(1))


def purse_for(league):
    return set_fees(league, symbol="$", entry_fee=1000, night_fee=0, stakes={}, by=DESK)


def player(league, name):
    return league.club.players.get(name=name)


@pytest.mark.parametrize("what", ["cash", "notice", "absence"])
def test_undoing_the_import_that_began_a_league_keeps_what_was_recorded_since(club, what):
    batch = load(new(club, meetings=1), FIRST)
    league = batch.competition
    if what == "cash":
        add_cash_line(purse_for(league), CashLine.Kind.RAFFLE, 4000, week(0), "", by=DESK)
    elif what == "notice":
        post_notice(league, "Use the side door", week(3), by=DESK)
    else:
        mark_away(league, week(2), player(league, "Ann"), by=DESK)

    staying = undo_import(batch, by=DESK)

    assert "Imported stays" in staying
    load(league, FIRST)
    assert CashLine.objects.count() + league.notices.count() + Absence.objects.count() == 1
    assert len(exported(league, "schedule")) == 6


def test_an_undo_keeps_a_prizes_winner_and_a_listed_substitute(club):
    batch = load(new(club, meetings=1), FIRST)
    winner = entry(batch.competition, "Ann & Cal")
    prize = purse_for(batch.competition).named_prizes.create(kind="pot", winner=winner)
    add_substitute(club, "Hal", by=DESK)

    undo_import(batch, by=DESK)

    prize.refresh_from_db()
    assert prize.winner == winner
    assert sorted(map(str, club.players.all())) == ["Ann", "Cal", "Hal"]


def test_a_misspelt_team_that_was_given_a_prize_is_not_removed(club):
    league = load(new(club), TEAMS.replace("Aces", "Acez")).competition
    purse_for(league).named_prizes.create(kind="pot", winner=entry(league, "Acez"))

    load(league, TEAMS, missing=Missing.REMOVE)

    assert league.purse.named_prizes.get().winner.name == "Acez"


def test_an_old_spelling_that_has_only_matches_to_come_is_pointed_out(club):
    fixtures = f"{HEADINGS}{week(2)},Aces,,Kings,\n{week(3)},Acez,,Jacks,"
    league = load(new(club), fixtures).competition

    assert preview(league, fixtures).notes == []
    assert "no longer in the sheet: Acez." in preview(league, fixtures.replace("z", "s")).notes[0]


@pytest.mark.parametrize(
    ("written", "sat"),
    [("Ann & Cal", "Zed"), ("Yan (for Ann) & Cal", "Yan"), ("Zed & Cal", "Zed")],
)
def test_the_nights_substitute_is_seated_unless_the_row_names_another(club, written, sat):
    league = load(new(club, meetings=1), FIRST).competition
    send_substitute(league.nights.get(date=week(1)), player(league, "Ann"), "Zed", by=DESK)

    load(league, FIRST + SECOND.replace("Ann & Cal", written))

    seats = Seat.objects.exclude(substitute_for=None)
    assert list(seats.values_list("link__date", "player__name", "substitute_for__name")) == [
        (week(1), sat, "Ann")
    ]


def test_two_spellings_that_each_have_a_substitute_can_be_merged(club):
    league = load(new(club, meetings=1), FIRST + "2026-01-13,Anne & Kal,11,Eve & Fay,7").competition
    night, (ann, anne) = league.nights.last(), (player(league, n) for n in ("Ann", "Anne"))
    send_substitute(night, ann, "Yan", by=DESK)
    send_substitute(night, anne, "Zed", by=DESK)
    merge_entries(entry(league, "Anne & Kal"), into=entry(league, "Ann & Cal"), by=DESK)

    merge_players_and_entries(anne, into=ann, by=DESK)

    assert list(map(str, Substitution.objects.all())) == ["Yan for Ann"]


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADINGS}{week(1)},Ann & Cal,11,Eve & Fay,7",
        f"{HEADINGS}{week(1)},Ann & Cal,,Ivy & Jo,",
        f"team,{week(1)}\nAnn & Cal,40",
    ],
    ids=["game", "fixture", "total"],
)
def test_nothing_is_put_on_a_night_that_was_called_off(league, text):
    call_off(league.nights.get(date=week(1)), by=DESK)

    report = preview(league, text)

    assert effects(report) == ["problem"]
    assert "was called off" in report.objections[0]


def test_a_roster_gives_players_to_teams_that_came_in_by_name(club):
    league = load(new(club, meetings=1), TEAMS).competition
    clash = preview(league, f"{ROSTER}\nQueens,Ann,Eve\nJacks,Gus,Hal,Ivy", "roster")
    assert "Ann already plays for Aces" in clash.objections[0]

    batch = load(league, ROSTER, "roster")

    aces = entry(league, "Aces")
    assert (list(map(str, aces.players)), aces.partnership.first.name) == (["Ann", "Cal"], "Ann")
    beat(league, "Aces", "Queens")
    undo_import(batch, by=DESK)
    assert sorted(map(str, club.players.all())) == ["Ann", "Cal"]
    assert [len(entry(league, name).players) for name in ("Aces", "Kings")] == [2, 0]


@pytest.mark.parametrize("score", ["11,Gus & Hal,2", "forfeit,Gus & Hal,"])
def test_a_mended_date_leaves_no_gap_and_its_undo_puts_the_night_back(club, set_day, score):
    set_day(week(2))
    right = FIRST + SECOND.replace("11,Gus & Hal,2", score)
    first = load(new(club, meetings=2), right.replace("01-13", "01-14"))
    league = first.competition

    def schedule():
        rounds = Round.objects.values_list("number", "night__date", "status")
        return list(rounds), [row | {"table": None} for row in exported(league, "schedule")]

    before = schedule()

    batch = load(league, right, missing=Missing.REMOVE)

    assert [number for number, *_ in schedule()[0]] == [1, 2, 3, 4, 5, 6]
    undo_import(batch, by=DESK)
    assert schedule() == before
    undo_import(first, by=DESK)
    assert not club.competitions.exists()


def test_a_mended_date_is_undone_under_a_score_typed_since(club, set_day):
    set_day(week(2))
    league = load(new(club, meetings=1), FIRST + SECOND.replace("01-13", "01-14")).competition
    batch = load(league, FIRST + SECOND, missing=Missing.REMOVE)
    typed = beat(league, "Ann & Cal", "Gus & Hal")

    undo_import(batch, by=DESK)

    games = league.games.filter(counted=True).values_list("date", "match__night__date")
    assert {(str(day)[5:], day == night) for day, night in games} == {
        (day, True) for day in ("01-06", "01-14", str(typed.night)[5:])
    }
