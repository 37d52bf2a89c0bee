"""A result with a winner and no score counts for wins, and never as points."""

import json
from uuid import uuid4

import pytest

from leagues.files.exports.matches import results_sheet
from leagues.matches.queries import listed_match
from leagues.matches.services.matches import games_of
from leagues.matches.services.results import enter_score, forfeit, open_games
from leagues.ranking.settings import Award, RankingSettings
from leagues.ratings.queries import overview_of, rated_games
from leagues.ratings.recap import recap_of
from leagues.standings.queries import load_record, night_table, standings_for
from scoring.engine import Refusal
from scoring.services import record_line
from tests.cast import DESK, PAIRS, meeting, scheduled, start
from tests.leagues.knockouts import scenes

ANN, BEA, EVE, GUS = PAIRS


def beat(league, winner, loser, *points):
    match = meeting(league, winner, loser)
    side = [side.name for side in match.sides.all()].index(winner)
    enter_score(match, points[::-1] if side else points, winner=side, by=DESK)
    return match


def rows(league):
    table = standings_for(league.stages.first())
    return {table.names[row.entry]: row for row in table.rows}


def test_it_is_a_win_and_no_part_of_an_average(league):
    beat(league, ANN, BEA)
    beat(league, ANN, EVE, 12, 4)

    ann, bea = rows(league)[ANN].tally, rows(league)[BEA].tally
    assert (ann.won, ann.points_for, ann.points_against, ann.average) == (2, 12, 4, 12)
    assert (bea.lost, bea.average, bea.best_game, bea.points_awarded) == (1, None, None, 0)


def test_tie_breaks_on_points_are_skipped_until_the_score_is_known(league):
    match = beat(league, ANN, BEA)
    beat(league, EVE, GUS, 11, 9)
    assert (rows(league)[ANN].rank, rows(league)[EVE].rank) == (1, 1)

    [link] = games_of(match)
    totals = [11 if side.won else 2 for side in match.sides.all()]
    enter_score(match, totals, link=link, by=DESK)

    assert (rows(league)[ANN].rank, rows(league)[EVE].rank) == (1, 2)
    assert len(list(rated_games(league.club))) == 2


def test_an_average_for_a_walkover_leaves_it_out(league):
    stage = league.stages.first()
    settings = RankingSettings(forfeit_win=Award(score="average", result="win"))
    stage.ranking = settings.model_dump(mode="json")
    stage.save()
    first, second, last = stage.matches.filter(sides__entries__name=ANN).order_by("night__date")
    enter_score(first, (), winner=0, by=DESK)
    enter_score(second, [11 if s.name == ANN else 5 for s in second.sides.all()], by=DESK)
    forfeit(last, [s.position for s in last.sides.all() if s.name != ANN], by=DESK)

    assert rows(league)[ANN].tally.points_awarded == 11


def test_it_can_win_the_night_but_sets_no_record_and_moves_no_rating(league):
    match, stage = beat(league, ANN, BEA), league.stages.first()

    night = night_table(stage, load_record(stage), match.night.date)
    overview = overview_of(league)

    assert [row.entry for row in night.winners] == [rows(league)[ANN].entry]
    assert night.best_game is None
    assert (overview.games, overview.high_scores) == (1, ())
    assert overview.players[0].record.won == 1
    assert list(rated_games(league.club)) == []
    assert recap_of(match.night).results[0][1] == [f"{ANN} beat {BEA}"]


def test_no_page_shows_it_as_nil_all(league, desk):
    match = beat(league, ANN, BEA)
    game, player = games_of(match)[0].game, league.club.players.get(name="Ann")
    pages = [
        *(league.url(name, 1, match.number) for name in ("match", "manage-match")),
        *(league.url(name) for name in ("schedule", "manage-schedule", "cross-table")),
        league.club.url("club-log"),
        league.club.url("player", player.pk),
        game.get_absolute_url(),
    ]
    for page in pages:
        shown = desk.get(page)
        assert shown.status_code == 200, page
        for nil in ("0–0", "0 to 0", "<b>0</b>", '"total">0<', 'value="0" min'):
            assert nil not in shown.text, page
    assert "No score was recorded" in desk.get(game.get_absolute_url()).text
    assert "gives no points" in desk.get(league.url("competition")).text


def test_the_export_has_a_winner_and_blank_scores(league):
    beat(league, ANN, BEA)

    sheet = results_sheet(league)

    named = (dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows)
    [game] = (row for row in named if row["record"] == "game")
    assert (game["score_1"], game["score_2"], game["winner"]) == (None, None, ANN)


def test_a_bracket_moves_the_winner_on_and_shows_no_score(club, desk):
    stage = scenes.started(club, 4)

    enter_score(scenes.match(stage, 1), (), winner=1, by=DESK)

    assert scenes.sides(stage, 3) == (4, None)
    exported = desk.get("/api/v1/clubs/elks/competitions/cup/bracket.json").json()
    assert '"score"' not in json.dumps(exported)


@pytest.mark.parametrize("template", ["points-league", "weekly-league"])
def test_it_is_refused_where_points_decide(club, template):
    league = scheduled(start(club, template, games=2))
    league.stages.update(decided_by="points")

    with pytest.raises(Refusal, match="needs its score"):
        beat(league, ANN, BEA)


def test_it_needs_a_winner_among_the_sides(league):
    for winner in (None, 2):
        with pytest.raises(Refusal):
            enter_score(meeting(league, ANN, BEA), (), winner=winner, by=DESK)


def test_it_cannot_be_sent_as_a_line_from_a_phone(league):
    [link] = open_games(meeting(league, ANN, BEA))

    with pytest.raises(Refusal, match="totals"):
        record_line(link.game, {"final": [], "winner": 0}, line_id=uuid4(), after=None, by=DESK)


def test_the_match_page_takes_a_winner_alone(league, desk):
    match = meeting(league, ANN, BEA)
    page = league.url("manage-match", 1, match.number)

    assert "or choose who won" in desk.post(page, {"game": "game-0-1"}).text
    desk.post(page, {"game": "game-0-1", "game-0-1-winner": "1"})

    assert [(game.scored, game.winners) for game in listed_match(match).games] == [(False, (1,))]
