"""A secretary imports the same sheet every week, with more rows and with mistakes mended."""

import re
from datetime import timedelta
from random import Random

import pytest

from leagues.clubs.services.clubs import create_club
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import update_player
from leagues.competitions.services.stages import set_match_length
from leagues.core.spreadsheets import Sheet, to_xlsx
from leagues.files.reading.choices import Missing
from leagues.files.services.undoing import undo_import
from leagues.formats.deciding import Decide
from leagues.matches.queries import list_matches
from leagues.matches.services.matches import settle
from leagues.matches.services.results import enter_score, postpone_match, reset_match
from leagues.models import Import, Match, MatchGame, Round, Seat
from tests.cast import DESK, FIRST_NIGHT, PAIRS, meeting, scheduled, start
from tests.leagues.files.services.scenes import (
    HEADINGS,
    attempt,
    effects,
    exported,
    load,
    new,
    preview,
    table,
)

FIRST = HEADINGS + "2026-01-06,Aces,12,Kings,6\n"
SECOND = "2026-01-13,Aces,11,Jacks,2\n"


@pytest.mark.parametrize("restored", [False, True])
def test_a_mended_score_is_a_correction(club, restored):
    season = load(new(club), FIRST).competition
    if restored:
        Import.objects.update(made={}, changed=[])

    report = attempt(season, FIRST.replace(",6", ",10"))

    assert [(line.effect, line.remark) for line in report.lines] == [
        ("changed", "A correction: it was 12 to 6.")
    ]
    assert table(season, "played", "points_for") == [("Aces", 1, 12), ("Kings", 1, 10)]
    undo_import(report.saved, by=DESK)
    assert table(season, "played", "points_for") == [("Aces", 1, 12), ("Kings", 1, 6)]


def test_a_total_can_be_changed_and_changed_back(club):
    season = load(new(club), "Team,1\nAces,41").competition

    for points in (43, 41):
        load(season, f"Team,1\nAces,{points}")

        assert table(season, "points_for") == [("Aces", points)]


def test_a_match_that_was_reset_is_filled_again(league):
    match = meeting(league, "Ann & Cal", "Bea & Dov")
    text = f"{HEADINGS}{match.night},Ann & Cal,11,Bea & Dov,7"
    load(league, text)
    reset_match(match, by=DESK)

    assert load(league, text).summary == "1 scheduled game filled in"


def test_what_was_corrected_or_moved_here_stays_unless_the_file_is_preferred(club):
    season = load(new(club), FIRST + SECOND).competition
    corrected, moved = season.games.order_by("pk")
    enter_score(corrected.match, (12, 9), link=corrected, by=DESK)
    postpone_match(moved.match, FIRST_NIGHT + timedelta(days=9), by=DESK)

    report = attempt(season, FIRST + SECOND)

    assert (effects(report), report.missing) == (["already", "already"], [])
    assert "changed here to 12 to 9" in report.lines[0].remark
    assert effects(preview(season, FIRST.replace(",6", ",7") + SECOND)) == ["odd", "already"]
    assert effects(attempt(season, FIRST + SECOND, prefer_file=True)) == ["changed", "already"]


def test_a_deleted_row_is_asked_about_and_its_removal_can_be_undone(club):
    season = load(new(club), FIRST + SECOND).competition
    before = exported(season, "standings")

    unanswered = attempt(season, FIRST)
    batch = load(season, FIRST, missing=Missing.REMOVE)

    assert (unanswered.missing, unanswered.saved) == (["2026-01-13 · Aces v Jacks: 11 to 2"], None)
    assert (batch.summary, Match.objects.count()) == ("1 result removed, 1 result already there", 1)
    undo_import(batch, by=DESK)
    assert exported(season, "standings") == before


def test_a_team_goes_with_its_last_result_unless_a_roster_brought_it(club):
    season = load(new(club), "Team\nJacks", "roster").competition
    first = load(season, FIRST + SECOND + "2026-01-20,Aces,11,Una & Vi,2")
    before = exported(season, "standings")

    report = attempt(season, FIRST + "2026-01-20,Aces,11,Tens,2", missing=Missing.REMOVE)

    assert "Left with no results, and so removed too: Una & Vi." in report.notes
    assert sorted(table(season)) == [("Aces",), ("Jacks",), ("Kings",), ("Tens",)]
    undo_import(report.saved, by=DESK)
    assert exported(season, "standings") == before
    undo_import(first, by=DESK)
    assert table(season) == [("Jacks",)]


MISSPELT = FIRST + "2026-01-06,Jacks,11,Tens,2\n2026-01-13,Acse,11,Jacks,3\n"


