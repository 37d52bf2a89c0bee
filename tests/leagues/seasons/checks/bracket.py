"""A bracket holds exactly those who have a life left."""

from collections import Counter


def still_in(season):
    """Someone who takes over a place takes over its losses."""
    model, places, losses = season.model, season.model.field.places, Counter()
    for pk, row in season.matches.items():
        winners = model.outcome(pk, row)[1]
        if winners or pk in model.forfeits:
            for at, entry in enumerate(row.entries):
                # If both are absent, both are out.
                losses[places[entry]] += (at not in winners) * (1 if winners else model.lives)
    here = (entry for entry in model.seeded if entry not in model.field.gone)
    return {entry for entry in here if losses[places[entry]] < model.lives}


def check_who_is_still_in(season):
    if not season.model.seeded:
        return
    alive, waiting = still_in(season), [row for row in season.matches.values() if not row.finished]
    if season.model.lives == 1:  # Then only the match for third place takes losers.
        waiting = [row for row in waiting if row.sides[0].takes != "loser"]
    seated = {e for row in waiting for s in row.sides if s.state == "present" for e in s.entries}
    if waiting:
        assert seated == alive
    else:
        assert len(alive) <= 1
    if all(row.finished for row in season.matches.values()):
        places = season.stage.handler.places()
        assert places.keys() == set(season.model.seeded)
        assert all(places[entry] == 1 for entry in alive)
