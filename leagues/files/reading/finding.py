"""Finds a tab's table: its headings, its last row, and the likely meaning of each column."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from leagues.core.rosters import split_side
from leagues.files.reading import headings
from leagues.files.reading.choices import Kind
from leagues.files.reading.game_headings import names_one_game, results_meanings
from leagues.files.reading.layout import Layout, Shape
from leagues.files.reading.tabs import PREAMBLE_ROWS, FileRow, Tab, column_letter
from leagues.files.reading.values import VERSUS, Content, content_of, is_date, usual_content
from scoring.engine import Refusal

_DIGITS = re.compile(r"\d+")
_ROWS_COMPARED = 20


def find_layout(tab: Tab, kind: Kind, heading_row: int | None = None) -> Layout:
    """`heading_row` is the number of the row of headings, or 0 if there is none."""
    if heading_row is None:
        layout = _likeliest(tab, kind)
    elif heading_row == 0:
        layout = _bare(tab, kind)
    else:
        y = next((y for y, row in enumerate(tab.rows) if row.number == heading_row), None)
        if y is None:
            raise Refusal(f"Row {heading_row} is empty, so it cannot have the headings.")
        layout = _best(list(_headed_by(tab, kind, y)))
    one_column = len(layout.header.cells) == 1 if layout.header else not layout.columns
    if kind is Kind.ROSTER and tab.separator == ", " and one_column:
        # "O'Neil, Jr." in a list of one name to a line.
        rows = [FileRow(row.number, [", ".join(row.cells)]) for row in layout.rows]
        return replace(layout, rows=rows, meanings=layout.meanings if layout.header else ["name"])
    return layout


def with_meanings(layout: Layout, given: Mapping[int, str]) -> Layout:
    """What a person says of a column replaces any guess that conflicts with it."""
    for x, meaning in given.items():
        if meaning and meaning not in layout.options:
            raise Refusal(f"“{meaning}” is not a column of {layout.kind} files.")
        if not 0 <= x < len(layout.meanings):
            raise Refusal(f"The file has no column {column_letter(abs(x))}.")
    taken = set(given.values()) - headings.REPEATING
    meanings = [given.get(x, "" if one in taken else one) for x, one in enumerate(layout.meanings)]
    return replace(layout, meanings=meanings, answered=layout.answered | given.keys())


def _likeliest(tab: Tab, kind: Kind) -> Layout:
    found: list[Layout] = []
    last = PREAMBLE_ROWS
    for y in range(min(len(tab.rows), PREAMBLE_ROWS)):
        if y > last:
            break
        if not any(_known(kind, tab.rows[y].texts)):
            continue
        found += (one for one in _headed_by(tab, kind, y) if _has_headings(tab, y, one))
        if any(not one.fault and one.rows for one in found):
            # A title such as "Members" may stand right above the headings.
            last = min(last, y + 1)
    if found[1:] and _filled(found[0].header) == 1 and found[1].header in found[0].rows[:1]:
        found[:2] = found[1], found[0]
    unrecognised = _unrecognised(tab, kind)
    if not found:
        return unrecognised
    best = _best(found)
    is_title = best.fault and _filled(best.header) == 1 < _filled(unrecognised.header)
    return unrecognised if is_title else best


def _known(kind: Kind, texts: Sequence[str]) -> list[str]:
    if kind is Kind.ROSTER:
        return headings.roster_meanings(texts)
    return results_meanings(texts) + headings.grid_meanings(texts)


def _best(layouts: list[Layout]) -> Layout:
    """Prefer one with rows, then no fault, then the most known columns, then the first."""
    return max(
        layouts, key=lambda one: (bool(one.rows), not one.fault, sum(map(bool, one.meanings)))
    )


def _filled(row: FileRow | None) -> int:
    return len(row.filled) if row else 0


def _headed_by(tab: Tab, kind: Kind, y: int) -> Iterator[Layout]:
    """The ways to read the table under one row."""
    texts = tab.rows[y].texts
    own = _without_numbers_beside_names(texts[: _own_width(kind, texts)])
    beside = [x for x in range(len(own), len(texts)) if texts[x]]
    rows = tab.rows[y + 1 :]
    width = max([len(texts), *(() if tab.separator else (len(row.cells) for row in rows))])

    def headed(meanings: list[str]) -> Layout:
        meanings += [""] * (width - len(meanings))
        layout = Layout(kind, tab.rows[y], meanings, rows, bool(tab.separator), beside=beside)
        return _without_tables_below(layout)

    if kind is Kind.ROSTER:
        yield headed(headings.roster_meanings(own))
        return
    yield _judged_by_cells(headed(results_meanings(own)))
    grid = headings.grid_meanings(own)
    if grid.count("week") > 1 or ("week" in grid and "name" in grid):
        yield _with_names(headed(grid))


def _without_numbers_beside_names(texts: Sequence[str]) -> list[str]:
    """Of "Team #" and "Team name", the name is wanted."""
    numbers = {text for text in texts if text.endswith("#")}
    starts = {text[:3].lower() for text in texts if text not in numbers}
    return ["" if text in numbers and text[:3].lower() in starts else text for text in texts]


def _own_width(kind: Kind, texts: Sequence[str]) -> int:
    """The number of columns before the headings start again, in a table to the right."""
    first = next(filter(None, texts))
    for x in range(texts.index(first) + 1, len(texts)):
        if texts[x] != first:
            continue
        after_a_gap, left = not texts[x - 1], set(results_meanings(texts[:x]))
        if kind is Kind.ROSTER:
            is_whole = after_a_gap
        elif left & {"side 2", "player 4", "opponent 1", "loser"}:
            is_dated = results_meanings([first]) == ["date"]
            is_whole = after_a_gap or is_dated or texts[x:] == texts[:x]
        else:
            is_whole = after_a_gap and "player 2" in left
            is_whole |= "week" in headings.grid_meanings(texts[:x])
        if is_whole:
            return x
    return len(texts)


def _has_headings(tab: Tab, y: int, layout: Layout) -> bool:
    """False for a row of data with cells that read as headings, such as "Team 1" or a date."""
    row = tab.rows[y]
    known = {x: one for x, one in enumerate(layout.meanings) if one and row.at(x)}
    contents = list(map(content_of, row.texts))
    values = [content for content in contents if content.is_value]
    if not known or {Content.EMAIL, Content.PHONE} & set(values):
        return False
    if values and y and contents == list(map(content_of, tab.rows[y - 1].texts)):
        return False
    if "week" in layout.columns:
        return bool(layout.rows or not y) and _heads_weeks(layout)
    if layout.kind is Kind.ROSTER:
        # On its own, "Player 1" is somebody in a list.
        if len(known) == 1 and next(iter(known.values()))[-1].isdigit():
            return False
    elif values:
        # Teams can be called "Team 1" or "Red", but hardly "Date" or "Score".
        sure = [x for x, one in known.items() if not one.startswith(("side", "player"))]
        if sum(contents[x] is Content.TEXT for x in sure) < len(values):
            return False
    above = [one for one in tab.rows[:y] if _filled(one) == _filled(row) > 1]
    others = [one for one in (*above, *layout.rows[:_ROWS_COMPARED]) if one.cells != row.cells]
    return not all(
        any(_DIGITS.sub("0", one.at(x)) == _DIGITS.sub("0", row.at(x)) for one in others)
        for x in known
    )


def _heads_weeks(grid: Layout) -> bool:
    """Under weeks there are points, and numbered weeks count up."""
    weeks = grid.each("week")
    under = usual_content(row.at(x) for row in grid.rows[1:_ROWS_COMPARED] for x in weeks)
    dated = [x for x in weeks if is_date(grid.heading(x))]
    if under is Content.DATE or any(grid.content(x) in {Content.DATE, Content.PAIR} for x in dated):
        return False
    bare = [int(text) for x in weeks if (text := grid.heading(x)).isdecimal() and len(text) < 4]
    corner = grid.heading(grid.columns.get("name", 0))
    if headings.grid_meanings([corner]) == ["name"] and not _DIGITS.search(corner):
        return all(before < after for before, after in pairwise(bare))
    counts_up = bare == list(range(1, len(weeks) + 1))
    return not bare or (counts_up and (not corner or len(bare) > 3 or "total" in grid.columns))


def _without_tables_below(layout: Layout) -> Layout:
    rows, above = layout.rows, replace(layout, rows=())
    for y in range(1, len(rows) - 1):
        row, previous = rows[y], rows[y - 1]
        # A title can stand between the gap and the next table's headings.
        titled = y > 1 and not any(previous.cells[1:]) and previous.number > rows[y - 2].number + 1
        set_apart = titled or row.number > previous.number + 1
        first = next(filter(None, row.cells), "")
        if not set_apart and not (first.isalpha() and headings.is_plainly_a_heading(first)):
            continue
        if len(above.rows) < _ROWS_COMPARED:
            above = replace(layout, rows=rows[: min(y - titled, _ROWS_COMPARED)])
        if _starts_a_table(above, row, set_apart):
            return replace(layout, rows=rows[: y - titled], below=rows[y - titled :])
    return layout


def _starts_a_table(above: Layout, row: FileRow, set_apart: bool) -> bool:
    """Whether a row has other headings: it reads like them, and not like the rows above."""
    filled = {x: text for x, text in enumerate(row.texts) if text}
    if len(filled) < 2 or above.repeats_headings(row):
        return False
    plain = sum(map(headings.is_plainly_a_heading, filled.values()))
    if above.shape is Shape.GRID:
        weeks = headings.grid_meanings([text for text in filled.values() if not text.isdigit()])
        plain += weeks.count("week")
    if not plain and (above.kind is not Kind.ROSTER or not set_apart):
        return False
    person = row.at(above.columns.get("name", above.columns.get("first name")))
    if above.kind is Kind.ROSTER and set_apart and headings.is_plainly_a_heading(person):
        return True
    unlike = 0
    for x, text in filled.items():
        usual, own = above.content(x), content_of(text)
        if usual.is_value and own is usual:
            return False
        unlike += usual is Content.NUMBER and own is not Content.EMPTY
    return plain + unlike > 1 if plain else unlike == len(filled) - 1


def _judged_by_cells(games: Layout) -> Layout:
    """Where a heading is unknown or can mean several things, go by what is under it."""
    meanings = list(games.meanings)
    named = len(games.sides) > 1
    for x, meaning in enumerate(games.meanings):
        if x in games.beside or (named and meaning.startswith(("side", "player"))):
            continue
        texts = games.sample(x)
        content = usual_content(texts)
        at_a_table = content is Content.PAIR and headings.words(games.heading(x))[:1] == ["table"]
        if not named and (at_a_table or 2 * sum(map(bool, map(VERSUS.search, texts))) > len(texts)):
            meanings[x] = "sides"
        elif not meaning and texts and all(len(text) > 7 and is_date(text) for text in texts):
            meanings[x] = "" if "date" in meanings else "date"
        elif meaning == "scores" and names_one_game(games.heading(x)):
            meanings[x] = "" if content is Content.NUMBER else meaning
        elif meaning == "scores" and games.holds_winners(x):
            meanings[x] = "" if "winner" in meanings else "winner"
        elif meaning.startswith(("points for", "score ")) and content is Content.PAIR:
            meanings[x] = "scores"
        elif meaning == "games" and content is Content.NUMBER:
            meanings[x] = ""
    # Two columns for the one score are not two games.
    for x in [x for x, one in enumerate(meanings) if one == "scores"][1:]:
        meanings[x] = "scores" if _DIGITS.search(games.heading(x)) else ""
    return _with_teams_across(replace(games, meanings=meanings))


def _with_teams_across(games: Layout) -> Layout:
    """Nights down the side, and nothing else known: the other headings may be names."""
    unknown = [x for x, one in enumerate(games.meanings) if not one and games.heading(x)]
    if len(unknown) < 3 or set(games.columns) - {"date", "round"} or not games.columns:
        return games
    if any(games.content(x) not in {Content.NUMBER, Content.EMPTY} for x in unknown):
        return games
    teams = {
        x: "team total" for x in unknown if not headings.is_plainly_a_heading(games.heading(x))
    }
    return replace(games, meanings=[teams.get(x, one) for x, one in enumerate(games.meanings)])


def _with_names(grid: Layout) -> Layout:
    """A grid's corner is often blank or holds its title. The names are the first words in a row."""
    meanings = list(grid.meanings)
    for x in range(meanings.index("week")):
        if "name" not in meanings and any(any(map(str.isalpha, r.at(x))) for r in grid.rows[:5]):
            meanings[x] = "name"
    return replace(grid, meanings=meanings)


