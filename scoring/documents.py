"""A game as JSON, for the API and the pad."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from scoring.clash_question import clash_question
from scoring.engine import Rules, rulebook
from scoring.engine.wording import listed
from scoring.ledger import Ledger, State
from scoring.lines import Correction, Undo, line_json
from scoring.models import Game
from scoring.records import ledger_of


def pad_json(game: Game) -> dict[str, Any]:
    """Adds what the pad cannot work out: the rules in words, and points from six tricks."""
    ledger = ledger_of(game)
    document, rules = game_json(game, ledger), ledger.sheet.start.rules
    for written, row in zip(document["lines"], ledger.sheet.rows, strict=False):
        if row.ruling:
            # Only a moon can need every trick, and then only `made` depends on it.
            written["line"] |= {"points": row.points, "all_tricks": bool(row.made)}
    return document | _history(ledger) | {"house_rules": house_rules(rules)}


def _history(ledger: Ledger) -> dict[str, Any]:
    """What Undo would reverse, and what became of the lines that are not on the sheet."""
    seating = ledger.sheet.start.seating
    applied = [record for record in ledger.records if record.state == State.APPLIED]
    was_changed = any(isinstance(record.line, Undo | Correction) for record in applied)
    log = applied if was_changed else []  # Otherwise it would repeat `lines`.
    return {
        "log": [{"id": record.line_id, "line": line_json(record.line, seating)} for record in log],
        "held_ids": list(ledger.held),
        "same_as": {
            str(record.line_id): record.same_as
            for record in ledger.records
            if record.same_as and record.state != State.HELD
        },
    }


@lru_cache(maxsize=64)
def house_rules(rules: Rules) -> list[dict[str, str]]:
    points = (f"{p.label} ({p.value})" if p.value > 1 else p.label for p in rules.points)
    sections = {
        "Points": [f"{listed(points)}."],
        "Bidding": rulebook.the_bidding(rules),
        "Scoring": rulebook.the_scoring(rules),
        "The end": rulebook.the_end(rules),
        "The deal": rulebook.the_deal(rules),
        "The play": rulebook.the_play(rules),
    }
    return [{"title": title, "text": " ".join(text)} for title, text in sections.items()]


def game_json(game: Game, ledger: Ledger | None = None) -> dict[str, Any]:
    """The result and `last` come from one reading of the lines, so they always go together."""
    ledger = ledger or ledger_of(game)
    sheet, clash = ledger.sheet, clash_question(ledger)
    return {
        "id": game.pk,
        "rules_name": game.rules_name,
        "rules": game.rules,
        "sides": game.sides,
        "seating": game.seating,
        "dealer_change": game.dealer_change,
        **sheet.as_json(),
        "lines": [
            {"id": line_id, "line": line_json(line, sheet.start.seating)}
            for line_id, line in (*sheet.lines, *filter(None, [sheet.final]))
        ],
        "last": ledger.last,
        "held": len(ledger.held),
        "clash": asdict(clash) if clash else None,
    }
