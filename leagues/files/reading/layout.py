"""Where a tab's table begins, and what each of its columns holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from leagues.files.reading import headings
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.records import BadRow
from leagues.files.reading.tabs import PREAMBLE_ROWS, FileRow, Tab, check_limits, column_letter
from leagues.files.reading.values import is_date
from scoring.engine import Refusal

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_PHONE = re.compile(r"\+?[\d ().-]{7,}")
_SUMS = {"total", "totals", "grand total", "sum", "average", "averages", "count", "subtotal"}


class Shape(StrEnum):
    ROSTER = "roster"
    GAMES = "games"
    GRID = "grid"


@dataclass(frozen=True)
class Layout:
    shape: Shape
    # None for a bare list.
    header: FileRow | None
    meanings: Sequence[str]
    rows: Sequence[FileRow]
    # In a text file, a row wider than its headings has a separator inside a name.
    fixed_width: bool = False

    @cached_property
    def columns(self) -> dict[str, int]:
        return {meaning: x for x, meaning in enumerate(self.meanings) if meaning}

    @property
    def meanings_by_letter(self) -> dict[str, str]:
        return {column_letter(x): meaning for x, meaning in enumerate(self.meanings) if meaning}

    @property
    def options(self) -> Sequence[str]:
        """The meanings that a column can be given."""
        if self.shape is Shape.ROSTER:
            return headings.ROSTER_MEANINGS
        return (*headings.RESULTS_MEANINGS, "name", "week", "total")

    def numbered(self, word: str) -> list[int]:
        """The columns `word 1`, `word 2` and so on, as far as they run without a gap."""
        found: list[int] = []
        while (column := self.columns.get(f"{word} {len(found) + 1}")) is not None:
            found.append(column)
        return found

    def cell(self, row: FileRow, meaning: str) -> str:
        return row.at(self.columns.get(meaning))

    def check_width(self, row: FileRow) -> None:
        if self.fixed_width and any(map(str.strip, row.cells[len(self.meanings) :])):
            raise BadRow(
                "It has more cells than there are headings. Put quotation marks round a name that "
                "has a comma in it."
            )

    def is_heading_or_sum(self, row: FileRow) -> bool:
        """The headings again, or a row of sums: one label and nothing else but numbers."""
        if self.header and row.cells == self.header.cells:
            return True
        labels = [text for text in row.cells if any(map(str.isalpha, text))]
        return len(labels) == 1 and " ".join(headings.words(labels[0])) in _SUMS

    @property
    def fault(self) -> str:
        """What is wrong with the columns, if anything."""
        return next(self._faults(), "")

    def _faults(self) -> Iterator[str]:
        for x, meaning in enumerate(self.meanings):
            if meaning not in {"", "week"} and self.columns[meaning] != x:
                both = f"{column_letter(x)} and {column_letter(self.columns[meaning])}"
                yield f"Columns {both} cannot both be “{meaning}”."
        for meaning in self.columns:
            word, _, number = meaning.rpartition(" ")
            if word in {"side", "score", "player"} and len(self.numbered(word)) < int(number):
                missing = f"{word} {len(self.numbered(word)) + 1}"
                yield f"There is a column for “{meaning}” but none for “{missing}”."
        if self.shape is Shape.GAMES:
            yield from self._faults_of_games()
        elif self.shape is Shape.GRID:
            if "name" not in self.columns:
                yield "No column has the teams' names. Head it “Team”."
        elif not self.columns.keys() & {"name", "first name", "team", "players", "player 1"}:
            yield (
                "No column has names. A roster needs “Name”, or “First name” and “Last name”, "
                "or “Team”, “Player 1”, “Player 2” and so on."
            )

    def _faults_of_games(self) -> Iterator[str]:
        sides, players = len(self.numbered("side")), len(self.numbered("player"))
        scores = len(self.numbered("score")) or 2 * ("scores" in self.columns)
        if self.header and {"bidder", "bid"} <= {text.lower() for text in self.header.texts}:
            yield (
                "This is a list of hands. Import the results instead: "
                "an export of results has every hand in it."
            )
        if not sides and not players:
            yield (
                "No column names the sides. Results need “Side 1”, “Score 1”, “Side 2” and "
                "“Score 2”, or teams down the side and weeks across the top."
            )
        if scores < max(sides, 2):
            yield f"There is no column for “score {scores + 1}”."
        if sides and sides < scores:
            yield f"There is no column for “side {sides + 1}”."
        if not sides and players % scores:
            yield f"{players} columns of players cannot be shared among {scores} scores."


def find_layout(tab: Tab, choices: Choices) -> Layout:
    layout = _roster_layout(tab) if choices.kind is Kind.ROSTER else _results_layout(tab)
    check_limits(rows=len(layout.rows))
    if not choices.meanings:
        return layout
    for x, meaning in choices.meanings.items():
        if meaning and meaning not in layout.options:
            raise Refusal(f"“{meaning}” is not a column of {choices.kind} files.")
        if not 0 <= x < len(layout.meanings):
            raise Refusal(f"The file has no column {column_letter(abs(x))}.")
    meanings = [choices.meanings.get(x, meaning) for x, meaning in enumerate(layout.meanings)]
    layout = replace(layout, meanings=meanings)
    if choices.kind is Kind.ROSTER:
        return layout
    is_grid = "week" in meanings and layout.header is not None
    return replace(layout, shape=Shape.GRID if is_grid else Shape.GAMES)


def _under(tab: Tab, y: int, shape: Shape, meanings: list[str]) -> Layout:
    rows = tab.rows[y + 1 :]
    if not tab.separator:
        meanings += [""] * (max((len(row.cells) for row in rows), default=0) - len(meanings))
    return Layout(shape, tab.rows[y], meanings, rows, fixed_width=bool(tab.separator))


def _best(layouts: list[Layout]) -> Layout:
    """Prefer one with no fault, then the one with most known columns, then the first."""
    return max(layouts, key=lambda layout: (not layout.fault, sum(map(bool, layout.meanings))))


def _results_layout(tab: Tab) -> Layout:
    layouts = []
    for y, row in enumerate(tab.rows[:PREAMBLE_ROWS]):
        texts = row.texts
        games = _under(tab, y, Shape.GAMES, headings.results_meanings(texts))
        if not games.fault:
            return _with_dates(games)
        meanings = headings.grid_meanings(texts)
        weeks = meanings.count("week")
        if weeks > 1 or (weeks and "name" in meanings):
            layouts.append(_with_names(_under(tab, y, Shape.GRID, meanings)))
        if any(games.meanings):
            layouts.append(games)
    # Prefer headings that name two sides, since a row of scores can look like a grid's weeks.
    sided = [one for one in layouts if one.numbered("side")[1:] or one.numbered("score")[1:]]
    if layouts:
        return _best(sided or layouts)
    widest = max(tab.rows[:PREAMBLE_ROWS], key=lambda row: sum(map(bool, row.cells)))
    y, unknown = tab.rows.index(widest), [""] * len(widest.cells)
    if any(text.isdigit() or is_date(text) for text in widest.texts):
        return Layout(Shape.GAMES, None, unknown, tab.rows[y:])
    return _under(tab, y, Shape.GAMES, unknown)


def _with_dates(games: Layout) -> Layout:
    """A column that holds nothing but whole dates is the date, whatever its heading."""
    meanings = list(games.meanings)
    for x in range(len(meanings)):
        texts = [text for row in games.rows[:20] if (text := row.at(x))]
        is_free = not meanings[x] and "date" not in meanings
        if is_free and texts and all(len(text) > 7 and is_date(text) for text in texts):
            meanings[x] = "date"
    return replace(games, meanings=meanings)


def _with_names(grid: Layout) -> Layout:
    """A grid's corner is often blank or holds its title. The names are the first words in a row."""
    meanings = list(grid.meanings)
    for x in range(meanings.index("week")):
        if "name" not in meanings and any(any(map(str.isalpha, r.at(x))) for r in grid.rows[:5]):
            meanings[x] = "name"
    return replace(grid, meanings=meanings)


