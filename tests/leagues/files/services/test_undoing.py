from datetime import timedelta

import pytest

from leagues.competitions.services.stages import set_night_total
from leagues.core.spreadsheets import to_xlsx
from leagues.core.tonight import tonights_date
from leagues.files.exports.downloads import SAMPLES
from leagues.files.services.undoing import undo_import
from leagues.matches.services.matches import settle
from leagues.matches.services.results import enter_score, reset_match
from leagues.matches.services.rounds import close_round, first_unplayed_round
from leagues.models import Match
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, meeting, pairs, scheduled, start
from tests.leagues.files.services.scenes import HEADINGS, exported, load, new, row_counts, table
from tests.leagues.knockouts.scenes import started
from tests.leagues.scores import beat, play_round

KINDS = {"players": "roster", "teams": "roster", "games": "results", "weekly-totals": "results"}


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_sample_imports_and_undoing_it_leaves_nothing_behind(club, sample):
    before = row_counts(history=False)
    batch = load(new(club), to_xlsx(SAMPLES[sample]), KINDS[sample])

    undo_import(batch, by=DESK)

    assert row_counts(history=False) == before
    assert "Undid the import" in str(club.changes.first())
    with pytest.raises(Refusal, match="already been undone"):
        undo_import(batch, by=DESK)


def test_a_filled_schedule_is_as_it_was_and_can_be_filled_again(league):
    text = HEADINGS + "2026-02-03,Ann & Cal,11,Bea & Dov,7\n2026-02-03,Eve & Fay,F,Gus & Hal,\n"
    before = fixtures(league), row_counts(history=False)

    undo_import(load(league, text), by=DESK)

    assert (fixtures(league), row_counts(history=False)) == before
    assert first_unplayed_round(league.stages.get()) == 1
    assert load(league, text).summary == "2 scheduled games filled in"


def results_of_round(league, number, *, week):
    night = FIRST_NIGHT + timedelta(weeks=week)
    matches = league.stages.get().matches.filter(round__number=number, status="ready")
    sides = ([side.entries.get().name for side in match.sides.all()] for match in matches)
    return "".join(f"{night},{one},11,{other},7\n" for one, other in sides)


def imported_out_of_order(league):
    """The fifth round was played in the first week, and the third in the second."""
    text = results_of_round(league, 5, week=0) + results_of_round(league, 3, week=1)
    return load(league, HEADINGS + text)


def meetings(league):
    matches = league.stages.get().matches.all()
    return sorted(sorted(map(str, m.sides.values_list("entries", flat=True))) for m in matches)


def fixtures(league):
    """The schedule without the matches' numbers, which a new draw changes."""
    return [row | {"match": None} for row in exported(league, "schedule")]


@pytest.mark.parametrize("count", [5, 6])
def test_a_schedule_that_was_fitted_to_the_results_starts_afresh(club, count, set_day):
    set_day(FIRST_NIGHT)
    league = scheduled(start(club, names=pairs(count)))
    before = fixtures(league)

    undo_import(imported_out_of_order(league), by=DESK)

    assert fixtures(league) == before
    assert first_unplayed_round(league.stages.get()) == 1


def test_a_fitted_schedule_keeps_its_order_under_later_results(club):
    league = scheduled(start(club, names=pairs(6)))
    stage, owed = league.stages.get(), meetings(league)
    batch = imported_out_of_order(league)
    play_round(stage, 3)
    to_come = list(stage.matches.filter(round__number__gt=3))

    undo_import(batch, by=DESK)

    emptied = stage.matches.filter(round__number__lt=3)
    assert set(emptied.values_list("round__number", "night__date", "round__status", "status")) == {
        (1, FIRST_NIGHT, "scheduled", "ready"),
        (2, FIRST_NIGHT + timedelta(weeks=1), "scheduled", "ready"),
    }
    assert list(stage.matches.filter(round__number__gt=3)) == to_come
    assert meetings(league) == owed


@pytest.mark.parametrize(("closed_first", "next_round"), [(True, 2), (False, 1)])
def test_an_emptied_round_stays_closed_only_if_it_was_before(league, closed_first, next_round):
    stage = league.stages.get()
    one_result = HEADINGS + results_of_round(league, 1, week=0).splitlines()[0]
    if closed_first:
        close_round(stage.rounds.get(number=1), by=DESK)
    batch = load(league, one_result)
    close_round(stage.rounds.get(number=1), by=DESK)

    undo_import(batch, by=DESK)

    assert first_unplayed_round(stage) == next_round


