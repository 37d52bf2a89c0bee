"""Which side a "Winner" cell means, and whether the winner's score is written first."""

from collections.abc import Sequence
from dataclasses import replace

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.choices import FirstScore
from leagues.files.reading.headings import words
from leagues.files.reading.layout import Layout
from leagues.files.reading.records import BadRow, ResultRecord, Side
from leagues.files.reading.values import NOTHING, OUTCOMES, whole_number
from scoring.engine.wording import quoted

_USUAL_TARGETS = (7, 11, 15, 21)
_COMPASS = {"north": "ns", "east": "ew", "n": "ns", "e": "ew", "n s": "ns", "e w": "ew"}


def side_labels(layout: Layout) -> dict[str, int]:
    """The words that the headings call the sides by: "blue", or "away" and its "a"."""
    said = [layout.heading_words(side.every[0]) for side in layout.sides]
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


def first_scores_shown(records: Sequence[ResultRecord]) -> set[FirstScore] | None:
    """The orders that some row needs. None if both orders give the same results.

    A bidder can win with fewer points, so 12-11 shows neither. Nobody wins below the target.
    """
    pairs = [(record, both) for record in records if len(both := _counts(record)) == 2]
    telling = [(record, a, b) for record, (a, b) in pairs if record.winner == 1 and a != b]
    if not telling:
        return None
    lowest = min(max(both) for _, both in pairs)
    target = max((usual for usual in _USUAL_TARGETS if usual <= lowest), default=lowest)
    return {
        FirstScore.WINNER if first > second else FirstScore.SIDE
        for record, first, second in telling
        if min(first, second) < target or record.sides[0].score is None
    }


def check_forfeit(text: str, sides: Sequence[Side], labels: dict[str, int]) -> None:
    """In "11-0 (forfeit)" too, the winner's score may have been written first."""
    try:
        winner = winner_of(text, sides, labels)
    except BadRow:
        return
    if winner is not None and sides[winner].absence and not all(side.absence for side in sides):
        raise BadRow(
            f"{quoted(str(sides[winner]))} is the winner, but the score says they forfeited."
        )


def with_scores_turned_round(record: ResultRecord) -> ResultRecord:
    if record.winner != 1 or len(record.sides) != 2:
        return record
    swapped = zip(record.sides, record.sides[::-1], strict=True)
    sides = (replace(own, score=other.score, games_won=other.games_won) for own, other in swapped)
    return replace(record, sides=tuple(sides))


def with_winner_by_games(record: ResultRecord) -> ResultRecord:
    games = [side.games_won or 0 for side in record.sides]
    if record.winner is not None:
        check_most_games(record.sides[record.winner], games[record.winner], games)
    elif any(games) and games.count(max(games)) == 1:
        return replace(record, winner=games.index(max(games)))
    return record


def check_most_games(winner: Side, own: int, games: Sequence[int]) -> None:
    if own < max(games):
        raise BadRow(f"{quoted(str(winner))} is the winner, but won fewer games.")


def _counts(record: ResultRecord) -> list[int]:
    counts = (side.games_won if side.score is None else side.score for side in record.sides)
    return [count for count in counts if count is not None]
