"""Which side a "Winner" cell means."""

from collections.abc import Sequence

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.cells import NOTHING, OUTCOMES
from leagues.files.reading.headings import words
from leagues.files.reading.layout import Layout
from leagues.files.reading.records import BadRow, Side
from leagues.files.reading.values import whole_number
from scoring.engine.wording import quoted

_COMPASS = {"north": "ns", "east": "ew", "n": "ns", "e": "ew", "n s": "ns", "e w": "ew"}


def side_labels(layout: Layout) -> dict[str, int]:
    """The words that the headings call the sides by: "blue", or "away" and its "a"."""
    said = [set(words(layout.heading(side.every[0]))) for side in layout.sides]
    labels = {"home": 0, "a": 0, "away": 1, "b": 1}
    for n, own in enumerate(said):
        for word in own.difference(*said[:n], *said[n + 1 :]):
            labels[word] = labels[_COMPASS.get(word, word)] = n
            if word in {"home", "away", "visitor"}:
                labels[word[0]] = n
    return labels


def winner_of(text: str, sides: Sequence[Side], labels: dict[str, int]) -> int | None:
    """None for a draw, or for no winner yet. "W" and "L" are the first side's."""
    if not text:
        return None
    named = sorted(map(name_key, split_side(text)))
    for n, side in enumerate(sides):
        spellings = split_side(side.name), side.players
        if any(sorted(map(name_key, names)) == named for names in spellings):
            return n
    word = text.lower().removeprefix("side").removeprefix("team").strip()
    outcome = OUTCOMES.get(word)
    if word in NOTHING or outcome == "drew":
        return None
    if outcome and len(sides) == 2:
        return 0 if outcome == "won" else 1
    label = " ".join(words(word))
    number = None if word.isdigit() else labels.get(_COMPASS.get(label, label))
    # Among teams called "3" and "Team 5", a 2 is another team.
    numbered = all(side.name.lower().removeprefix("team").strip().isdigit() for side in sides)
    if number is None and not numbered and (place := whole_number(word)):
        number = place - 1
    if number is None or not 0 <= number < len(sides):
        raise BadRow(f"The winner, {quoted(text)}, is neither of the sides nor a side's number.")
    return number
