"""Erasing a person while their results stay."""

from collections.abc import Collection
from itertools import chain, count

from django.db import IntegrityError

from leagues.clubs.services import typed_names
from leagues.clubs.services.players import update_name_copies
from leagues.clubs.services.typed_names import NameMatch, TypedTexts, is_erased
from leagues.core.log import log
from leagues.core.names import name_key
from leagues.core.writes import club_write
from leagues.models import Player, SafetyCopy
from scoring.actors import Actor
from scoring.engine import Refusal


class UndecidedMatches(Refusal):
    """The name is in some text that the owner has not been shown."""


def matches_to_decide(player: Player) -> list[NameMatch]:
    return [] if is_erased(player.name) else typed_names.find_matches(player)


def erase_player(
    player: Player, *, replace: Collection[str] = (), keep: Collection[str] = (), by: Actor
) -> None:
    """Remove the name and contact details for good.

    The id of each of `matches_to_decide` must be in `replace` or in `keep`.
    """
    club = player.club
    with club_write(club):
        player.refresh_from_db()
        if is_erased(player.name) and not (player.email or player.phone):
            return
        found = {match.id for match in matches_to_decide(player)}
        if undecided := found.difference(replace, keep):
            raise UndecidedMatches(
                f"Nobody was erased: the name is in typed text that you have not decided on "
                f"({len(undecided)} of {len(found)} matches). Look through the list again."
            )
        placeholder = _free_name(player)
        try:
            typed_names.replace_matches(player, found.intersection(replace), placeholder)
        except IntegrityError:
            raise Refusal(
                "Nobody was erased: two house rules would have the same name. Rename one first."
            ) from None
        _remove_from_imports(player)
        _anonymise(player, placeholder)
        log(club, by, "Erased the name and contact details of ", player, ".")


def erase_again(player: Player, placeholder: str, before: TypedTexts) -> None:
    """Erase a player whose name a restore brought back, under the placeholder that they had."""
    placeholder = _free_name(player, placeholder)
    typed_names.replace_restored_matches(player, placeholder, before)
    _anonymise(player, placeholder)


def _free_name(player: Player, *preferred: str) -> str:
    others = player.club.players.exclude(pk=player.pk)
    taken = set(map(name_key, others.values_list("name", flat=True)))
    candidates = chain(preferred, (f"Former player {number}" for number in count(1)))
    return next(name for name in candidates if name_key(name) not in taken)


def _anonymise(player: Player, placeholder: str) -> None:
    typed_names.own_changes(player).update(before="", after="")
    player.name, player.email, player.phone, player.retired = placeholder, "", "", True
    player.save()
    update_name_copies(player)


def _remove_from_imports(player: Player) -> None:
    """Delete pending uploads, and the old details that undoing an import would put back."""
    player.club.uploads.all().delete()
    player.club.safety_copies.filter(kind=SafetyCopy.Kind.UPLOADED).delete()
    for batch in player.club.imports.only("club", "changed"):
        kept = [row for row in batch.changed if row[:2] != [Player._meta.label, player.pk]]
        if kept != batch.changed:
            batch.changed = kept
            batch.save(update_fields=["changed"])
