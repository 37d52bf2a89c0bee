"""Loads a game's ledger from its rows, and makes rows for new records."""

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

_HANDS = CompiledQuery(Hand.objects.all(), "game")


def ledger_of(game: Game) -> Ledger:
    blank = Sheet.blank(game)
    seating = blank.start.seating
    prefetched = getattr(game, "_prefetched_objects_cache", {}).get("hands")
    return Ledger(
        blank,
        (
            Record(h.line_id, h.after, read_line(h.line, seating), h.by, h.state, h.same_as)
            for h in (_HANDS.all(game.pk) if prefetched is None else prefetched)
        ),
    )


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
