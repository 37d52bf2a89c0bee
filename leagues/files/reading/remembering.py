"""What a person said about a file's columns, for the next file that has the same headings."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from pydantic import BaseModel

from leagues.core.names import name_key
from leagues.files.reading.choices import FirstScore, Kind, Rows, Scores, Zeros
from leagues.files.reading.finding import find_layout, with_meanings
from leagues.files.reading.layout import Layout
from leagues.files.reading.tabs import PREAMBLE_ROWS, Tab


class Answers(BaseModel):
    """As an import keeps them. Headings are kept as digests, since one could be a name."""

    kind: Kind
    has_headings: bool
    columns: dict[str, str]
    rows: Rows | None = None
    scores: Scores | None = None
    first_score: FirstScore | None = None
    zeros: Zeros | None = None
    # Not stored: whether they were given for the competition that is being imported into.
    given_here: bool = False


def column_meanings(layout: Layout) -> dict[str, str]:
    """A column that is still empty has not been asked about."""
    return {
        key: layout.meanings[x]
        for key, x in _keys(layout).items()
        if layout.meanings[x] or layout.sample(x) or layout.header is None
    }


def recall(tab: Tab, found: Layout, earlier: Iterable[Answers]) -> tuple[Layout, Answers] | None:
    """The first answers that fit. Those for another competition only replace a question."""
    rows = {row.number: _digests(row.texts).keys() for row in tab.rows[:PREAMBLE_ROWS]}
    for answers in earlier:
        if answers.kind is not found.kind or not (answers.given_here or found.fault):
            continue
        wanted = answers.columns.keys()
        if answers.has_headings:
            # A sheet may grow columns, but one shared heading does not make it the same sheet.
            fitting = (
                n for n, own in rows.items() if wanted == own or (wanted < own and len(wanted) > 1)
            )
            number = next(fitting, None)
        else:
            number = 0 if found.header is None and _keys(found).keys() == wanted else None
        if number is not None:
            layout = find_layout(tab, found.kind, number)
            given = {x: answers.columns[key] for key, x in _keys(layout).items() if key in wanted}
            if set(given.values()) <= {"", *layout.options}:
                return with_meanings(layout, given), answers
    return None


def _keys(layout: Layout) -> dict[str, int]:
    """With no headings, a column is known by its place and by what sort of thing it holds."""
    if layout.header:
        return _digests(layout.header.texts[: len(layout.meanings)])
    return {f"{x} {layout.content(x)}": x for x in range(len(layout.meanings))}


def _digests(headings: Iterable[str]) -> dict[str, int]:
    """A blank heading is known by the one before it."""
    seen: Counter[str] = Counter()
    found: dict[str, int] = {}
    pending, key = {}, ""
    for x, heading in enumerate(headings):
        key = name_key(heading) or key
        seen[key] += 1
        pending[hashlib.blake2b(f"{key} {seen[key]}".encode(), digest_size=6).hexdigest()] = x
        if heading:
            found |= pending
    return found