@pytest.mark.parametrize("first", [MISSPELT, MISSPELT.replace("Aces", "Acse")], ids=["one", "all"])
@pytest.mark.parametrize("meetings", [None, 2])
def test_a_mended_spelling_leaves_no_entry_behind(club, first, meetings):
    mended = MISSPELT.replace("Acse", "Aces")
    season = load(new(club, meetings=meetings), first).competition
    once = load(new(club, "Once", meetings=meetings), mended).competition
    before = state(season)

    report = attempt(season, mended, missing=Missing.REMOVE)

    assert "Left with no results, and so removed too: Acse." in report.notes
    assert state(season) == state(once)
    undo_import(report.saved, by=DESK)
    assert state(season) == before


@pytest.mark.parametrize(
    "between", [MISSPELT.replace("Acse", "Aces"), MISSPELT[: MISSPELT.index("2026-01-13")]]
)
def test_a_row_that_was_mended_or_deleted_can_come_back(club, between):
    season = load(new(club, meetings=2), MISSPELT).competition
    before = state(season)
    load(season, between, missing=Missing.REMOVE)

    load(season, MISSPELT, missing=Missing.REMOVE)

    assert state(season) == before
    assert set(effects(preview(season, MISSPELT))) == {"already"}


@pytest.mark.parametrize("same", [{}, {"Nan": "Ann"}], ids=["unanswered", "answered"])
def test_one_respelt_player_of_a_pair_is_asked_about_once(league, same):
    weeks = [f"2026-01-{day},Ann & Cal,11,{PAIRS[n]},7\n" for n, day in enumerate((13, 20, 27), 1)]
    load(league, HEADINGS + weeks[0])
    second, third = ((HEADINGS + "".join(weeks[:n])).replace("Ann", "Nan") for n in (2, 3))

    asked = preview(league, second)
    load(league, second, same=same)
    report = attempt(league, third)

    assert (asked.objections, asked.doubts) == ([], [("Nan", ["Ann"], "", "a substitute for Ann")])
    assert (effects(report), report.doubts) == (["already", "already", "fills"], [])
    assert (table(league, "won")[0], league.entries.count()) == (("Ann & Cal", 3), 4)
    assert Seat.objects.filter(substitute_for__name="Ann").count() == (0 if same else 2)


def test_a_result_that_is_dated_earlier_leaves_no_empty_round(club):
    league = scheduled(start(club, names=PAIRS[:3]), cycles=2)
    text = HEADINGS + "2026-01-06,Bea & Dov,11,Eve & Fay,7\n2026-01-13,Eve & Fay,11,Ann & Cal,7"
    load(league, text)
    before = state(league)

    batch = load(league, text.replace("01-13", "01-06"), missing=Missing.REMOVE)

    assert not Round.objects.filter(matches=None)
    undo_import(batch, by=DESK)
    assert state(league) == before


def test_two_spellings_that_are_each_said_to_be_the_other_are_one_player(club):
    text = HEADINGS + "2026-01-06,Ann & Cal,11,Bea & Dov,7\n2026-01-13,Anne & Cal,11,Bea & Dov,7"
    doubts = preview(new(club, meetings=2), text).doubts

    load(new(club, meetings=2), text, same={doubt.name: doubt.others[0] for doubt in doubts})

    assert len(doubts) == 2
    assert sorted(map(str, club.players.all())) == ["Anne", "Bea", "Cal", "Dov"]


def state(season):
    """The standings, and who is to meet."""
    matches = list_matches(Match.objects.filter(stage__competition=season))
    names = dict(season.entries.values_list("pk", "name"))
    meetings = [sorted(names[pk] for pk in match.entry_ids) for match in matches]
    return standings(season), sorted(sides for sides in meetings if sides[1:])


def standings(season):
    """Entries are numbered as they came. Those who are level are listed and named in that order."""
    rows = exported(season, "standings")
    return {row["name"]: {**row, "number": None, "tie_break": None} for row in rows}


@pytest.mark.parametrize("use", ["score", "postponement", "withdrawal"])
def test_an_entry_that_was_used_by_hand_stays_in_a_league(club, use):
    season = load(new(club, meetings=2), MISSPELT).competition
    acse = season.entries.get(name="Acse")
    match = Match.objects.filter(sides__entries=acse, status=Match.Status.READY).last()
    if use == "score":
        enter_score(match, (11, 4), by=DESK)
    elif use == "postponement":
        postpone_match(match, match.night.date + timedelta(days=1), by=DESK)
    else:
        acse.places.update(withdrawn_from=9)

    load(season, MISSPELT.replace("Acse", "Aces"), missing=Missing.REMOVE)

    assert ("Acse",) in table(season)


def test_a_team_from_the_workbooks_roster_stays_without_a_result(club):
    header, *rows = (tuple(line.split(",")[:5]) for line in MISSPELT.splitlines())
    book = to_xlsx(Sheet("Teams", ("Team",), [("Tens",)]), Sheet("Results", header, rows))
    season = load(new(club, meetings=2), book).competition

    load(season, FIRST, missing=Missing.REMOVE)

    assert sorted(table(season)) == [("Aces",), ("Kings",), ("Tens",)]


