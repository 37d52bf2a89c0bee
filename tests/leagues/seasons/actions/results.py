"""Scores, corrections, forfeits and resets."""

from uuid import uuid4

from leagues.matches.services import results
from leagues.matches.services.whole_match import TypedGame, enter_games_won, enter_match
from leagues.nights.services.slips import Slip, enter_slip
from scoring.services import record_line
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import TABLES, action
from tests.leagues.seasons.model import NoScore
from tests.leagues.seasons.season import need

# A substitute's own entry has been drawn to play since.
TWO_SEATS = "two seats|already has a seat"


def some_totals(season, sides):
    model = season.model
    if model.kind == "schedule" and model.by_points and season.sometimes(6):
        return (7,) * sides
    totals = [season.chance.randrange(10 if sides == 2 else 6) for _ in range(sides)]
    totals[season.chance.randrange(sides)] = 11
    return tuple(totals)


def scored(season, pk, games):
    """Tell the model of the match's finished games."""
    model = season.model
    if games:
        model.games[pk] = games
    model.started.add(pk)
    model.just_given.clear()


def type_slips(season, matches):
    """One game of each, or one on each of its tables."""
    need(matches)
    for pk in matches:
        for _ in range(season.model.boards):
            if pk in season.to_play():
                _type_a_slip(season, pk)


def _type_a_slip(season, pk):
    earlier, totals = (
        season.model.games.get(pk, []),
        some_totals(season, len(season.rows[pk].sides)),
    )

    def type_it():
        if earlier or season.model.boards > 1:
            board = len(earlier) % season.model.boards
            return results.enter_score(season.match(pk), totals, board=board, by=DESK)
        return enter_slip(season.match(pk), Slip(totals), by=DESK)

    season.do(type_it, names=[pk], may_refuse=TWO_SEATS)
    scored(season, pk, [*earlier, totals])


@action(weight=2)
def type_a_slip(season):
    type_slips(season, [season.pick(season.due())])


@action()
def open_the_pads(season):
    need(matches := [pk for pk in season.due() if season.rows[pk].day == season.model.today])
    for pk in (pk for pk in matches if season.rows[pk].round == season.rows[matches[0]].round):
        season.do(lambda pk=pk: results.open_games(season.match(pk)), may_refuse=TWO_SEATS)


@action(weight=2)
def score_one_hand(season):
    blank = (pk for pk in season.due() if pk not in season.model.started)
    pk = season.pick(pk for pk in blank if len(season.rows[pk].sides) == 2)

    def score_it():
        game = results.open_games(season.match(pk))[0].game
        hand = {"bidder": 0, "bid": 2, "taken": [3, 1]}
        record_line(game, hand, line_id=uuid4(), after=None, by=DESK)

    season.do(score_it, names=[pk], may_refuse=TWO_SEATS)
    scored(season, pk, [])


@action(weight=2)
def correct_a_score(season):
    """A match of several games can end sooner, or be unfinished again."""
    model = season.model
    pk = season.pick(pk for pk in model.games if _may_change(season, pk))
    row, games = season.rows[pk], list(model.games[pk])
    at = season.chance.randrange(len(games))
    games[at] = some_totals(season, len(row.sides))
    link = [game.pk for game in row.games if game.finished][at]

    def correct():
        match = season.match(pk)
        results.enter_score(match, games[at], link=match.games.get(pk=link), by=DESK)

    season.do(correct, names=[pk])
    scored(season, pk, games)


@action()
def type_a_whole_match(season):
    """In place of its games, or of its forfeit."""
    model = season.model
    decided = (pk for pk in [*model.games, *model.forfeits] if _may_change(season, pk))
    pk = season.pick(pk for pk in decided if season.rows[pk].day <= model.today)
    row, games = season.rows[pk], []
    while not model.decide(pk, row, games)[1]:
        games.append(some_totals(season, len(row.sides)))
    typed = list(map(TypedGame, games))
    season.do(
        lambda: enter_match(season.match(pk), typed, by=DESK), names=[pk], may_refuse=TWO_SEATS
    )
    model.forget_result(pk)
    scored(season, pk, games)


@action("schedule", "swiss", "bracket")
def say_only_who_won(season):
    """Or how many games each side won. It is refused where points rank the table."""
    model = season.model
    need(not model.by_points)
    pk = season.pick(pk for pk in season.due() if pk not in model.started)
    row, games = season.rows[pk], []
    while not (winners := model.decide(pk, row, games)[1]):
        games.append(NoScore(season.pick([0, 1])))
    need(not winners[1:])
    won = [sum(game.winner == side for game in games) for side in (0, 1)]
    needs_scores = model.kind != "bracket" and model.measure != "wins"
    season.do(
        lambda: enter_games_won(season.match(pk), won, by=DESK),
        names=[pk],
        may_refuse="needs its score" if needs_scores else TWO_SEATS,
    )
    assert not needs_scores
    # The order is the product's to choose, so long as the deciding game comes last.
    links = season.match(pk).games.filter(detached=False)
    stored = [NoScore(*winners) for winners in links.values_list("game__winners", flat=True)]
    assert sorted(game.winner for game in stored) == sorted(game.winner for game in games)
    scored(season, pk, stored)


@action(weight=2)
def forfeit(season):
    """On the night, ahead of it, or in place of a score."""
    played = [pk for pk in season.model.games if _may_change(season, pk)]
    pk = season.pick(season.to_play() + played[-1:])
    absent = season.pick([[0], [1], [0, 1]])
    season.do(lambda: results.forfeit(season.match(pk), absent, by=DESK), names=[pk])
    season.model.forget_result(pk)
    season.model.forfeits[pk] = absent


@action(weight=2)
def reset(season):
    """A result, or a walkover by someone who has come back since."""
    model = season.model
    missed = [pk for pk, row in season.matches.items() if row.is_walkover]
    decided = {*model.started, *model.forfeits, *(missed if model.kind != "bracket" else ())}
    here = (pk for pk, row in season.matches.items() if model.field.gone.isdisjoint(row.entries))
    pk = season.pick(pk for pk in here if pk in decided)
    season.do(lambda: results.reset_match(season.match(pk), by=DESK), names=[pk])
    model.forget_result(pk)


@action(*TABLES)
def dispute_and_confirm(season):
    pk = season.pick(pk for pk in season.model.games if season.rows[pk].finished)
    season.do(lambda: results.confirm_result(season.match(pk), agreed=False, by=DESK))
    season.do(lambda: results.confirm_result(season.match(pk), by=DESK))


def _may_change(season, pk):
    return season.rows[pk].stage >= season.model.stage
