"""Letting phones in to a game, and what they may then do."""

from dataclasses import replace

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.crypto import constant_time_compare

from pitchleague.plumbing.compiled import CompiledQuery, insert_rows
from scoring.actors import Actor
from scoring.host import Access, host
from scoring.keys import new_key
from scoring.models import Game, Scorer
from scoring.services.locks import lock

_REFUSALS = {
    Access.NONE: "This phone cannot score this game. Scan the table's card or open its link.",
    Access.LATE: "This game is closed. Ask the organiser to change it.",
    Access.SCORE: "Only an organiser can do that.",
}

_SCORER = CompiledQuery(Scorer.objects.all(), "game", "phone")
_KEYS = CompiledQuery(Scorer.objects.values_list("phone", "key"), "game")


class Visitor:
    """An actor as one game knows them."""

    def __init__(self, game: Game, actor: Actor) -> None:
        scorer = _SCORER.first(game.pk, actor.phone) if actor.phone else None
        self.key = actor.key or (scorer.key if scorer else "")
        if actor.trusted:
            self.access = Access.MANAGE
        elif game.hosted:
            self.access = host().access(game, actor, self.key)
        else:
            self.access = Access.MANAGE if is_key_of(game, self.key) else Access.NONE
        self.actor = replace(actor, label=str(scorer)) if scorer and not actor.user else actor

    def require(self, access: Access) -> None:
        if self.access < access:
            raise PermissionDenied(_REFUSALS[self.access])


def is_key_of(game: Game, key: str) -> bool:
    return constant_time_compare(game.key, key)


@transaction.atomic
def admit(game: Game, phone: str, key: str) -> None:
    """Remember that this phone showed this key, so that it never has to show it again."""
    lock(game)
    keys = dict(_KEYS.tuples(game.pk))
    if phone not in keys:
        insert_rows([Scorer(game=game, phone=phone, key=key, number=len(keys) + 1)])
    elif keys[phone] != key:
        game.scorers.filter(phone=phone).update(key=key)


@transaction.atomic
def revoke_link(game: Game, *, by: Actor) -> None:
    """Shut every other phone out of a quick game and its rematches."""
    lock(game)
    Visitor(game, by).require(Access.MANAGE)
    game.key = new_key()
    Game.objects.filter(series=game.series).update(key=game.key)
    Scorer.objects.filter(game__series=game.series, phone=by.phone).update(key=game.key)