def _unrecognised(tab: Tab, kind: Kind) -> Layout:
    """The first row is taken for headings only if it is all words, above numbers or dates."""
    bare = _bare(tab, kind)
    first, *rest = bare.rows[:_ROWS_COMPARED]
    contents = list(map(content_of, first.texts))
    if not any(content.is_value for content in contents) and any(
        content is Content.TEXT and usual_content(row.at(x) for row in rest).is_value
        for x, content in enumerate(contents)
    ):
        return next(_headed_by(tab, kind, len(tab.rows) - len(bare.rows)))
    return bare


def _bare(tab: Tab, kind: Kind) -> Layout:
    """A table with no headings, less the lone cells at the top that are its titles."""
    rows = tab.rows
    widths = Counter(map(_filled, rows[:PREAMBLE_ROWS]))
    usual = max(widths, key=lambda width: (widths[width], width))
    while _filled(rows[0]) == 1 < usual:
        # In a list of names and phones, it is somebody without a phone.
        if kind is Kind.ROSTER and usual == 2 and rows[1].number == rows[0].number + 1:
            break
        rows = rows[1:]
    layout = Layout(kind, None, [""] * max(len(row.cells) for row in rows), rows)
    return replace(layout, meanings=_guess_roster(layout)) if kind is Kind.ROSTER else layout


