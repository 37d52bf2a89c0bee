"""A game as JSON, for the API and the pad."""

from dataclasses import asdict
from typing import Any

from scoring.lines import line_json
from scoring.models import Game
from scoring.paper import question
from scoring.records import ledger_of


def game_json(game: Game) -> dict[str, Any]:
    """The result and `last` come from one reading of the lines, so they always go together."""
    ledger = ledger_of(game)
    sheet, clash = ledger.sheet, question(ledger)
    return {
        "id": game.pk,
        "rules_name": game.rules_name,
        "rules": game.rules,
        "sides": game.sides,
        "seating": game.seating,
        **sheet.as_json(),
        "lines": [
            {"id": line_id, "line": line_json(line, sheet.start.seating)}
            for line_id, line in (*sheet.lines, *filter(None, [sheet.final]))
        ],
        "last": ledger.last,
        "held": len(ledger.held),
        "clash": asdict(clash) if clash else None,
    }
