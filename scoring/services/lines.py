"""Writing on a game's sheet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from scoring.actors import Actor
from scoring.engine import Code, Refusal
from scoring.engine.shapes import read
from scoring.host import Access, host
from scoring.ledger import (
    Choice,
    Ledger,
    Receipt,
    Record,
    first_clash,
    receive,
    settle,
    write_final,
)
from scoring.lines import Correction, Final, read_line
from scoring.models import Game, Hand
from scoring.records import DERIVED, hands_for, ledger_of
from scoring.services.access import Visitor
from scoring.services.locks import lock


class Recorded(NamedTuple):
    receipt: Receipt
    ledger: Ledger


def record_line(
    game: Game, line: object, *, line_id: UUID, after: UUID | None, by: Actor, queued: bool = False
) -> Recorded:
    """Add a line's JSON to the game's sheet. Sending the same one again changes nothing."""
    with _writing(game, by) as (ledger, visitor):
        visitor.require(Access.LATE)
        sent = read_line(line, ledger.sheet.start.seating)
        if isinstance(sent, Correction) and sent.before:
            raise Refusal("Only settling can put a line before another.", code=Code.MALFORMED)
        if isinstance(sent, Final) and not sent.final:
            # Only the host knows whether its competition can count a winner with no score.
            sides = len(game.sides)
            raise Refusal(f"Give {sides} totals, one for each side.", code=Code.MALFORMED)
        if isinstance(sent, Final) and sent.overrule:
            visitor.require(Access.MANAGE)
        record = Record(line_id, after, sent, visitor.actor.label)
        late = visitor.access is Access.LATE
        return Recorded(receive(ledger, record, late=late, queued=queued), ledger)


def record_final(
    game: Game,
    totals: Sequence[int],
    *,
    winner: int | Sequence[int] | None = None,
    time: bool = False,
    by: Actor,
    overrule_note: str = "",
    tell_host: bool = True,
) -> None:
    """Type an organiser's slip over whatever the sheet has. Skips permission checks.

    With no `totals`, it records only the `winner`. A host that changes several games at once
    turns off `tell_host`, and follows the change itself.
    """
    with _writing(game, replace(by, trusted=True), tell_host=tell_host) as (ledger, _):
        write_final(ledger, slip(totals, winner, time, overrule_note), by.label)


def slip(totals: Sequence[int], winner: int | Sequence[int] | None, time: bool, note: str) -> Final:
    fields = {"final": totals, "winner": winner, "time": time, "overrule": note}
    return read(Final, fields, Code.MALFORMED)


def settle_clash(
    game: Game,
    line_id: UUID,
    choice: Choice,
    *,
    by: Actor,
    through: UUID | None = None,
    seen: int | None = None,
) -> None:
    """Settle the held line `line_id`, unless someone else just has.

    `through` and `seen` are those of the question that the person answered.
    """
    with _writing(game, by) as (ledger, visitor):
        visitor.require(Access.SCORE)
        clash = first_clash(ledger, through)
        if not clash or clash.run[0].line_id != line_id:
            return
        if seen not in (None, ledger.sheet_version):
            raise Refusal("The sheet changed just now, so nothing was settled. Choose again.")
        if choice in clash.choices:
            settle(ledger, clash, choice, visitor.actor.label)


@transaction.atomic
def set_seating(
    game: Game, seating: Sequence[int], *, by: Actor, dealer_change: dict[str, int] | None = None
) -> None:
    """Say who dealt first, how the deal passes and who deals now. It never changes a score."""
    lock(game)
    Visitor(game, by).require(Access.SCORE)
    if sorted(seating) != sorted(game.seating):
        raise Refusal("Give every seat once, in the order that they deal.", code=Code.MALFORMED)
    if dealer_change and dealer_change["seat"] not in seating:
        raise Refusal(f"The seats are numbered 0 to {len(seating) - 1}.", code=Code.UNKNOWN_PLAYER)
    game.seating, game.dealer_change = list(seating), dealer_change or game.dealer_change
    game.version += 1
    game.save(update_fields=["seating", "dealer_change", "version"])


@contextmanager
def _writing(game: Game, by: Actor, *, tell_host: bool = True) -> Iterator[tuple[Ledger, Visitor]]:
    """Yield the game's ledger under lock, and save what was added to it."""
    # Every table of a hall queues for one lock, so the sheet is read first and checked after.
    version, ledger = game.version, ledger_of(game)
    with transaction.atomic():
        lock(game)
        if game.version != version:
            ledger = ledger_of(game)
        saved, visitor = len(ledger.records), Visitor(game, by)
        yield ledger, visitor
        if len(ledger.records) > saved:
            Hand.objects.bulk_create(hands_for(game, ledger, saved))
            game.save(update_fields=DERIVED)
            if game.hosted and tell_host:
                host().changed(game, visitor.actor)
