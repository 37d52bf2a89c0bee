"""What the preview shows so that a person can say what each column holds."""

from typing import NamedTuple

from django.utils.text import Truncator

from leagues.files.reading.choices import Kind
from leagues.files.reading.layout import Layout
from leagues.files.reading.read import Reading
from leagues.files.reading.tabs import FileRow, column_letter

_TOP_ROWS = 8
# The meanings of results under their titles. A word stands for its numbered forms too.
_GROUPS = {
    "When and where": ("date", "round", "table", "match", "game", "division", "part"),
    "Who played": ("side", "sides", "player", "players", "winner", "loser"),
    "The score": ("score", "scores", "games"),
    "A row for each player or team": (
        *("name", "last name", "partner", "team", "opponent", "points for", "points against"),
    ),
    "Totals for each night": ("week", "team total", "total", "nights played", "average"),
    "Other": ("note", "record", "pitchleague data"),
}
_LABELS = {
    "round": "Round or week number",
    "match": "Match number",
    "game": "Game number",
    "part": "Part of the season",
    "sides": "Both sides: Aces v Kings",
    "scores": "Both scores: 11-7",
    "games": "Games won by both: 2-1",
    "week": "One week's points",
    "team total": "One team's points, under its name",
}
_NUMBERED_LABELS = {"games": "Games won by side {}", "players": "All players of side {}"}


class Column(NamedTuple):
    number: int
    letter: str
    label: str
    examples: list[str]
    meaning: str


class ColumnChoices(NamedTuple):
    columns: list[Column]
    # A row's number, whether it has the headings, and its text in each of the columns.
    first_rows: list[tuple[int, bool, list[str]]]
    # Each group's title, and its meanings with their labels.
    meanings: list[tuple[str, list[tuple[str, str]]]]
    # The rows that could have the headings.
    heading_rows: list[FileRow]


def column_choices(reading: Reading) -> ColumnChoices:
    layout, columns = reading.layout, []
    for x, meaning in enumerate(layout.meanings):
        heading, examples = layout.heading(x), layout.sample(x)[:3]
        if heading or examples or meaning:
            letter = column_letter(x)
            label = f"Column {letter}" + (f": {Truncator(heading).chars(30)}" if heading else "")
            columns.append(Column(x, letter, label, examples, meaning))
    first_rows = [
        (row.number, row == layout.header, [row.at(column.number) for column in columns])
        for row in reading.first_rows
    ]
    rows = (*reading.tab.rows[:_TOP_ROWS], *reading.first_rows[:1], *layout.below[:2])
    heading_rows = sorted({row.number: row for row in rows}.values())
    return ColumnChoices(columns, first_rows, _grouped(layout), heading_rows)


def offered_meanings(layout: Layout) -> list[str]:
    """The options, without "player 27" for a file of five columns."""
    width = len(layout.meanings)

    def is_offered(meaning: str) -> bool:
        word, _, number = meaning.rpartition(" ")
        most = max(width, 4) if word in {"player", "email", "phone"} else max(width // 2, 2)
        return not number.isdigit() or int(number) <= most or meaning in layout.columns

    return sorted(filter(is_offered, layout.options), key=lambda m: (_word(m), len(m), m))


def _grouped(layout: Layout) -> list[tuple[str, list[tuple[str, str]]]]:
    offered = offered_meanings(layout)
    if layout.kind is Kind.ROSTER:
        return [("A roster", [(meaning, meaning.capitalize()) for meaning in offered])]
    return [
        (title, [(one, _label(one)) for word in words for one in offered if _word(one) == word])
        for title, words in _GROUPS.items()
    ]


def _word(meaning: str) -> str:
    return meaning.rstrip("0123456789 ")


def _label(meaning: str) -> str:
    word, _, number = meaning.rpartition(" ")
    if number.isdigit() and word in _NUMBERED_LABELS:
        return _NUMBERED_LABELS[word].format(number)
    return _LABELS.get(meaning, meaning.capitalize())
