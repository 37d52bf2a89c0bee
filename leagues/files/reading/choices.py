"""What a person can tell the importer about a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self

from django.db.models import TextChoices

from leagues.core.names import tidy
from leagues.files.reading.tabs import MOST_COLUMNS, column_letter
from leagues.files.reading.values import YEARS, Order
from scoring.engine import Refusal
from scoring.engine.wording import quoted


class Kind(TextChoices):
    ROSTER = "roster", "A roster: players, pairs or teams"
    RESULTS = "results", "Results: game by game, or teams by weeks"


class Scores(TextChoices):
    POINTS = "points", "Points in one game"
    GAMES = "games", "Games won in a match"


class Zeros(TextChoices):
    MISSED = "missed", "They missed that night"
    SCORED = "scored", "They played, and scored 0"


class Rows(TextChoices):
    GAMES = "games", "One side of a game: each two rows played each other"
    TOTALS = "totals", "A total for the whole night"


class FirstScore(TextChoices):
    WINNER = "winner", "The winner's"
    SIDE = "side", "That of the side that is named first"


# What a sheet can leave open, by the name of the choice. The answers are remembered.
QUESTIONS: dict[str, type[TextChoices]] = {
    "rows": Rows,
    "scores": Scores,
    "first_score": FirstScore,
    "zeros": Zeros,
}


def read_answers(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the `QUESTIONS` that have an answer."""
    return {name: kind(given[name]) for name, kind in QUESTIONS.items() if given.get(name)}


class Missing(TextChoices):
    """What becomes of a result that an earlier version of the sheet had, and this one has not."""

    KEEP = "keep"
    REMOVE = "remove"


@dataclass(frozen=True)
class Choices:
    kind: Kind
    sheet: str = ""
    # The number of the row of headings, or 0 for a file that has none.
    headings: int | None = None
    # Corrections: a column, counted from 0, and its meaning. An empty meaning leaves it out.
    meanings: Mapping[int, str] = field(default_factory=dict)
    rows: Rows | None = None
    scores: Scores | None = None
    first_score: FirstScore | None = None
    zeros: Zeros | None = None
    order: Order | None = None
    # For dates written without one.
    year: int | None = None
    # The night of results that have no date, or of a grid's first week.
    night: date | None = None
    # A new name, and the name that it is another spelling of. Empty if it is someone else.
    same: Mapping[str, str] = field(default_factory=dict)
    # Rows whose score is to be saved although the rules cannot give it.
    accepted: frozenset[int] = frozenset()
    accept_all: bool = False
    left_out: frozenset[int] = frozenset()
    missing: Missing | None = None
    # Whether a row replaces a score that was corrected here, or moves a match to its date.
    prefer_file: bool = False

    def __post_init__(self) -> None:
        for year in (self.year, self.night and self.night.year):
            if year is not None and year not in YEARS:
                raise Refusal(f"Check the year: {year} cannot be right.")

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """From the API's fields, or the command's options of the same names."""
        return cls(
            Kind(options["kind"]),
            sheet=options.get("sheet", ""),
            meanings=_read_meanings(options.get("columns", ())),
            headings=options.get("headings"),
            **read_answers(options),
            order=Order(options["dates"]) if options.get("dates") else None,
            year=options.get("year"),
            night=options.get("date"),
            same=_read_same(options.get("same", ())),
            accepted=frozenset(options.get("accept", ())),
            accept_all=options["accept_all"],
            left_out=frozenset(options.get("leave_out", ())),
            missing=Missing(options["missing"]) if options.get("missing") else None,
            prefer_file=options["prefer_file"],
        )

    def accepts(self, row: int) -> bool:
        return self.accept_all or row in self.accepted


def _read_meanings(settings: Iterable[str]) -> dict[int, str]:
    """Corrections as a command or a program gives them: "C=score 1"."""
    columns = {column_letter(x): x for x in range(MOST_COLUMNS)}
    meanings = {}
    for setting in settings:
        letter, equals, meaning = setting.partition("=")
        if not equals or letter.strip().upper() not in columns:
            raise Refusal(f"{quoted(setting)} is not a column's letter and meaning, as in C=date.")
        meanings[columns[letter.strip().upper()]] = tidy(meaning).lower()
    return meanings


def _read_same(settings: Iterable[str]) -> dict[str, str]:
    """Answers as a command or a program gives them: "Bob S.=Bob Smith"."""
    same = {}
    for setting in settings:
        # A name may itself begin with "=".
        rest, _, other = setting[1:].partition("=")
        if not other.strip():
            raise Refusal(f"{quoted(setting)} is not two names, as in “Bob S.=Bob Smith”.")
        same[tidy(setting[0] + rest)] = tidy(other)
    return same
