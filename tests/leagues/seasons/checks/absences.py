"""An absence stays on its date, and has a seat only while its player is due that night."""

from leagues.absences.rolls import load_rolls
from leagues.competitions.services.attendance import ticks


def check_absences(season):
    model, league = season.model, season.league
    expected = {
        (day, name): (
            model.substitutes.get((day, name)),
            model.kind != "open" and name in model.seats_due(day, season.rows),
        )
        for day, name in model.absences
        if day >= model.today
    }
    found = {
        (roll.night.date, away.player.name): (
            away.substitute and away.substitute.name,
            bool(away.seat),
        )
        for roll in load_rolls(league, league.nights.exclude(absences=None), only=())
        for away in roll.aways
        if away.absence
    }
    assert found == expected
    for day in {day for day, _ in expected}:
        marked = {entry: here for (night, entry), here in model.marks.items() if night == day}
        assert ticks(league, day) == marked
