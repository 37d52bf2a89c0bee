"""The model's standings, by the rules in docs/standings.md and docs/methods.md."""

from collections import Counter, defaultdict
from datetime import date
from statistics import mean
from typing import NamedTuple

from tests.leagues.seasons.model import NoScore

COLUMNS = ("won", "drawn", "lost", "games", "points_for")


class Credit(NamedTuple):
    """What one match, or a night's total, gave one entry."""

    entry: int
    day: date
    won: int = 0
    drawn: int = 0
    lost: int = 0
    games: int = 0
    points_for: float = 0
    lacks_a_score: bool = False


def credits_of(model, rows):
    rows = {pk: row for pk, row in rows.items() if row.stage == 1}
    voided, counting = model.fields[1].voided, _rounds_that_count(model, rows)
    played, unplayed = [], []
    for pk, row in rows.items():
        games, winners = model.outcome(pk, row)
        is_due = row.round in counting or pk in model.forfeits
        if _is_struck_out(model, row):
            if pk in model.started or row.finished:
                unplayed += _struck_out(model, pk, row, counting)
        elif games:
            played += _played(row, games, winners)
        elif row.finished and is_due:
            unplayed += _unplayed(model, pk, row)
    played = [credit for credit in played if credit.entry not in voided]
    awarded = [
        credit._replace(points_for=_average(credit, played) if points == "average" else points)
        for credit, points in unplayed
        if (credit.day, credit.entry) not in model.night_totals
    ]
    totals = [Credit(e, day, points_for=points) for (day, e), points in model.night_totals.items()]
    return [credit for credit in played + awarded + totals if credit.entry not in voided]


def nights_with_a_winner(model, rows):
    """A date on which only moved matches were played has none."""
    rows = {pk: row for pk, row in rows.items() if row.stage == 1}
    counting = _rounds_that_count(model, rows)
    days = {row.round_day for row in rows.values() if row.round in counting}
    days.update(row.day for pk, row in rows.items() if pk in model.games and not row.is_postponed)
    return days | {day for day, _ in model.night_totals}


def add_up(credits):
    """Each entry's `COLUMNS`."""
    table = defaultdict(Counter)
    for credit in credits:
        table[credit.entry].update({name: float(getattr(credit, name)) for name in COLUMNS})
    return table


def score(model, credits):
    """One entry's first measure, before adjustments."""
    if model.measure == "wins":
        return sum(credit.won + credit.drawn / 2 for credit in credits)
    if model.measure == "total_points":
        return sum(credit.points_for for credit in credits)
    games = [credit for credit in credits if credit.games]
    if games:
        return sum(credit.points_for for credit in games) / sum(credit.games for credit in games)
    totals = [c.points_for for c in credits if (c.day, c.entry) in model.night_totals]
    return mean(totals or [0])


def _rounds_that_count(model, rows):
    closed = {row.round for row in rows.values() if row.round_status == "closed"}
    if model.first_kind != "schedule":
        closed -= {row.round for row in rows.values() if not row.finished}
    played = {rows[pk].round for pk in model.games if pk in rows and not rows[pk].is_postponed}
    return closed | played | model.rounds_past(rows)


def _is_struck_out(model, row):
    """Where partners change, the others at the table keep the game."""
    head_to_head = len(row.entries) == 2 and model.first_kind != "partners"
    return head_to_head and not model.fields[1].voided.isdisjoint(row.entries)


def _struck_out(model, pk, row, counting):
    """It is a bye for the opponent, unless they were absent themselves."""
    for at, side in enumerate(row.sides):
        if side.entries[0] in model.fields[1].voided:
            continue
        if at in model.forfeits.get(pk, ()):
            yield Credit(side.entries[0], row.day, lost=1), 0
        elif side.state == "present" and row.round in counting:
            yield Credit(side.entries[0], row.day, won=model.bye[0]), model.bye[1]


def _played(row, games, winners):
    with_scores = [game for game in games if not isinstance(game, NoScore)]
    for at, side in enumerate(row.sides):
        result = ("drawn" if winners[1:] else "won") if at in winners else "lost"
        points = sum(game[at] for game in games)
        counts = {"games": len(with_scores), "points_for": points, result: bool(winners)}
        for entry in side.entries:
            yield Credit(entry, row.day, lacks_a_score=with_scores != games, **counts)


def _unplayed(model, pk, row):
    absent = model.forfeits.get(pk, ())
    present = [at for at, state in enumerate(row.states) if state == "present" and at not in absent]
    is_win, points = model.bye if row.is_bye else model.walkover
    # A walkover that was brought forward waits for its round.
    day = row.day if absent else max(row.day, row.round_day)
    for at, side in enumerate(row.sides):
        for entry in side.entries:
            if at in absent:
                yield Credit(entry, day, lost=1), 0
            elif present == [at]:
                yield Credit(entry, day, won=is_win), points


def _average(credit, played):
    """Their own that night, or else before it, or else everyone's that night."""
    played = [each for each in played if not each.lacks_a_score]
    own = [each for each in played if each.entry == credit.entry]
    sample = (
        [each for each in own if each.day == credit.day]
        or [each for each in own if each.day < credit.day]
        or [each for each in played if each.day == credit.day]
    )
    return mean([each.points_for for each in sample] or [0])
