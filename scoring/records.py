"""Loads a game's ledger from its rows, and makes rows for new records."""

from operator import attrgetter

from pitchleague.plumbing.compiled import CompiledQuery
from scoring.ledger import Ledger, Record
from scoring.lines import line_json, read_line
from scoring.models import Game, Hand
from scoring.sheets import Sheet, derive

DERIVED = (
    *("totals", "sets", "winners", "finished", "reason", "hands_played", "totals_only"),
    *("held", "last", "version"),
)
"""The fields of a game that `hands_for` sets."""

_COLUMNS = ("line_id", "after", "line", "by", "state", "same_as")
_HANDS = CompiledQuery(Hand.objects.values_list(*_COLUMNS), "game")


def ledger_of(game: Game) -> Ledger:
    blank = Sheet.blank(game)
    seating = blank.start.seating
    prefetched = getattr(game, "_prefetched_objects_cache", {}).get("hands")
    rows = _HANDS.tuples(game.pk) if prefetched is None else map(attrgetter(*_COLUMNS), prefetched)
    records = (
        Record(pk, after, read_line(line, seating), *rest) for pk, after, line, *rest in rows
    )
    return Ledger(blank, records)


def hands_for(game: Game, ledger: Ledger, saved: int = 0) -> list[Hand]:
    """Unsaved rows for the records after the first `saved`. The game is brought up to date too."""
    derive(game, ledger.sheet)
    game.last, game.held = ledger.last, len(ledger.held)
    game.version += 1
    return [
        Hand(
            game=game,
            number=number,
            line_id=record.line_id,
            after=record.after,
            line=line_json(record.line, ledger.sheet.start.seating),
            state=record.state,
            same_as=record.same_as,
            by=record.by,
        )
        for number, record in enumerate(ledger.records[saved:], saved + 1)
    ]
