from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.matches.services.matches import settle
from leagues.matches.services.results import enter_score, open_games
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Match, MatchGame, Seat
from scoring.engine import Refusal
from scoring.services import record_line
from tests.cast import DESK, FIRST_NIGHT, meeting, scheduled, start
from tests.leagues.files.services.scenes import (
    HEADINGS,
    attempt,
    effects,
    exported,
    load,
    new,
    preview,
    row_counts,
    table,
)
from tests.leagues.scores import beat

ANN_WINS = "2026-01-06,Ann & Cal,11,Bea & Dov,7\n"
MIXED = HEADINGS + ANN_WINS + "2026-01-06,Bea / Ann,-3,Cal and Dov,12\n"


def test_a_new_competition_ranks_the_files_sides_by_wins(club):
    season = load(new(club), MIXED + ANN_WINS).competition

    assert table(season, "won", "lost", "points_for") == [
        ("Ann & Cal", 2, 0, 22),
        ("Cal & Dov", 1, 0, 12),
        ("Bea & Dov", 0, 2, 14),
        ("Bea & Ann", 0, 1, -3),
    ]


def test_or_it_ranks_the_players(club):
    season = load(new(club, rank_players=True), MIXED).competition

    assert table(season, "won") == [("Cal", 2), ("Dov", 1), ("Ann", 1), ("Bea", 0)]


def test_teams_known_by_name_make_no_players(club):
    text = HEADINGS + "2026-01-06,Aces,11,Salt and Pepper,7\n2026-01-13,ACES,11,Kings,7"

    season = load(new(club), text).competition

    assert table(season, "won") == [("Aces", 2), ("Kings", 0), ("Salt and Pepper", 0)]
    assert not club.players.exists()


def test_cutthroat_ranks_players(club):
    text = "side 1,score 1,side 2,score 2,side 3,score 3\nAnn,4,Bea,11,Cal,-2"

    assert table(load(new(club), text).competition) == [("Bea",), ("Ann",), ("Cal",)]
    assert Seat.objects.count() == 3


def test_a_preview_saves_nothing_and_is_what_is_then_saved(club):
    before = row_counts()

    report = preview(new(club), MIXED)

    assert row_counts() == before
    assert report.new_players == ["Ann", "Cal", "Bea", "Dov"]
    assert attempt(new(club), MIXED, previewed=report.digest).saved


def test_nothing_is_saved_if_things_have_changed_since_the_preview(league):
    text = HEADINGS + ANN_WINS + ANN_WINS.replace("Bea & Dov", "Eve & Fay")
    report = preview(league, text)
    beat(league, "Ann & Cal", "Eve & Fay")
    before = row_counts()

    outcome = attempt(league, text, previewed=report.digest)

    assert (outcome.differs, outcome.saved, row_counts()) == (True, None, before)


def test_one_bad_row_keeps_the_whole_file_out_until_it_is_left_out(club):
    text, before = MIXED + "2026-01-06,Ann & Cal,11,Ann & Dov,2", row_counts()

    assert attempt(new(club), text).objections[0].startswith("Row 4: ")
    assert row_counts() == before
    assert load(new(club), text, left_out={4}).summary == "2 results added, 4 new players"


def test_the_same_file_again_adds_nothing_even_after_a_correction(club):
    season = load(new(club), HEADINGS + ANN_WINS * 2).competition
    link = MatchGame.objects.first()
    enter_score(link.match, (11, 8), link=link, by=DESK)
    before = row_counts()

    assert effects(attempt(season, HEADINGS + ANN_WINS * 2)) == ["already", "already"]
    assert row_counts() == before
    assert effects(preview(season, HEADINGS + ANN_WINS * 3)) == ["already", "already", "added"]


def test_a_result_that_was_scored_here_is_not_doubled(league):
    beat(league, "Ann & Cal", "Bea & Dov")

    for night in ("2026-01-06", "2026-03-03", ""):
        assert effects(preview(league, f"{HEADINGS}{night},Dov/Bea,7,Ann & Cal,11")) == ["already"]


def test_a_different_score_for_a_played_match_is_questioned(league):
    match = beat(league, "Ann & Cal", "Bea & Dov")

    (line,) = preview(league, f"{HEADINGS}{match.night},Ann & Cal,11,Bea & Dov,9").lines

    assert line.effect == "odd"
    assert "already have a different result" in line.remark


def test_the_engine_refuses_an_odd_score_until_it_is_accepted(club):
    text = HEADINGS + "2026-01-06,Ann & Cal,21,Bea & Dov,7"

    assert effects(attempt(new(club), text)) == ["odd"]
    assert effects(preview(new(club, target=21), text)) == ["added"]
    assert table(load(new(club), text, accepted={2}).competition, "won")[0] == ("Ann & Cal", 1)


def test_the_bidder_can_go_out_with_the_lower_score(club):
    season = load(new(club), HEADINGS + "2026-01-06,Ann & Cal,12,Bea & Dov,11,2").competition

    assert table(season, "won") == [("Bea & Dov", 1), ("Ann & Cal", 0)]


def test_results_fill_the_schedule_whichever_side_is_written_first(league):
    matches = list(league.stages.get().matches.filter(round__number=1))
    rows = [
        f"{FIRST_NIGHT},{m.sides.all()[1].name},11,{m.sides.all()[0].name},4\n" for m in matches
    ]

    batch = load(league, HEADINGS + "".join(rows))

    assert batch.summary == "2 scheduled games filled in"
    assert Match.objects.count() == 6
    assert [(s.points, s.won) for s in matches[0].sides.all()] == [(4, False), (11, True)]
    assert first_unplayed_round(league.stages.get()) == 2


