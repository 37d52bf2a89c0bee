"""Who holds a table where matches queue for them, by docs/tournaments.md and docs/methods.md."""


def _is_tonight(model, row):
    """Dated tonight, or carried over to it, and not closed."""
    if row.round_status == "closed" and not row.is_postponed:
        return False
    if row.day in model.finished and row.round_status != "open":
        return False
    carried_over = row.round_opened_on == model.today and not row.is_postponed
    return row.day == model.today or (row.day < model.today and carried_over)


def _is_away(model, row):
    return any(
        (
            model.ticks.get((row.day, entry)) is False
            and not any((row.day, name) in model.substitutes for name in model.rosters[entry])
        )
        or model.is_short_handed(row.day, entry)
        for entry in row.entries
    )


def _people(model, pk, row):
    """Entries too, since a roster can change between two matches."""
    names = (name for board in range(model.boards) for name in model.lineup(pk, row, board))
    return {*names, *row.entries}


def _tables_from(model, first):
    return set(range(first, first + model.boards))


def _pins(model, row):
    last = (model.tables or 99) // model.boards * model.boards
    pins = (model.pins.get(entry) for entry in row.entries)
    return {table for table in pins if table and table <= max(last, 1)}


def _usable_tables(model, row, taken):
    """The first table of each place where it could sit down now."""
    pins = _pins(model, row)
    firsts = range(1, max((model.tables or 99) - model.boards, 0) + 2, model.boards)
    free = (first for first in firsts if taken.isdisjoint(_tables_from(model, first)))
    return [first for first in free if not pins or pins & _tables_from(model, first)]


def check_the_queue(season, before, *, writes):
    """`before` is the rows as they were that many `writes` ago."""
    model = season.model
    seated = {pk: row for pk, row in season.matches.items() if row.table and not row.finished}
    taken, busy = set(), set()
    for pk, row in seated.items():
        people = _people(model, pk, row)
        assert set(row.states) == {"present"}, f"{row} cannot be played, and holds a table."
        assert _is_tonight(model, row), f"{row} is called on the wrong date."
        assert pk in model.started or not _is_away(model, row), (
            f"{row} holds a table for a no-show."
        )
        assert taken.isdisjoint(_tables_from(model, row.table)), f"{row} shares its table."
        assert busy.isdisjoint(people), f"Someone in {row} is called to two tables."
        taken |= _tables_from(model, row.table)
        busy |= people

    waiting = [
        row
        for pk in season.to_play()
        if not (row := season.rows[pk]).table
        and _is_tonight(model, row)
        and not _is_away(model, row)
        if busy.isdisjoint(_people(model, pk, row))
    ]
    for row in waiting * (not model.paused):
        assert not _usable_tables(model, row, taken), f"A table stands free while {row} waits."

    if writes <= 1:  # Otherwise the hall may have been different when a match was called.
        for pk in seated.keys() - {pk for pk, row in before.items() if row.table}:
            _check_call(season, pk, waiting)


def _check_call(season, pk, waiting):
    """A match that has just been called."""
    model, called = season.model, season.rows[pk]
    assert not model.paused, f"{called} is called during a pause."
    assert called.table <= (model.tables or called.table), f"{called} is at no table of the hall."
    for row in waiting:
        if not _pins(model, row) and pk not in model.started:
            assert _turn(model, called) < _turn(model, row), f"{row} was passed over."


def _turn(model, row):
    return row.stage, row.round if model.kind == "schedule" else 0, row.number
