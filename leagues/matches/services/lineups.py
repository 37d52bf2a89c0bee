"""Who sits in each seat of a match's games: the rosters, with the night's substitutes."""

from dataclasses import dataclass

from django.db.models import Prefetch

from leagues.clubs.services.players import update_seat_names
from leagues.models import Competition, Match, MatchGame, Player, RosterPlace, Seat
from scoring.engine import Refusal, Rules

PAIR = 2


@dataclass(frozen=True)
class Sitter:
    """`player` is None in a seat of a team that is known only by its name."""

    name: str
    player: Player | None = None
    substitute_for: Player | None = None


Lineup = list[list[Sitter]]


def rules_of(match: Match) -> Rules:
    return Rules.model_validate(match.own_rules or match.stage.rules)


def lineup(match: Match, board: int, rules: Rules) -> Lineup:
    """The sides of a game at one of the match's tables."""
    substitutions = match.night.substitutions.select_related("player")
    stand_ins = {substitution.absent_id: substitution.player for substitution in substitutions}
    sides: Lineup = []
    names = []
    rosters = Prefetch("entries__roster", RosterPlace.objects.select_related("player"))
    for side in match.sides.prefetch_related(rosters):
        players = [player for entry in side.entries.all() for player in entry.players]
        sitters = [_sitter(player, stand_ins.get(player.pk)) for player in players]
        sides.append(at_board(match.stage.competition, sitters, board))
        names.append(side.name)
    return fill_table(sides, names, rules)


def at_board(competition: Competition, roster: list[Sitter], board: int) -> list[Sitter]:
    """A team sends one pair to each of the match's tables."""
    in_teams = competition.entry_kind == Competition.EntryKind.TEAM
    return roster[board * PAIR : (board + 1) * PAIR] if in_teams else roster


def fill_table(sides: Lineup, names: list[str], rules: Rules) -> Lineup:
    """Make the sides equal with seats named for their team, and split them for called partners."""
    size = max(map(len, sides)) or PAIR
    for name, sitters in zip(names, sides, strict=True):
        sitters += [Sitter(f"{name[:90]} {seat + 1}") for seat in range(len(sitters), size)]
    if rules.partners == "called":
        return [[sitter] for across in zip(*sides, strict=True) for sitter in across]
    return sides


def seats(link: MatchGame, sides: Lineup) -> list[Seat]:
    return [
        Seat(
            link=link,
            side=side,
            position=position,
            player=sitter.player,
            substitute_for=sitter.substitute_for,
        )
        for side, sitters in enumerate(sides)
        for position, sitter in enumerate(sitters)
        if sitter.player
    ]


def reseat(match: Match, *, finished_too: bool = False) -> None:
    """Seat the match's games again, after a substitution or a change of roster."""
    for link in match.games.filter(detached=False).select_related("game"):
        if link.game.finished and not finished_too:
            continue
        sides = lineup(match, link.board, Rules.model_validate(link.game.rules))
        if list(map(len, sides)) != list(map(len, link.game.sides)):
            raise Refusal(f"That would change the number of seats in {match}. Reset it first.")
        check_nobody_twice(sides)
        link.seats.all().delete()
        Seat.objects.bulk_create(seats(link, sides))
        update_seat_names(link)


def check_nobody_twice(sides: Lineup) -> None:
    names = [sitter.name for side in sides for sitter in side]
    for name in names:
        if names.count(name) > 1:
            raise Refusal(f"{name} would have two seats at one table. Change the substitute.")


def _sitter(regular: Player, stand_in: Player | None) -> Sitter:
    return Sitter(stand_in.name, stand_in, regular) if stand_in else Sitter(regular.name, regular)
