"""A table's rows and what each of its columns holds, and whether that is enough to read it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from leagues.core.names import name_key
from leagues.files.reading.choices import Kind
from leagues.files.reading.game_headings import RESULTS_MEANINGS
from leagues.files.reading.headings import GRID_MEANINGS, REPEATING, ROSTER_MEANINGS, words
from leagues.files.reading.records import BadRow, named
from leagues.files.reading.tabs import FileRow, column_letter
from leagues.files.reading.values import OUTCOMES, VERSUS, Content, usual_content
from scoring.engine.wording import quoted

_SUMS = re.compile(
    r"((grand|weekly|week|nightly|night|league|team) )?"
    r"((sub)?totals?|averages?|avg|(high|low)(est)? (score|game))( points| pts| score)?"
    r"|sum|count|high|low|pot|kitty|attendance"
)
# Numbers under these headings are never a score.
_NOT_SCORES = {"time", "start", "starts", "court", "lane", "lanes", "board", "no", "id", "room"}
_WHO_WON = {*OUTCOMES, "h", "a", "home", "away"}
_MAY_BE_A_RESULT = re.compile(r"y|n|yes|no|true|false|.*\b(won|wins|beat|def|\d\d?-\d\d?)\b.*")
_MARKED_AS_WINNER = re.compile(r".+(\*|\((w|won|winner)\))", re.IGNORECASE)
_NAME_AND_NUMBER = re.compile(r"(.*[^\W\d].*) \(?-?\d\d?\)?")
_SAMPLED_CELLS = 40
_SAMPLED_ROWS = 2_000
_COLUMNS_NAMED = 8


class Shape(StrEnum):
    ROSTER = "roster"
    GAMES = "games"
    # A total for each night: weeks across the top, or a row for each.
    GRID = "grid"


class SideColumns(NamedTuple):
    """Where one side is named: as a whole, player by player, and all its players in one cell."""

    name: int | None
    players: Sequence[int] = ()
    seated: int | None = None

    @property
    def every(self) -> list[int]:
        return [x for x in (self.name, *self.players, self.seated) if x is not None]


@dataclass(frozen=True)
class Layout:
    kind: Kind
    # None for a bare list.
    header: FileRow | None
    meanings: Sequence[str]
    rows: Sequence[FileRow]
    # In a text file, a row wider than its headings has a separator inside a name.
    fixed_width: bool = False
    # The rows of any tables further down, and the columns of any to the right.
    below: Sequence[FileRow] = ()
    beside: Sequence[int] = ()
    # The columns that a person has given a meaning, or none.
    answered: frozenset[int] = frozenset()
    # Whether each two rows are a game, so that a “total” is one side's score.
    paired: bool = False
    _contents: dict[int, Content] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def shape(self) -> Shape:
        if self.kind is Kind.ROSTER:
            return Shape.ROSTER
        is_grid = self.each("week", "team total") or {"name", "total"} <= self.columns.keys()
        has_opponents = self.paired or "opponent 1" in self.columns
        return Shape.GRID if is_grid and not has_opponents else Shape.GAMES

    @property
    def could_be_paired(self) -> bool:
        return self.shape is Shape.GRID and not self.each("week", "team total", "last name")

    @cached_property
    def columns(self) -> dict[str, int]:
        return {meaning: x for x, meaning in enumerate(self.meanings) if meaning}

    @property
    def meanings_by_letter(self) -> dict[str, str]:
        return {column_letter(x): meaning for x, meaning in enumerate(self.meanings) if meaning}

    @property
    def options(self) -> Sequence[str]:
        """The meanings that a column can be given."""
        if self.kind is Kind.ROSTER:
            return ROSTER_MEANINGS
        return tuple(dict.fromkeys((*RESULTS_MEANINGS, *GRID_MEANINGS)))

    def numbered(self, word: str) -> list[int]:
        """The columns `word 1`, `word 2` and so on, as far as they run without a gap."""
        found: list[int] = []
        while (column := self.columns.get(f"{word} {len(found) + 1}")) is not None:
            found.append(column)
        return found

    def each(self, *meanings: str) -> list[int]:
        """The columns that have these meanings, in the order of the meanings."""
        return [x for wanted in meanings for x, one in enumerate(self.meanings) if one == wanted]

    def heading(self, column: int) -> str:
        return self.header.at(column) if self.header else ""

    def heading_words(self, *columns: int) -> set[str]:
        return {word for x in columns for word in words(self.heading(x))}

    def text(self, row: FileRow, meaning: str) -> str:
        return row.at(self.columns.get(meaning))

    def label(self, column: int) -> str:
        """As in `C (“Phone”)`."""
        heading = self.heading(column)
        return column_letter(column) + (f" ({quoted(heading)})" if heading else "")

    def sample(self, column: int) -> list[str]:
        """The first filled cells of a column."""
        found = []
        for row in self.rows[:_SAMPLED_ROWS]:
            if (text := row.at(column)) and text != self.heading(column):
                found.append(text)
                if len(found) == _SAMPLED_CELLS:
                    break
        return found

    def content(self, column: int) -> Content:
        if column not in self._contents:
            self._contents[column] = usual_content(self.sample(column))
        return self._contents[column]

    @property
    def winner_comes_first(self) -> bool:
        return bool(self.columns.keys() & {"loser", "loser 1"})

    @property
    def has_own_rows(self) -> bool:
        """Whether a row is one player's or team's, so that a game can be in several rows."""
        return bool(self.columns.keys() & {"name", "team"}) and "side 1" not in self.columns

    @cached_property
    def score_columns(self) -> list[int]:
        if self.paired:
            return self.each("total")
        return self.numbered("score") or self.each("points for", "points against")

    @cached_property
    def sides(self) -> list[SideColumns]:
        """In a list of games. Empty where a column names both sides."""
        get = self.columns.get
        if self.winner_comes_first:
            return [SideColumns(get(word), self.numbered(word)) for word in ("winner", "loser")]
        if self.paired and "partner" not in self.columns:
            return [SideColumns(get("name"))]
        if self.has_own_rows:
            team, own, others = get("team"), self.each("name", "partner"), self.numbered("opponent")
            if not others:
                return [SideColumns(team, own)]
            if len(others) > 1 or (team is None and len(own) > 1):
                return [
                    SideColumns(None, own) if own else SideColumns(team),
                    SideColumns(None, others),
                ]
            first = SideColumns(own[0]) if team is None else SideColumns(team, own)
            return [first, SideColumns(others[0])]
        names, players = self.numbered("side"), self.numbered("player")
        count = len(names) or len(self.score_columns) or (3 if len(players) == 3 else 2)
        size = len(players) // count
        return [
            SideColumns(
                names[n] if names else None,
                players[n * size : (n + 1) * size],
                get(f"players {n + 1}"),
            )
            for n in range(count if names or players else 0)
        ]

    @property
    def heading_of_names(self) -> str:
        """Of the first column that names who played."""
        columns = [*self.each("name"), *(x for side in self.sides for x in side.every)]
        return self.heading(columns[0]) if columns else ""

    def check_width(self, row: FileRow) -> None:
        if self.fixed_width and any(map(str.strip, row.cells[len(self.meanings) :])):
            raise BadRow(
                "It has more cells than there are headings. Put quotation marks round a name that "
                "has a comma in it."
            )

    def repeats_headings(self, row: FileRow) -> bool:
        """A grid's corner may change from one block to the next, as "East" to "West"."""
        if self.header is None:
            return False
        if "week" in self.columns and not self.heading(self.columns["week"]).isdigit():
            return all(row.at(x) == self.heading(x) for x in self.each("week"))
        return row.cells == self.header.cells

    def is_heading_or_sum(self, row: FileRow) -> bool:
        """The headings again, or a row of sums: one label and nothing else but numbers."""
        if self.repeats_headings(row):
            return True
        labels = [text for text in row.cells if any(map(str.isalpha, text))]
        return len(labels) == 1 and bool(_SUMS.fullmatch(" ".join(words(labels[0]))))

    @cached_property
    def fault(self) -> str:
        """What is wrong with the columns, or has to be asked about them."""
        if missing := next(self._faults(), ""):
            unknown = [x for x in self._unanswered if self.heading(x)]
            return self._other_table() or missing + self._name(" Not recognised: {}.", unknown)
        if beside := [x for x in self.beside if x in self._unanswered]:
            return self._name("There seems to be a second table in {}.", beside)
        return self._name(
            "What is in {}? It could change the results.", filter(self._matters, self._unanswered)
        )

    @cached_property
    def _unanswered(self) -> list[int]:
        return [x for x, one in enumerate(self.meanings) if not one and x not in self.answered]

    def _name(self, sentence: str, columns: Iterable[int]) -> str:
        labels = [self.label(x) for x in columns]
        if len(labels) > _COLUMNS_NAMED:
            labels[_COLUMNS_NAMED - 1 :] = [f"{len(labels) - _COLUMNS_NAMED + 1} more"]
        return sentence.format(named("column", labels)) if labels else ""

    def _matters(self, column: int) -> bool:
        """Whether leaving out a column that is not understood might be a misreading."""
        if self.shape is Shape.ROSTER:
            return False
        if weeks := self.each("week"):
            return weeks[0] < column < weeks[-1] and self.content(column) is Content.NUMBER
        if self.shape is Shape.GRID:
            # Text beside weekly totals may name opponents.
            return self.content(column) is Content.TEXT
        if self.score_columns or self.columns.keys() & {"scores", "games", "games 1"}:
            return False
        heading = self.heading(column).lower()
        if heading in {"#", "bye"} or _NOT_SCORES & set(words(heading)):
            return False
        if self.content(column) in {Content.NUMBER, Content.PAIR}:
            return True
        if "winner" in self.columns or self.winner_comes_first:
            return False
        told = [_MAY_BE_A_RESULT.fullmatch(text[:200].lower()) for text in self.sample(column)]
        return self.holds_winners(column) or 2 * sum(map(bool, told)) > len(told)

    def holds_winners(self, column: int) -> bool:
        names = {
            name_key(text) for side in self.sides for x in side.every for text in self.sample(x)
        }
        found = [name_key(text) for text in self.sample(column)]
        return 2 * sum(text in names or text in _WHO_WON for text in found) > len(found)

    def _other_table(self) -> str:
        """Tables that come from results, and cannot be turned back into them."""
        said = {" ".join(words(text)) for text in self.header.texts} if self.header else set()
        if self.kind is Kind.ROSTER:
            return ""
        if {"bidder", "bid"} <= said:
            return (
                "This is a list of hands. Import the results instead: "
                "an export of results has every hand in it."
            )
        if said & {"won", "wins", "w"} and said & {"lost", "losses", "l"} and not self.sides[1:]:
            return (
                "This is a table of standings, which does not say who played whom. "
                "Import the results instead."
            )
        return ""

    def _faults(self) -> Iterator[str]:
        for x, meaning in enumerate(self.meanings):
            if meaning and meaning not in REPEATING and self.columns[meaning] != x:
                both = f"{column_letter(x)} and {column_letter(self.columns[meaning])}"
                yield f"Columns {both} cannot both be “{meaning}”."
        for meaning in self.columns:
            word, _, number = meaning.rpartition(" ")
            in_order = number.isdigit() and word not in {"last name", "email", "phone", "players"}
            if in_order and len(self.numbered(word)) < int(number):
                missing = f"{word} {len(self.numbered(word)) + 1}"
                yield f"There is a column for “{meaning}” but none for “{missing}”."
        if self.shape is Shape.GAMES:
            yield from self._faults_of_games()
        elif self.shape is Shape.GRID:
            yield from self._faults_of_totals()
        elif not self.columns.keys() & {"name", "first name", "team", "players", "player 1"}:
            yield (
                "No column has names. A roster needs “Name”, or “First name” and “Last name”, "
                "or “Team”, “Player 1”, “Player 2” and so on."
            )

    def _faults_of_totals(self) -> Iterator[str]:
        if (teams := self.each("team total")) and self.answered.isdisjoint(teams):
            yield self._name("Do {} each have the totals of the team that heads it?", teams)
        if "name" not in self.columns and not teams:
            yield "No column has the teams' names. Head it “Team”."
        if teams and (self.each("week", "total") or not all(map(self.heading, teams))):
            yield "One team's totals need its name as their heading, and no “total” or “week”."
        if not self.columns.keys() & {"week", "date", "round"}:
            yield "The totals have no date or week, so they cannot be given to a night."
        weeks = self.each("week")
        is_square = len(weeks) == len(self.rows) > 2 and self.heading(weeks[0]).isdigit()
        if is_square and not self.answered:
            diagonal = (row.at(x) for row, x in zip(self.rows, weeks, strict=True))
            if usual_content(diagonal) is Content.EMPTY:
                yield (
                    "The numbers across the top may be opponents, not weeks. "
                    "If they are, write each game in a row of its own."
                )

    def _faults_of_games(self) -> Iterator[str]:
        sides, scores = len(self.sides), len(self.score_columns)
        if other := self._other_table():
            yield other
        if "sides" in self.columns:
            sides = 2
            if self.each("sides")[1:] and (scores or self.each("scores", "games", "winner")):
                yield "With several matches in a row, their scores cannot be told apart."
        elif not sides or not all(side.every for side in self.sides):
            yield (
                "No column names the sides. Results need “Side 1”, “Score 1”, “Side 2” and "
                "“Score 2”, or teams down the side and weeks across the top."
            )
        if "points against" in self.columns and "points for" not in self.columns:
            yield "There is no column for “points for”."
        if self.has_own_rows and sides == 1:
            is_grouped = self.paired or self.each("table", "match", "game")
            if not (scores or self.each("winner")) or not is_grouped:
                yield "Each row needs its points or W or L, and its opponents or its table or game."
        else:
            yield from self._faults_of_scores(sides, scores)

    def _faults_of_scores(self, sides: int, scores: int) -> Iterator[str]:
        if sides < max(scores, 2):
            yield f"There is no column for “side {sides + 1}”."
        if 0 < scores < sides and not (self.has_own_rows and "points for" in self.columns):
            yield f"There is no column for “score {scores + 1}”."
        if 0 < (games := len(self.numbered("games"))) != sides:
            yield f"There are {sides} sides, and games won for {games}."
        if (players := len(self.numbered("player"))) % sides and "side 1" not in self.columns:
            yield f"{players} columns of players cannot be shared among {sides} sides."
        for x in self.each("scores", "games"):
            yield from self._faults_of_both_scores(x)
        told = scores or self.each("scores", "games", "games 1", "winner", "winner 1", "record")
        # A lone cell, such as "Week 2", may date the rows below it.
        has_titles = any(len(row.filled) == 1 for row in self.rows[:200])
        if not (told or self.each("date", "round") or has_titles):
            yield "There is no column for “score 1”, for the winner or for the date."
        if not told and (name := self._name_with_a_result()):
            yield (
                f"{quoted(name)} seems to have a result in it. If so, give the scores or the "
                "winner a column of their own. If it is only a name, confirm the columns."
            )

    def _name_with_a_result(self) -> str:
        """Such as "Aces*", or "Aces 11" where every name ends so and "Team 11" is not meant."""
        columns = [*self.each("sides"), *(x for side in self.sides for x in side.every)]
        cells = (text for x in columns if x not in self.answered for text in self.sample(x))
        names = [name[:200].strip() for text in cells for name in VERSUS.split(text)]
        numbered = [found for name in names if (found := _NAME_AND_NUMBER.fullmatch(name))]
        if 2 * len(numbered) > len(names) and len({found[1] for found in numbered}) > 1:
            return numbered[0][0]
        return next(filter(_MARKED_AS_WINNER.fullmatch, names), "")

    def _faults_of_both_scores(self, x: int) -> Iterator[str]:
        if len(self.sides) > 2:
            yield f"Each of {len(self.sides)} sides needs a column of its own for its score."
        if self.content(x) is Content.NUMBER:
            yield f"Column {self.label(x)} has one number, where both sides' are needed: 11-7."
        if self.winner_comes_first or self.has_own_rows or x in self.answered:
            return
        if self.sides[1:] and (first := self.sides[0].every) > self.sides[1].every:
            yield (
                f"Whose score comes first in column {self.label(x)}? As the columns are set, "
                f"it is that of the side in column {self.label(first[0])}."
            )
