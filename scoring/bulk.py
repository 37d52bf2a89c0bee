"""Unsaved games, for imports. The engine checks each; no host is called."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scoring.actors import Actor
from scoring.engine import Line, Rules
from scoring.ledger import Ledger
from scoring.lines import read_line
from scoring.models import Game, Hand
from scoring.records import hands_for
from scoring.services.games import Sides, new_game
from scoring.services.lines import slip
from scoring.sheets import Sheet


@dataclass(frozen=True)
class Draft:
    """A game that is not saved yet, but already has its id, totals and winners."""

    game: Game
    hands: list[Hand]


def finished_game(
    rules: Rules,
    sides: Sides,
    totals: Sequence[int],
    *,
    rules_name: str,
    by: Actor,
    winner: int | Sequence[int] | None = None,
    time: bool = False,
    overrule_note: str = "",
    hosted: bool = True,
) -> Draft:
    """A game known only by its totals or, with none, by its `winner`. Or a `Refusal`."""
    game = new_game(rules, sides, rules_name=rules_name, hosted=hosted)
    ledger = Ledger(Sheet.blank(game))
    ledger.write(slip(totals, winner, time, overrule_note), by.label)
    return Draft(game, hands_for(game, ledger))


def played_game(
    rules: Rules,
    sides: Sides,
    lines: Iterable[object],
    *,
    rules_name: str,
    by: Actor,
    first_dealer: str | None = None,
    hosted: bool = True,
) -> Draft:
    """A game with these lines, which are the engine's or their JSON, or a `Refusal`."""
    game = new_game(rules, sides, rules_name=rules_name, hosted=hosted, first_dealer=first_dealer)
    ledger = Ledger(Sheet.blank(game))
    seating = ledger.sheet.start.seating
    for line in lines:
        ledger.write(line if isinstance(line, Line) else read_line(line, seating), by.label)
    return Draft(game, hands_for(game, ledger))
