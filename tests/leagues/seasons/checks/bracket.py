"""A bracket, and its consolation, hold exactly those who have a life left."""

from collections import Counter


def _rows(season, stage):
    return {pk: row for pk, row in season.rows.items() if row.stage == stage}


def _unbeaten(season, stage, entries, lives):
    """Someone who takes over a place takes over its losses."""
    model, places, losses = season.model, season.model.field.places, Counter()
    for pk, row in _rows(season, stage).items():
        winners = model.outcome(pk, row)[1]
        if winners or pk in model.forfeits:
            for at, entry in enumerate(row.entries):
                # If both are absent, both are out.
                losses[places[entry]] += (at not in winners) * (1 if winners else lives)
    return {entry for entry in entries if losses[places[entry]] < lives} - model.field.gone


def still_in(season):
    model = season.model
    return _unbeaten(season, model.stage, model.seeded, model.lives)


def _first_losers(season):
    """They lost the first match that they really played, and do not play for third place."""
    model, places, has_lost = season.model, season.model.field.places, {}
    main = sorted(_rows(season, model.stage).items(), key=lambda each: each[1].number)
    for pk, row in main:
        games, winners = model.outcome(pk, row)
        for at, side in enumerate(row.sides):
            for place in map(places.get, side.entries):
                if side.takes == "loser":
                    has_lost[place] = False
                elif games and winners:
                    has_lost.setdefault(place, at not in winners)
    return [entry for entry in model.seeded if has_lost.get(places[entry])]


def _in_the_consolation(season):
    model = season.model
    return model.flight if model.consolation == "missed_cut" else _first_losers(season)


def still_in_the_consolation(season):
    model = season.model
    return _unbeaten(season, model.stage + 1, _in_the_consolation(season), 1) - model.not_staying


def _check_who_is_seated(season, rows, alive, gone):
    """A match that has begun keeps whoever has left it. It holds the place of their replacement."""
    model, places = season.model, season.model.field.places
    waiting = {pk: row for pk, row in rows.items() if not row.finished}
    if model.lives == 1:  # Then only the match for third place takes losers.
        waiting = {pk: row for pk, row in waiting.items() if row.sides[0].takes != "loser"}
    seated = set()
    for pk, row in waiting.items():
        present = {e for side in row.sides if side.state == "present" for e in side.entries}
        if pk in model.started:
            held = set(map(places.get, present))
            present = {entry for entry in places if places[entry] in held} - gone
        seated |= present
    if waiting:
        assert seated == alive
    else:
        assert len(alive) <= 1


def check_who_is_still_in(season):
    model = season.model
    if not model.seeded:
        return
    rows, alive = _rows(season, model.stage), still_in(season)
    _check_who_is_seated(season, rows, alive, model.field.gone)
    if all(row.finished for row in rows.values()):
        places = season.stage.handler.places()
        assert places.keys() == set(model.seeded)
        assert all(places[entry] == 1 for entry in alive)


def check_the_consolation(season):
    model = season.model
    rows = _rows(season, model.stage + 1)
    assert bool(rows) == bool(model.consolation)
    if not rows:
        return
    alive = still_in_the_consolation(season)
    _check_who_is_seated(season, rows, alive, model.field.gone | model.not_staying)
    if all(row.finished for row in rows.values()):
        places = season.league.stages.get(number=model.stage + 1).handler.places()
        assert places.keys() <= set(_in_the_consolation(season))
        assert all(places[entry] == 1 for entry in alive)