def test_a_match_of_three_takes_games_until_it_is_decided(club):
    league = scheduled(start(club, games=3))

    report = attempt(league, HEADINGS + ANN_WINS * 3)

    assert effects(report) == ["fills", "fills", "added"]
    assert meeting(league, "Ann & Cal", "Bea & Dov").finished


def test_a_match_that_is_on_a_pad_is_left_alone(league):
    (link,) = open_games(meeting(league, "Ann & Cal", "Bea & Dov"))
    hand = {"bidder": "Ann", "bid": 2, "taken": [2, 2]}
    record_line(link.game, hand, line_id=link.game.pk, after=None, by=DESK)

    assert "being scored on a pad" in preview(league, HEADINGS + ANN_WINS).objections[0]


def test_someone_from_another_pair_is_a_substitute_only_when_the_row_says_so(league):
    row = HEADINGS + "2026-01-06,Ann & {},11,Bea & Dov,7"

    assert "Ann already plays for Ann & Cal" in preview(league, row.format("Eve")).objections[0]
    load(league, row.format("Eve (for Cal)"))

    assert str(Seat.objects.get(player__name="Eve").substitute_for) == "Cal"
    assert table(league, "won")[0] == ("Ann & Cal", 1)


def test_the_person_says_whether_bob_s_is_bob_smith(club):
    text = HEADINGS + "2026-01-06,Bob S. & Al,11,Cy & Di,7\n2026-01-13,Al & Bob Smith,11,Cy & Di,7"

    assert preview(new(club), text).doubts == [("Bob S.", ["Bob Smith"], "", "someone new")]
    season = load(new(club), text, same={"Bob S.": "Bob Smith"}).competition

    assert table(season, "won") == [("Bob Smith & Al", 2), ("Cy & Di", 0)]
    assert attempt(season, text).saved is None


def test_bulk_written_matches_are_as_settling_would_leave_them(club):
    text = (
        "date,match,side 1,score 1,side 2,score 2\n2026-01-06,1,A,11,B,7\n2026-01-06,1,B,11,A,2\n"
        "2026-01-06,1,A,11,B,0\n2026-01-06,2,C,forfeit,D,\n2026-01-06,3,E,,bye,\n"
    )
    season = load(new(club), text).competition

    assert [settle(match) for match in Match.objects.all()] == [False] * 3
    assert table(season, "won", "points_for")[0] == ("A", 1, 24)


def test_rounds_that_begin_again_each_night_are_kept_apart(club):
    rows = (f"2026-01-{day},{turn},A,11,B,7\n" for day in (13, 20) for turn in (1, 2))

    season = load(
        new(club), "date,round,side 1,score 1,side 2,score 2\n" + "".join(rows)
    ).competition

    rounds = season.stages.get().rounds.values_list("number", "night__date__day")
    assert list(rounds) == [(1, 13), (2, 13), (3, 20), (4, 20)]


def test_a_grid_is_ranked_by_points_and_can_grow_week_by_week(club):
    season = load(
        new(club), "Team,Wk 1,Wk 2\nAces,40,30\nKings,45,35", night=FIRST_NIGHT
    ).competition

    batch = load(season, "Team,Wk 1,Wk 2,Wk 3\nAces,40,31,50\nKings,45,35,20")

    assert batch.summary == "2 results added, 1 result changed, 3 results already there"
    assert table(season, "points_for") == [("Aces", 121), ("Kings", 100)]
    assert season.nights.last().date == FIRST_NIGHT + timedelta(weeks=2)


def test_a_pairs_total_is_saved_for_the_partner_who_lacks_it(club):
    season = load(new(club, rank_players=True), "Team,1\nAnn,40\nBo,").competition

    load(season, "Team,1\nAnn & Bo,40")

    assert sorted(table(season, "points_for")) == [("Ann", 40), ("Bo", 40)]


def test_a_grids_weeks_are_the_nights_of_the_schedule(club):
    league = scheduled(start(club, "points-league"))

    load(league, "Pair,Week 1,Week 2\nCal & Ann,40,30")

    totals = [row for row in exported(league, "results") if row["record"] == "night total"]
    assert [(row["date"], row["side_1"]) for row in totals] == [
        ("2026-01-06", "Ann & Cal"),
        ("2026-01-13", "Ann & Cal"),
    ]


def test_dates_that_read_both_ways_wait_for_a_choice(club):
    text = HEADINGS + "1/2/2026,A,11,B,7"

    assert "day and month" in attempt(new(club), text).objections[0]
    assert load(new(club), text, order="day-first").competition.nights.get().date == date(
        2026, 2, 1
    )


def test_more_sides_than_a_competition_holds_are_refused(club):
    rows = (f"2026-01-06,Team {n},11,Team {n + 600},7\n" for n in range(513))

    with pytest.raises(Refusal, match="holds 1,024"):
        attempt(new(club), HEADINGS + "".join(rows))


def test_the_number_of_queries_does_not_grow_with_the_rows(club):
    season = load(new(club), HEADINGS + ANN_WINS).competition

    def queries(rows, day):
        with CaptureQueriesContext(connection) as captured:
            load(season, HEADINGS + ANN_WINS.replace("-06", day) * rows)
        return len(captured)

    assert queries(1, "-13") == queries(20, "-20")