def test_a_game_that_was_reset_does_not_keep_an_emptied_round_closed(league):
    stage = league.stages.get()
    match = stage.matches.first()
    enter_score(match, (11, 3), by=DESK)
    reset_match(match, by=DESK)
    batch = load(league, HEADINGS + results_of_round(league, 1, week=0))
    close_round(stage.rounds.get(number=1), by=DESK)

    undo_import(batch, by=DESK)

    assert first_unplayed_round(stage) == 1


def test_a_bracket_is_filled_round_by_round_and_emptied_again(club):
    cup = started(club, 4).competition
    before = exported(cup, "schedule")
    rows = (f",North {a} & South {a},11,North {b} & South {b},7\n" for a, b in ("41", "23", "42"))

    batch = load(cup, HEADINGS + "".join(rows))

    assert table(cup, "rank")[:2] == [("North 4 & South 4", 1), ("North 2 & South 2", 2)]
    undo_import(batch, by=DESK)
    assert exported(cup, "schedule") == before


def test_a_newcomer_leaves_the_schedule_again(league):
    undo_import(load(league, "Ivy & Jo", "roster"), by=DESK)

    assert (league.entries.count(), league.club.players.count()) == (4, 8)
    assert len(exported(league, "schedule")) == 6


def test_a_score_that_was_typed_over_an_imported_one_stays(club):
    batch = load(new(club), HEADINGS + "2026-01-06,A,11,B,7\n2026-01-06,C,11,D,7")
    link = batch.competition.games.earliest("pk")
    enter_score(link.match, (3, 11), link=link, by=DESK)

    staying = undo_import(batch, by=DESK)

    assert table(batch.competition, "won") == [("B", 1), ("A", 0)]
    assert staying.startswith("Kept, as typed since: 1 score.")


def test_so_does_a_total(club):
    batch = load(new(club), "Team,1\nAces,40\nKings,30")
    total = batch.competition.stages.get().night_totals.get(points=40)
    set_night_total(total.stage, total.entry, total.night.date, 44, by=DESK)

    undo_import(batch, by=DESK)

    assert table(batch.competition, "points_for") == [("Aces", 44)]


def test_a_roster_that_results_rely_on_is_not_said_to_be_undone(club):
    roster = load(new(club), "A & B\nC & D", "roster")
    results = load(roster.competition, HEADINGS + "2026-01-06,A & B,11,C & D,7")

    with pytest.raises(Refusal, match=r"2 pairs and 4 players.*Undo later imports first"):
        undo_import(roster, by=DESK)

    assert [undo_import(batch, by=DESK) for batch in (results, roster)] == ["", ""]
    assert not club.players.exists()


def test_a_first_game_can_be_imported_again_under_a_second_that_was_typed(club):
    league = scheduled(start(club, games=3))
    match = meeting(league, "Ann & Cal", "Bea & Dov")
    text = f"{HEADINGS}{match.night},Ann & Cal,11,Bea & Dov,7"
    batch = load(league, text)
    enter_score(match, (11, 2), by=DESK)
    undo_import(batch, by=DESK)

    load(league, text)

    games = match.games.filter(counted=True)
    assert [(link.number, link.game.totals) for link in games] == [(1, [11, 7]), (2, [11, 2])]
    assert [settle(match) for match in Match.objects.all()] == [False] * 6


def test_whoever_has_played_since_stays(league):
    batch = load(league, "Ivy & Jo\nKit & Lu", "roster")
    beat(league, "Ivy & Jo", "Ann & Cal")

    undo_import(batch, by=DESK)

    assert table(league, "won")[0] == ("Ivy & Jo", 1)


def test_whoever_has_paid_stays(club):
    batch = load(new(club), "Ann\nBo", "roster")
    batch.competition.entries.get(name="Bo").payments.create(date=tonights_date(club), amount=500)

    undo_import(batch, by=DESK)

    assert table(batch.competition) == [("Bo",)]


def test_an_earlier_import_can_be_undone_from_under_a_later_one(club):
    first = load(new(club), HEADINGS + "2026-01-06,A & B,11,C & D,7")
    load(first.competition, HEADINGS + "2026-01-13,A & B,3,E & F,11")

    undo_import(first, by=DESK)

    assert table(first.competition, "played") == [("E & F", 1), ("A & B", 1)]
    assert club.players.count() == 4


def test_changed_values_go_back_unless_someone_has_changed_them_since(club):
    load(club, "Ann\nBo", "roster")
    season = load(new(club), "Team,1,2\nAces,40,30").competition
    contacts = load(club, "name,phone\nAnn,111\nBo,222", "roster")
    totals = load(season, "Team,1,2\nAces,40,35")
    club.players.filter(name="Bo").update(phone="333")

    undo_import(contacts, by=DESK)
    undo_import(totals, by=DESK)

    assert [player.phone for player in club.players.all()] == ["", "333"]
    assert table(season, "points_for") == [("Aces", 70)]
