"""After the last hand: confirming the result, and moving on."""

from datetime import timedelta
from uuid import UUID

from pitchleague.plumbing.compiled import CompiledQuery
from scoring.actors import Actor
from scoring.host import Access, Confirmation, NextGame, host
from scoring.models import Game
from scoring.services.access import Visitor
from scoring.services.games import rematch_of, start_rematch
from scoring.services.locks import host_transaction, lock

_ONE_SITTING = timedelta(hours=3)
_WITH_HELD_LINES = CompiledQuery(
    Game.objects.filter(held__gt=0).order_by("-created_at", "-pk"),
    *("scorers__phone", "created_at__lt"),
)


def next_step(game: Game, visitor: Visitor) -> str:
    """The label of the button that leads on from this game, if there is anywhere to go."""
    if visitor.access is Access.NONE or (visitor.access is Access.SCORE and not game.finished):
        return ""
    if game.hosted:
        if host().next_games(game, visitor.key):
            return "Go to the next game"
        return "Start a new game" if new_game_url(game, visitor) else ""
    if rematch_of(game):
        return "Go to the rematch"
    return "Rematch" if game.finished else ""


def new_game_url(game: Game, visitor: Visitor) -> str:
    is_offered = game.hosted and game.finished and visitor.access is not Access.NONE
    return host().new_game_url(game, visitor.key) if is_offered else ""


def where_next(game: Game) -> list[str]:
    return host().where_next(game) if game.hosted and game.finished else []


def unsettled_before(game: Game, visitor: Visitor) -> UUID | None:
    """An earlier game of this phone's with held lines, which can arrive after it has moved on."""
    if visitor.access < Access.SCORE or not visitor.actor.phone or game.series == game.pk:
        return None
    found = _WITH_HELD_LINES.all(visitor.actor.phone, game.created_at)
    held = next((earlier for earlier in found if earlier.series == game.series), None)
    if held and game.hosted and held.created_at <= game.created_at - _ONE_SITTING:
        return None  # Anything older, or closed to this phone, is the organiser's to settle.
    return held.pk if held and Visitor(held, visitor.actor).access >= Access.SCORE else None


def next_games(game: Game, visitor: Visitor) -> list[NextGame]:
    visitor.require(Access.LATE)
    return host().next_games(game, visitor.key) if game.hosted else []


def move_on(game: Game, visitor: Visitor, choice: str = "") -> Game | None:
    """The game to go on to. None if there is none, or if the visitor has to choose among them."""
    visitor.require(Access.LATE)
    if not game.hosted:
        return start_rematch(game) if game.finished else rematch_of(game)
    if not choice:
        choice = next((each.id for each in next_games(game, visitor) if each.same_people), "")
    return host().open_next(game, visitor.key, choice) if choice else None


def answer_result(game: Game, *, agreed: bool, version: int, by: Actor) -> bool:
    """Confirm or dispute a hosted game's result. False if it has changed since it was shown."""
    with host_transaction(game):
        lock(game)
        visitor = Visitor(game, by)
        visitor.require(Access.LATE)
        if game.version != version or not game.hosted:
            return False
        # A result can be answered for longer than it can be changed.
        may_change = visitor.access >= Access.SCORE
        if may_change or host().occasion(game).confirmation is Confirmation.WANTED:
            host().confirm(game, visitor.actor, agreed=agreed)
    return True