def _guess_roster(layout: Layout) -> list[str]:
    """If two columns could be names and nothing tells them apart, neither is chosen."""
    ways = {Content.EMAIL: "email", Content.PHONE: "phone"}
    contents = [layout.content(x) for x in range(len(layout.meanings))]
    meanings = [ways.get(content, "") for content in contents]
    names = [x for x, content in enumerate(contents) if content is Content.TEXT]
    if len(contents) == 1 and contents[0] not in ways:
        return ["name"]
    if len(names) == 1:
        meanings[names[0]] = "name"
    elif len(names) == 2:
        first, second = (layout.sample(x) for x in names)
        joined = [all(len(split_side(text)) > 1 for text in texts) for texts in (first, second)]
        if joined == [False, True]:
            meanings[names[0]], meanings[names[1]] = "team", "players"
        elif "email" in meanings and _are_one_name(layout, names, meanings.index("email")):
            meanings[names[0]], meanings[names[1]] = "first name", "last name"
    return headings.once_each(meanings, headings.ROSTER_MEANINGS)


def _are_one_name(layout: Layout, names: list[int], email: int) -> bool:
    """Most rows are two single words, and an address that begins like the first."""
    rows = [row for row in layout.rows[:_ROWS_COMPARED] if row.at(email)]
    fitting = sum(
        row.at(email)[0].lower() == row.at(names[0])[:1].lower()
        and not any(" " in row.at(x) for x in names)
        for row in rows
    )
    return 2 * fitting > len(rows)
