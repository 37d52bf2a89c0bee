"""Starting games, naming their seats, and removing those that were never played."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from scoring.engine import Code, Refusal, Rules, Scoreboard
from scoring.models import Game, Hand
from scoring.services.locks import lock
from scoring.sheets import rules_of

Sides = Sequence[Sequence[str]]

UNPLAYED_GAMES_KEPT = timedelta(days=30)


def new_game(
    rules: Rules, sides: Sides, *, rules_name: str, hosted: bool, first_dealer: str | None = None
) -> Game:
    """An unsaved game with an empty sheet, or a `Refusal` if these sides cannot play."""
    board = Scoreboard.start(rules, sides, first_dealer)
    first, seats = board.seats.index(board.dealer), len(board.seats)
    game = Game(
        rules=rules.as_json(),
        rules_name=rules_name,
        sides=[list(side) for side in sides],
        seating=[(first + step) % seats for step in range(seats)],
        hosted=hosted,
        totals=[0] * len(sides),
        sets=[0] * len(sides),
    )
    game.series = None if hosted else game.pk
    return game


def start_game(
    rules: Rules,
    sides: Sides,
    *,
    rules_name: str,
    hosted: bool = False,
    first_dealer: str | None = None,
) -> Game:
    game = new_game(rules, sides, rules_name=rules_name, hosted=hosted, first_dealer=first_dealer)
    game.save(force_insert=True)
    return game


@transaction.atomic
def start_rematch(game: Game) -> Game:
    """The quick game after this one. Two phones that both ask get the same rematch."""
    lock(game)
    rematch = rematch_of(game)
    if rematch is None:
        rematch = new_game(rules_of(game), game.sides, rules_name=game.rules_name, hosted=False)
        rematch.seating = [*game.seating[1:], game.seating[0]]
        rematch.series, rematch.key = game.series, game.key
        rematch.save(force_insert=True)
    return rematch


def rematch_of(game: Game) -> Game | None:
    """The newest game of the series, unless that is this one."""
    later = Game.objects.filter(series=game.series, created_at__gt=game.created_at)
    return later.order_by("created_at").last()


def rename_seats(game: Game, sides: Sides) -> None:
    """Change the names on the sheet. Lines name seats, so they need no change."""
    if [len(side) for side in sides] != [len(side) for side in game.sides]:
        raise Refusal("A game that has started cannot gain or lose players.", code=Code.BAD_SIDES)
    Scoreboard.start(rules_of(game), sides)
    game.sides = [list(side) for side in sides]
    Game.objects.filter(pk=game.pk).update(sides=game.sides, version=F("version") + 1)


def remove_unplayed_games() -> None:
    """Delete the old quick games to which no line was ever sent."""
    unplayed = Game.objects.filter(
        ~Exists(Hand.objects.filter(game=OuterRef("pk"))),
        hosted=False,
        created_at__lt=timezone.now() - UNPLAYED_GAMES_KEPT,
    )
    while True:
        with transaction.atomic():
            locked = list(unplayed.select_for_update().values_list("pk", flat=True)[:500])
            if not locked:
                return
            # A first line may have been saved while this waited for a lock, so ask again.
            unplayed.filter(pk__in=locked).delete()
