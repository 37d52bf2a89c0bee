"""Writing on a game's sheet."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar
from uuid import UUID

from django.db import transaction

from pitchleague.plumbing.compiled import insert_rows, update_row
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
from scoring.models import Game
from scoring.records import DERIVED, hands_for, ledger_of
from scoring.services.access import Visitor
from scoring.services.locks import host_transaction, lock

T = TypeVar("T")


class Recorded(NamedTuple):
    receipt: Receipt
    ledger: Ledger


def record_line(
    game: Game, line: object, *, line_id: UUID, after: UUID | None, by: Actor, queued: bool = False
) -> Recorded:
    """Add a line's JSON to the game's sheet. Sending the same one again changes nothing."""

    def add(ledger: Ledger, visitor: Visitor) -> Recorded:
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

    return _write(game, by, add)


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

    def add(ledger: Ledger, _: Visitor) -> None:
        write_final(ledger, slip(totals, winner, time, overrule_note), by.label)

    _write(game, replace(by, trusted=True), add, tell_host=tell_host)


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

    def choose(ledger: Ledger, visitor: Visitor) -> None:
        visitor.require(Access.SCORE)
        clash = first_clash(ledger, through)
        if not clash or clash.run[0].line_id != line_id:
            return
        if seen not in (None, ledger.sheet_version):
            raise Refusal("The sheet changed just now, so nothing was settled. Choose again.")
        if choice in clash.choices:
            settle(ledger, clash, choice, visitor.actor.label)

    _write(game, by, choose)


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


def _write(
    game: Game, by: Actor, change: Callable[[Ledger, Visitor], T], *, tell_host: bool = True
) -> T:
    """Save what `change` adds to the game's ledger. It may be called twice, so it saves nothing.

    The lines are worked out with no lock, and again under the locks only if something has moved.
    """
    draft = _Draft(game, by, change)
    if not draft.hands:
        return draft.answer
    if draft.is_in_mid_game:
        with transaction.atomic():
            if draft.save():
                return draft.answer
    with host_transaction(game, for_lines=True) as unchanged:
        if not (unchanged and draft.save()):
            lock(game)
            draft = _Draft(game, by, change)
            if not draft.hands:
                return draft.answer
            draft.save()
        if game.hosted and tell_host:
            host().changed(game, draft.visitor.actor)
    return draft.answer


class _Draft(Generic[T]):
    """Unsaved lines. Making it brings `game` up to date with them."""

    def __init__(self, game: Game, by: Actor, change: Callable[[Ledger, Visitor], T]) -> None:
        # A restored game can have another history and the same version, so `last` is compared too.
        self._game, self._as_read = game, {"version": game.version, "last": game.last}
        counts = game.hosted and host().read_afresh(game)
        was_in_play = counts and game.last is not None and not game.finished
        ledger, self.visitor = ledger_of(game), Visitor(game, by)
        saved = len(ledger.records)
        self.answer = change(ledger, self.visitor)
        self.hands = hands_for(game, ledger, saved) if len(ledger.records) > saved else []
        # The host has nothing to do until the game ends.
        self.is_in_mid_game = was_in_play and not game.finished

    def save(self) -> bool:
        """False, with nothing saved, if the game has changed since it was read."""
        if not update_row(self._game, DERIVED, **self._as_read):
            return False
        insert_rows(self.hands)
        return True