def test_erasing_reaches_the_name_of_a_team_that_was_removed(club):
    load(club, "Una", "roster")
    season = load(new(club), FIRST + "2026-01-20,Aces,11,Una's lot,2").competition
    batch, una = load(season, FIRST, missing=Missing.REMOVE), club.players.get(name="Una")

    erase_player(una, replace=[match.id for match in matches_to_decide(una)], by=DESK)

    batch.refresh_from_db()
    assert "Una" not in str(batch.made)


def test_another_sheets_results_are_not_missed(club):
    season = load(new(club), FIRST).competition
    Import.objects.update(name="last year.csv")

    assert preview(season, HEADINGS + SECOND).missing == []


def test_a_sheet_keeps_its_old_spelling_after_a_rename(club):
    text = HEADINGS + "2026-01-06,Bob & Al,11,Cy & Di,7\n2026-01-13,Bob & Al,11,Cy & Di,3\n"
    season = load(new(club), text).competition
    bob = club.players.get(name="Bob")
    update_player(bob, name="Zeke", email="", phone="", retired=False, by=DESK)

    report = attempt(season, text.replace(",3", ",4") + "2026-01-20,Cy & Di,11,Bob & Al,0")

    assert (effects(report), report.new_players) == (["already", "changed", "added"], [])
    assert table(season, "won") == [("Zeke & Al", 2), ("Cy & Di", 1)]


def test_rows_have_the_fingerprints_that_earlier_releases_stored(club):
    roster = load(club, "name,email\nAnn,ann@example.org", "roster")
    results = load(new(club), FIRST)

    assert roster.fingerprints + results.fingerprints == ["b383c2b54b94a74a", "75ccf3b5d7868013"]


def test_wins_without_points_can_be_repeated_and_corrected(club):
    text = "date,side 1,games 1,side 2,games 2\n2026-01-06,Aces,2,Kings,1\n"
    season = load(new(club), text).competition
    assert effects(attempt(season, text)) == ["already"]

    assert effects(attempt(season, text.replace("2,Kings,1", "0,Kings,2"))) == ["changed"]

    assert table(season, "won", "points_for") == [("Kings", 1, 0), ("Aces", 0, 0)]
    assert MatchGame.objects.filter(counted=True).count() == 2
    assert [settle(match) for match in Match.objects.all()] == [False]


def open_play(club, games):
    season = load(new(club), "\n".join(PAIRS), "roster").competition
    set_match_length(season.stages.get(), games=games, decided_by=Decide.BEST_OF, by=DESK)
    return season


def start_blank(club):
    return load(new(club), "Team\nNobody", "roster").competition


SCENES = {
    "open play": lambda club: open_play(club, 1),
    "no roster": start_blank,
    "best of three": lambda club: open_play(club, 3),
    "league": lambda club: scheduled(start(club), cycles=2),
    "league with byes": lambda club: scheduled(start(club, names=PAIRS[:3]), cycles=2),
}


def edited(rows, chance):
    def score():
        return chance.choice([("forfeit", ""), *(chance.sample([11, n], 2) for n in range(9))])

    def row():
        week = FIRST_NIGHT + timedelta(weeks=chance.randrange(3))
        return [week, chance.sample(PAIRS[:3], 2), score()]

    def mended(name):
        return re.sub(r"\d", "", name) if chance.random() < 0.7 else name

    rows = [[day, list(map(mended, names)), score] for day, names, score in rows] + [row(), row()]
    right = chance.choice(PAIRS[:3])
    wrong = " & ".join(f"{name}2" for name in right.split(" & "))
    for misspelt in chance.sample(rows, chance.randrange(3)):
        misspelt[1] = [wrong if name == right else name for name in misspelt[1]]
    for _ in range(2):
        at, edit = chance.randrange(len(rows)), chance.randrange(5)
        if edit < 3:
            rows[at][edit] = row()[edit]
        elif edit == 3:
            rows.insert(at, row())
        elif len(rows) > 1:
            del rows[at]
    return rows


def sheet(rows):
    lines = (f"{day},{one},{a},{other},{b}\n" for day, (one, other), (a, b) in rows)
    return HEADINGS + "".join(lines)


@pytest.mark.drill
@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize(
    "seeds", [range(1), pytest.param(range(1, 25), marks=pytest.mark.soak)], ids=["few", "many"]
)
def test_after_any_edits_the_standings_are_those_of_the_last_version(db, scene, seeds):
    for seed in seeds:
        chance, rows = Random(seed), []
        weekly, once = (SCENES[scene](create_club(f"{n} {seed}", owner=None)) for n in "AB")
        for _ in range(5):
            rows = edited(rows, chance)
            assert attempt(weekly, sheet(rows), missing=Missing.REMOVE).objections == [], seed

        load(once, sheet(rows))

        assert standings(weekly) == standings(once), seed
        assert not Round.objects.filter(stage__competition=weekly, matches=None), seed
        assert not any(map(settle, Match.objects.filter(stage__competition=weekly))), seed
