"""What a file says, row by row, before it is compared with what the club has."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from leagues.files.reading.values import whole_number
from leagues.formats.deciding import Decide
from leagues.limits import NAME_LENGTH
from leagues.ranking.settings import RankingSettings
from scoring.engine.rules import MOST_LINES
from scoring.engine.wording import listed, quoted

LONGEST_NOTE = 200
MOST_GAMES = 15
Games = Annotated[int, Field(ge=1, le=MOST_GAMES)]


class BadRow(Exception):
    """A row cannot be used. The message says why, and what to change."""


class SetUp(BaseModel):
    """How one part of a competition is played and ranked."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    entry_kind: Literal["player", "partnership", "team"]
    rules: dict[str, Any]
    rules_name: str = Field(min_length=1, max_length=NAME_LENGTH)
    games: Games = 1
    decided_by: Decide = Decide.BEST_OF
    tables_per_match: int = Field(default=1, ge=1, le=15)
    ranking: RankingSettings = RankingSettings()
    # A knockout's settings. Its entries are the part's first rows, best seed first.
    knockout: dict[str, Any] | None = None
    double: bool = False


class Extras(BaseModel):
    """The last column of exported results: what standings need and no other column shows."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # On the first row of each part.
    set_up: SetUp | None = None
    # Where the match or the game differs from its part.
    games: Games | None = None
    decided_by: Decide | None = None
    rules: dict[str, Any] | None = None
    # The sheet's lines, which name seats by number. A game known by its totals has one.
    lines: tuple[dict[str, Any], ...] = Field(default=(), max_length=MOST_LINES)
    first_dealer: int = Field(default=0, ge=0)
    # On a knockout's entry whose place was taken over by the last entry above it that has none.
    replaced: bool = False


NO_EXTRAS = Extras()


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    email: str = ""
    phone: str = ""


@dataclass(frozen=True, slots=True)
class RosterRecord:
    row: int
    team: str
    people: tuple[Person, ...]
    division: str = ""
    seed: int | None = None
    # The people were in one cell, as in "Bob & Sue Smith".
    joined: bool = False


class What(StrEnum):
    """What a row of results records. Without a "Record" column, its cells tell."""

    GAME = "game"
    # A whole match with no points. It has a `winner`, or `games_won` on every side, or both.
    # With no `winner`, it is a draw.
    RESULT = "result"
    # A match to be played: sides, a night or a round, and no score.
    FIXTURE = "fixture"
    BYE = "bye"
    FORFEIT = "forfeit"
    NIGHT_TOTAL = "night total"
    ADJUSTMENT = "adjustment"
    ENTERED = "entered"
    WITHDRAWN = "withdrawn"
    VOIDED = "withdrawn and void"
    TIE_DECIDED = "tie decided"

    @property
    def is_match(self) -> bool:
        return self in {What.GAME, What.RESULT, What.FIXTURE, What.BYE, What.FORFEIT}


@dataclass(frozen=True, slots=True)
class Side:
    """`name` is a team's, or players joined; `players` is who sat down, where the file says."""

    name: str
    players: tuple[str, ...] = ()
    score: int | None = None
    # "forfeit" or "withdrawn", for a side that did not play.
    absence: str = ""
    games_won: int | None = None
    # From an export, where "Bob & Sue Smith" is a plain Bob and Sue Smith.
    spelt_out: bool = False

    def __str__(self) -> str:
        return self.name or " & ".join(self.players)


@dataclass(frozen=True, slots=True)
class ResultRecord:
    row: int
    what: What
    sides: tuple[Side, ...]
    night: date | None = None
    winner: int | None = None
    # In a grid without dates, the week.
    round: str = ""
    table: int | None = None
    match: str = ""
    part: str = ""
    division: str = ""
    note: str = ""
    extras: Extras = NO_EXTRAS


class Question(NamedTuple):
    """With no `answer`, given or assumed, the file cannot be saved."""

    text: str
    answer: str = ""


@dataclass
class Contents:
    roster: list[RosterRecord] = field(default_factory=list)
    results: list[ResultRecord] = field(default_factory=list)
    # A row's number, and what is wrong with it.
    faults: list[tuple[int, str]] = field(default_factory=list)
    # Rows that hold no record, by the reason.
    passed_over: dict[str, list[int]] = field(default_factory=dict)
    # Rows that are part of the record of an earlier row, and that row.
    joined: dict[int, int] = field(default_factory=dict)
    # Of the rows that have records, those with a cell that was not used, by its column from 0.
    unused_cells: dict[int, list[int]] = field(default_factory=dict)
    # Under the name of the choice that answers each.
    questions: dict[str, Question] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    ambiguous_date: str | None = None
    assumed_year: int | None = None

    def pass_over(self, row: int, reason: str) -> None:
        self.passed_over.setdefault(reason, []).append(row)

    def ask(self, name: str, text: str, answer: str | None) -> None:
        self.questions[name] = Question(text, answer or "")

    @contextmanager
    def noting_faults(self, row: int) -> Iterator[None]:
        try:
            yield
        except BadRow as why:
            self.faults.append((row, str(why)))


def named(noun: str, labels: Sequence[str]) -> str:
    """As in "columns B and C"."""
    return f"{noun}{'s' * (len(labels) > 1)} {listed(labels)}"


def checked_name(text: str, longest: int = NAME_LENGTH) -> str:
    if len(text) > longest:
        raise BadRow(f"{quoted(text)} is longer than {longest} characters.")
    return text


def check_distinct(players: Sequence[str]) -> None:
    if len(set(players)) < len(players):
        raise BadRow("It names one player twice. If these are two people, add an initial.")


def counting_number(text: str, of: str) -> int | None:
    """A seed, table or round: "3", "#3" and "Table 3" are all 3."""
    if not text:
        return None
    number = whole_number(text.lower().removeprefix(of).lstrip(" #"))
    if number is None or not 1 <= number <= 9_999:
        raise BadRow(f"The {of} is {quoted(text)}. It must be a whole number from 1 to 9,999.")
    return number


def round_of(text: str) -> str:
    """The number in "3.0" or "Week 3", or else a title such as "Final"."""
    number = whole_number(text.lower().removeprefix("round").removeprefix("week").lstrip(" #"))
    if number is None:
        return "" if text.lower() in {"-", "n/a", "nan"} else checked_name(text)
    return str(counting_number(str(number), "round"))
