"""Erasing a person while their results stay."""

from collections.abc import Collection
from itertools import chain, count

from django.db import IntegrityError

from leagues.clubs.services.renaming import spread_name
from leagues.clubs.services.typed_names import (
    FORMER_PLAYER,
    NameMatch,
    TypedTexts,
    find_matches,
    own_changes,
    replace_matches,
    replace_returned_matches,
)
from leagues.core.log import log
from leagues.core.names import name_key
from leagues.core.writes import club_write
from leagues.models import Player, SafetyCopy
from scoring.actors import Actor
from scoring.engine import Refusal


class UndecidedMatches(Refusal):
    """The name is in some text that the owner has not been shown."""


def matches_to_decide(player: Player) -> list[NameMatch]:
    return [] if FORMER_PLAYER.fullmatch(player.name) else find_matches(player)


def erase_player(
    player: Player, *, replace: Collection[str] = (), keep: Collection[str] = (), by: Actor
) -> None:
    """Remove the name and contact details for good.

    The id of each of `matches_to_decide` must be in `replace` or in `keep`.
    """
    club = player.club
    with club_write(club):
        player.refresh_from_db()
        if FORMER_PLAYER.fullmatch(player.name) and not (player.email or player.phone):
            return
        found = {match.id for match in matches_to_decide(player)}
        if undecided := found.difference(replace, keep):
            raise UndecidedMatches(
                f"Nobody was erased: the name is in typed text that you have not decided on "
                f"({len(undecided)} of {len(found)} matches). Look through the list again."
            )
        blank = _free_name(player)
        try:
            replace_matches(player, found.intersection(replace), blank)
        except IntegrityError:
            raise Refusal(
                "Nobody was erased: two house rules would have the same name. Rename one first."
            ) from None
        _forget_imports(player)
        _blank_out(player, blank)
        log(club, by, "Erased the name and contact details of ", player, ".")


def erase_again(player: Player, blank: str, before: TypedTexts) -> None:
    """For a player whom a restore has brought back. `before` it, they were called `blank`."""
    blank = _free_name(player, blank)
    replace_returned_matches(player, blank, before)
    _blank_out(player, blank)


def _free_name(player: Player, *preferred: str) -> str:
    others = player.club.players.exclude(pk=player.pk)
    taken = set(map(name_key, others.values_list("name", flat=True)))
    candidates = chain(preferred, (f"Former player {number}" for number in count(1)))
    return next(name for name in candidates if name_key(name) not in taken)


def _blank_out(player: Player, blank: str) -> None:
    own_changes(player).update(before="", after="")
    player.name, player.email, player.phone, player.retired = blank, "", "", True
    player.save()
    spread_name(player)


def _forget_imports(player: Player) -> None:
    """Files waiting to be loaded, and the earlier details that an undo would put back."""
    player.club.uploads.all().delete()
    player.club.safety_copies.filter(kind=SafetyCopy.Kind.UPLOADED).delete()
    for batch in player.club.imports.only("club", "changed"):
        kept = [row for row in batch.changed if row[:2] != [Player._meta.label, player.pk]]
        if kept != batch.changed:
            batch.changed = kept
            batch.save(update_fields=["changed"])
