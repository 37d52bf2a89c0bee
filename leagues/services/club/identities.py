"""Merging two records of one person, and erasing a person while their results stay."""

import re
from collections.abc import Callable
from itertools import count
from typing import Any

from django.db.models import F, Q

from leagues.models import (
    Adjustment,
    Change,
    Club,
    Entry,
    Partnership,
    Player,
    RosterPlace,
    Seat,
    Substitution,
)
from leagues.names import name_key
from leagues.problems import Problem
from leagues.services.changes import changing_club
from leagues.services.club.players import find_or_add_partnerships
from leagues.services.club.renaming import spread_name
from leagues.services.log import log
from scoring.actors import Actor
from scoring.models import Game, Hand

_NOTE_FIELDS = ("note", "overrule")
_NOTE_LENGTH = 500


def merge_players(duplicate: Player, *, into: Player, by: Actor) -> None:
    """Give `into` all of the duplicate's results, and delete the duplicate."""
    with changing_club(into.club):
        _check_one_person(duplicate, into)
        pairs = Partnership.objects.filter(Q(first=duplicate) | Q(second=duplicate))
        for pair in pairs.exclude(first=into).exclude(second=into):
            partner = pair.second if pair.first == duplicate else pair.first
            [merged] = find_or_add_partnerships(into.club, [(into, partner)])
            pair.entries.update(partnership=merged)
        duplicate.roster_places.update(player=into)
        duplicate.seats.update(player=into)
        duplicate.mentions.update(player=into)
        Seat.objects.filter(substitute_for=duplicate).update(substitute_for=into)
        Seat.objects.filter(player=into, substitute_for=into).update(substitute_for=None)
        both = [duplicate, into]
        Substitution.objects.filter(absent__in=both, player__in=both).delete()
        Substitution.objects.filter(absent=duplicate).update(absent=into)
        Substitution.objects.filter(player=duplicate).update(player=into)
        into.email, into.phone = into.email or duplicate.email, into.phone or duplicate.phone
        into.save(update_fields=["email", "phone"])
        log(into.club, by, "Merged a duplicate into ", into, ".", before=duplicate.name)
        duplicate.delete()
        spread_name(into)


def erase_player(player: Player, *, by: Actor) -> None:
    """Remove the name and contact details for good, from the log and typed notes too."""
    club = player.club
    with changing_club(club):
        player.refresh_from_db()
        taken = set(map(name_key, club.players.values_list("name", flat=True)))
        candidates = (f"Former player {number}" for number in count(1))
        blank = next(name for name in candidates if name_key(name) not in taken)
        _scrub(player, blank)
        club.uploads.all().delete()
        player.name, player.email, player.phone, player.retired = blank, "", "", True
        player.save()
        spread_name(player)
        log(club, by, "Erased the name and contact details of ", player, ".")


def _check_one_person(duplicate: Player, into: Player) -> None:
    if duplicate == into or duplicate.club_id != into.club_id:
        raise Problem("Choose another player of this club to merge with.")
    entered = RosterPlace.objects.filter(player=into).values("entry__competition")
    if clash := duplicate.roster_places.filter(entry__competition__in=entered).first():
        raise Problem(
            f"{duplicate} and {into} are both entered in {clash.entry.competition}, so they cannot "
            "be one person. If one has no results there, remove that one from it first."
        )
    if duplicate.seats.filter(link__seats__player=into).exists():
        raise Problem(f"{duplicate} and {into} sat at the same table, so they are two people.")


def _scrub(player: Player, blank: str) -> None:
    """Replace the name wherever someone typed it, but not inside another player's longer one."""
    names = player.club.players.values_list("name", flat=True)
    longer = [name for name in names if player.name in name and name != player.name]
    choices = "|".join(map(re.escape, [*sorted(longer, key=len, reverse=True), player.name]))
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)")

    def scrubbed(text: str) -> str:
        return pattern.sub(lambda found: blank if found[0] == player.name else found[0], text)

    # These hold the player's earlier names.
    Change.objects.filter(mentions__player=player, competition=None).update(before="", after="")
    changes = list(player.club.changes.all())
    for change in changes:
        change.words = [word and scrubbed(word) for word in change.words]
        change.before, change.after = scrubbed(change.before), scrubbed(change.after)
    Change.objects.bulk_update(changes, ["words", "before", "after"], batch_size=200)
    adjustments = list(Adjustment.objects.filter(stage__competition__club=player.club))
    for adjustment in adjustments:
        adjustment.reason = scrubbed(adjustment.reason)[:200]
    Adjustment.objects.bulk_update(adjustments, ["reason"], batch_size=200)
    for entry in Entry.objects.filter(roster__player=player).exclude(team_name=""):
        entry.team_name = scrubbed(entry.team_name)[:100]
        entry.save(update_fields=["team_name"])
    _scrub_sheets(player.club, scrubbed)


def _scrub_sheets(club: Club, scrubbed: Callable[[str], str]) -> None:
    """The notes on penalties and overruled scores: the one change ever made to a saved line."""

    def cleaned(line: dict[str, Any]) -> dict[str, Any]:
        notes = {key: scrubbed(line[key])[:_NOTE_LENGTH] for key in _NOTE_FIELDS if key in line}
        return line | notes | ({"line": cleaned(line["line"])} if "correct" in line else {})

    hands = Hand.objects.filter(game__link__match__stage__competition__club=club)
    for hand in list(hands.filter(line__has_any_keys=[*_NOTE_FIELDS, "correct"])):
        if (line := cleaned(hand.line)) != hand.line:
            Hand.objects.filter(pk=hand.pk).update(line=line)
            Game.objects.filter(pk=hand.game_id).update(version=F("version") + 1)
