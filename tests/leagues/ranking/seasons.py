"""Short ways to write down a season. Round `n` is played on night `n` unless a test says not."""

from datetime import date, timedelta

from leagues.ranking.results import Entrant, GameScore, MatchResult, Results, Round, Side
from leagues.ranking.settings import RankingSettings
from leagues.ranking.standings import standings

A, B, C, D, E = 1, 2, 3, 4, 5
NAMES = {A: "Ann", B: "Bea", C: "Cal", D: "Dov", E: "Eli"}


def night(number):
    return date(2026, 1, 6) + timedelta(weeks=number - 1)


def leaders(values):
    return tuple(index for index, value in enumerate(values) if value == max(values))


def played(number, sides, *scores, sets=()):
    games = tuple(GameScore(score, leaders(score), sets) for score in scores)
    wins = [sum(index in game.winners for game in games) for index in range(len(sides))]
    sides = tuple(Side(side if isinstance(side, tuple) else (side,)) for side in sides)
    return MatchResult(sides, games, leaders(wins) if games else (), number, night(number))


def unplayed(number, *sides, sit_out=False):
    return MatchResult(sides, round=number, night=night(number), sit_out=sit_out)


def season(*matches, entrants=(), **rest):
    special = {entrant.id: entrant for entrant in entrants}
    ids = {entry for m in matches for side in m.sides for entry in side.entries} | set(special)
    return Results(
        entrants=tuple(special.get(entry, Entrant(entry)) for entry in sorted(ids)),
        matches=matches,
        rounds=tuple(Round(n, night(n)) for n in sorted({m.round for m in matches})),
        **rest,
    )


def table(results, **settings):
    """The rows by entry, in the order of the table."""
    return {row.entry: row for row in standings(results, RankingSettings(**settings))}


def ranks(rows):
    return [(entry, row.rank) for entry, row in rows.items()]
