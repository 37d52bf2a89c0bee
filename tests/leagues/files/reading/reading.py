"""Short ways to read a sheet and to say what came of it."""

from datetime import date
from pathlib import Path

from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.read import read_file
from leagues.files.reading.remembering import Answers

SHEETS = Path(__file__).parents[1] / "sheets"


def sheet(name):
    return (SHEETS / f"{name}.csv").read_text()


def read(data, kind=Kind.RESULTS, remembered=(), **choices):
    data = data.encode() if isinstance(data, str) else data
    earlier = [Answers(**answers) for answers in remembered]
    return read_file(data, Choices(Kind(kind), **choices), date(2026, 6, 1), earlier)


def asked(reading):
    faults = [f"Row {row}: {why}" for row, why in reading.contents.faults]
    return "\n".join(reading.objections + faults)


def told(text, kind=Kind.RESULTS, **choices):
    """The records of a sheet that raises no question, each in a line."""
    reading = read(text, kind, **choices)
    assert asked(reading) == ""
    return [*map(_result, reading.contents.results), *map(_listing, reading.contents.roster)]


def _result(record):
    when = f"{record.night:%m-%d}" if record.night else record.round and f"week {record.round}"
    sides = (
        f"{side}{'*' * (n == record.winner)}"
        + ("" if side.score is None else f" {side.score}")
        + ("" if side.games_won is None else f" ({side.games_won})")
        for n, side in enumerate(record.sides)
    )
    return f"{when} {record.what}: {', '.join(sides)}".strip()


def _listing(record):
    people = " & ".join(" ".join(filter(None, [p.name, p.email, p.phone])) for p in record.people)
    return ": ".join(filter(None, [record.team, people]))
