"""Finds the file's games that another of the club's competitions has, so that they rate once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from uuid import UUID

from leagues.files.services.plan import Plan
from leagues.files.services.planned_matches import PlannedGame
from leagues.models import MatchGame, Seat
from scoring.engine.wording import counted

# A game's date, and each player with their side's points.
_Sheet = tuple[date, frozenset[tuple[int, int]]]


def mark_copies(plan: Plan) -> None:
    wanted: defaultdict[_Sheet, list[PlannedGame]] = defaultdict(list)
    for game in (g for part in plan.parts for match in part.matches for g in match.games.values()):
        sides = zip(game.lineup, game.sheet.draft.game.totals, strict=True)
        seats = [(who.player.pk, points) for side, points in sides for who in side if who.player]
        if seats and all(pk for pk, _ in seats):
            wanted[game.night, frozenset(seats)].append(game)
    copies = 0
    for original, sheet in _played_elsewhere(plan, [night for night, _ in wanted]):
        if games := wanted.get(sheet):
            games.pop().copy_of = original
            copies += 1
    if copies:
        plan.report.note(
            f"Another competition of {plan.club} has {counted(copies, 'game')} with the same date, "
            "players and score. Ratings and the club's statistics count each only once."
        )


def _played_elsewhere(plan: Plan, nights: list[date]) -> Iterable[tuple[UUID, _Sheet]]:
    if not nights or not plan.competition:
        return []
    links = MatchGame.objects.filter(
        competition__club=plan.club,
        counted=True,
        copy_of=None,
        date__range=(min(nights), max(nights)),
    ).exclude(competition=plan.competition.pk or 0)
    seated = defaultdict(list)
    seats = Seat.objects.filter(link__in=links.values("pk")).order_by()
    for link, side, player in seats.values_list("link", "side", "player"):
        seated[link].append((side, player))
    rows = links.order_by("pk").values_list("pk", "game", "date", "game__totals")
    return (
        (game, (night, frozenset((player, totals[side]) for side, player in seated[link])))
        for link, game, night, totals in rows
    )