def _roster_layout(tab: Tab) -> Layout:
    layouts = [
        _under(tab, y, Shape.ROSTER, meanings)
        for y, row in enumerate(tab.rows[:PREAMBLE_ROWS])
        if _heads_a_roster(meanings := headings.roster_meanings(row.texts))
    ]
    if len(layouts) > 1 and len(layouts[0].rows) == len(layouts[1].rows) + 1:
        # A title such as "Members", right above the headings.
        layouts[:2] = layouts[1], layouts[0]
    layout = _best(layouts) if layouts else _bare_list(tab)
    one_column = len(layout.header.cells) == 1 if layout.header else not layout.columns
    if tab.separator == ", " and one_column:
        # "O'Neil, Jr." in a list of one name to a line.
        rows = [FileRow(row.number, [", ".join(row.cells)]) for row in layout.rows]
        return replace(layout, rows=rows, meanings=layout.meanings if layout.header else ["name"])
    return layout


def _heads_a_roster(meanings: list[str]) -> bool:
    """On its own, "Player 1" is somebody in a list."""
    found = list(filter(None, meanings))
    return len(found) > 1 or any(not meaning[-1].isdigit() for meaning in found)


def _bare_list(tab: Tab) -> Layout:
    """Guess from the cells. If two columns could be names, neither is chosen."""
    meanings = []
    for x in range(max(len(row.cells) for row in tab.rows)):
        texts = [text for row in tab.rows if (text := row.at(x))]
        if not texts or all(len(text) < 5 and text.rstrip(".").isdigit() for text in texts):
            meanings.append("")
        elif all(_EMAIL.fullmatch(text) for text in texts):
            meanings.append("email")
        else:
            meanings.append("phone" if all(_PHONE.fullmatch(text) for text in texts) else "name")
    if meanings.count("name") > 1:
        meanings = ["" if meaning == "name" else meaning for meaning in meanings]
    return Layout(Shape.ROSTER, None, meanings, tab.rows)
