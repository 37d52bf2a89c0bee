"""A match as an import will leave it, and the games that go into it."""

import json
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from typing import NamedTuple, Self
from uuid import UUID

from leagues.files.reading.records import ResultRecord
from leagues.formats.deciding import Decide, GameResult, Verdict, decide
from leagues.matches.queries import ListedGame, ListedMatch
from leagues.matches.services.lineups import Lineup
from leagues.models import Match, MatchSide, Stage
from scoring.bulk import Draft

PRESENT = MatchSide.State.PRESENT.value
MATCH_COLUMNS = ("status", "confirmation", "own_games", "own_decided_by")
SIDE_COLUMNS = ("state", "won", "games_won", "points")

# The entries of one side. An entry that is not saved yet has an id below 0.
SideKey = tuple[int, ...]
Opponents = frozenset[SideKey]
# A game's number on its table, from 1, and that table within the match, from 0.
Place = tuple[int, int]


class JudgedSheet(NamedTuple):
    """A valid or accepted sheet. Games with the same score share one, whoever played them."""

    draft: Draft
    result: GameResult
    # Why the rules cannot give this score, if they cannot.
    oddity: str = ""


@dataclass(eq=False, slots=True)
class PlannedGame:
    sheet: JudgedSheet
    lineup: Lineup
    night: date
    # The same game, in another of the club's competitions.
    copy_of: UUID | None = None

    @property
    def names(self) -> list[list[str]]:
        return [[sitter.name for sitter in side] for side in self.lineup]


class PlannedRound(NamedTuple):
    number: int
    title: str
    night: date


@dataclass(eq=False, slots=True)
class PlannedMatch:
    stage: Stage
    sides: list[SideKey]
    states: list[str]
    night: date
    length: int
    decided_by: Decide
    own_rules: object = None
    stored: ListedMatch | None = None
    # A bracket's matches are known by number. Those of wave 2 wait for the results of wave 1.
    number: int | None = None
    wave: int = 0
    # The row that began its result.
    record: ResultRecord | None = None
    round: PlannedRound | None = None
    kept: dict[Place, ListedGame] = field(default_factory=dict)
    games: dict[Place, PlannedGame] = field(default_factory=dict)
    set_aside: list[ListedGame] = field(default_factory=list)
    # The nights of the results that were taken out of it.
    vacated: tuple[date, ...] = ()
    _verdict: Verdict | None = None

    @classmethod
    def new(cls, stage: Stage, sides: list[SideKey], night: date) -> Self:
        states = [PRESENT if side else MatchSide.State.BYE.value for side in sides]
        return cls(stage, sides, states, night, stage.games, Decide(stage.decided_by))

    @classmethod
    def of(cls, stage: Stage, stored: ListedMatch) -> Self:
        return cls(
            stage,
            side_keys(stored),
            [side.state for side in stored.sides],
            stored.night,
            stored.own_games or stage.games,
            Decide(stored.own_decided_by or stage.decided_by),
            stored.own_rules_json and json.loads(stored.own_rules_json),
            stored,
            stored.number,
            kept={(game.number, game.board): game for game in stored.games if game.finished},
        )

    @property
    def is_new(self) -> bool:
        return self.number is None

    @property
    def results(self) -> list[GameResult]:
        results = {at: GameResult(g.points, g.winners, g.scored) for at, g in self.kept.items()}
        results |= {at: game.sheet.result for at, game in self.games.items()}
        return [results[at] for at in sorted(results)]

    @property
    def has_absence(self) -> bool:
        return self.states.count(PRESENT) < len(self.states)

    @property
    def has_games(self) -> bool:
        return bool(self.kept or self.games)

    @property
    def has_result(self) -> bool:
        return self.has_games or self.has_absence

    @property
    def verdict(self) -> Verdict:
        """What `settle` would work out."""
        sides, stage = len(self.sides), self.stage
        if self.has_absence:
            present = tuple(n for n, state in enumerate(self.states) if state == PRESENT)
            return Verdict((0,) * sides, (0,) * sides, present, 0)
        if self._verdict is None:
            games, by = self.length * stage.tables_per_match, self.decided_by
            must_win = stage.handler.must_win
            self._verdict = decide(self.results, sides=sides, games=games, by=by, must_win=must_win)
        return self._verdict

    @property
    def is_over(self) -> bool:
        return self.has_absence or bool(self.verdict.winners)

    @property
    def columns(self) -> tuple[object, ...]:
        """Its values of `MATCH_COLUMNS`."""
        status = Match.Status.PLAYING if self.has_games else Match.Status.READY
        return (
            (Match.Status.FINISHED if self.is_over else status).value,
            Match.Confirmation.CONFIRMED.value if self.is_over else "",
            None if self.length == self.stage.games else self.length,
            "" if self.decided_by == self.stage.decided_by else self.decided_by.value,
        )

    @property
    def side_columns(self) -> list[tuple[object, ...]]:
        """Each side's values of `SIDE_COLUMNS`."""
        verdict = self.verdict
        return [
            (state, n in verdict.winners, verdict.games_won[n], verdict.points[n])
            for n, state in enumerate(self.states)
        ]

    @property
    def next_place(self) -> Place:
        """The first that is free, which may come before a game that was typed."""
        boards = range(self.stage.tables_per_match)
        places = ((number, board) for number in count(1) for board in boards)
        return next(at for at in places if at not in self.kept and at not in self.games)

    def counts(self, at: Place) -> bool:
        """Whether the game there is part of its result."""
        return at in sorted([*self.kept, *self.games])[: self.verdict.games_counted]

    def add(self, game: PlannedGame) -> None:
        self.games[self.next_place], self._verdict = game, None

    def take_out(self, game: ListedGame) -> None:
        self.set_aside.append(self.kept.pop((game.number, game.board)))
        self._verdict = None

    def set_length(self, length: int, decided_by: Decide) -> None:
        self.length, self.decided_by, self._verdict = length, decided_by, None

    def stretch(self) -> None:
        """Make it exactly as long as the games that it has."""
        way = Decide.GAMES if self.decided_by is Decide.BEST_OF else self.decided_by
        self.set_length(-(-len(self.results) // self.stage.tables_per_match), way)


def side_keys(match: ListedMatch) -> list[SideKey]:
    return [tuple(sorted(side.entry_ids)) for side in match.sides]


def is_on_a_pad(match: ListedMatch) -> bool:
    return any(game.last_line and not game.finished for game in match.games)
