"""Nobody sits twice at once, and whoever sits is who the rosters and substitutes say."""

from collections import Counter


def _repeated(keys):
    return [key for key, times in Counter(keys).items() if times > 1]


def check_nobody_sits_twice(season):
    model, rows = season.model, season.matches.values()
    waiting = [row for row in rows if not row.finished]
    if model.kind == "bracket":
        entries = (
            e for row in waiting for s in row.sides if s.state == "present" for e in s.entries
        )
        tables = (row.table for row in waiting if row.table)
    elif model.kind == "open":
        # A game that was reset, and whose players have moved on, waits without a table.
        waiting = [row for row in waiting if row.table]
        entries = ((row.day, entry) for row in waiting for entry in row.entries)
        tables = ((row.day, row.table) for row in waiting)
    else:
        entries = ((row.round, entry) for row in rows for entry in row.entries)
        tables = ((row.round, row.day, row.table) for row in waiting if row.table)
    assert _repeated(entries) == []
    assert _repeated(tables) == []
    people = (
        (row.day, row.round, name)
        for row in waiting
        if row.table
        for name in {name for game in row.games if not game.finished for name in game.seats}
    )
    assert _repeated(people) == []


def check_who_sat_down(season, before):
    """In a game that has just been made, and in any whose match has not begun."""
    _forget_earlier_rosters(season, before)
    known = {game.pk for row in before.rows.values() for game in row.games}
    for pk, row in season.matches.items():
        is_retyped = pk in before.settled and pk in season.step.matches
        for game in row.games:
            if pk not in season.model.started or (game.pk not in known and not is_retyped):
                assert sorted(game.seats) == sorted(season.model.lineup(pk, row, game.board)), row


def _forget_earlier_rosters(season, before):
    """Today's players have a match that has been put off, or reset before its night was over."""
    model = season.model
    for (pk, entry), (day, names) in list(model.earlier_rosters.items()):
        row, was = season.rows.get(pk), before.rows.get(pk)
        if row and entry in row.entries and row.finished:
            model.earlier_rosters[pk, entry] = row.day, names
        elif not (row and entry in row.entries and row.day == day) or (
            pk in before.settled
            and was.finished
            and pk not in model.started
            and not model.is_over(day)
        ):
            del model.earlier_rosters[pk, entry]
