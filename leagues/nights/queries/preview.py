"""A proposed round with names on it, and what an organiser should know before publishing it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from pydantic import TypeAdapter

from leagues.competitions.queries import draws_of
from leagues.formats.draw import Draw, Side
from leagues.formats.history import History
from leagues.models import Entry, Stage
from leagues.nights.queries.attention import pads_at_risk
from leagues.nights.services.draws import Proposal, drawing_handler
from leagues.nights.services.options import options_of
from scoring.engine import Refusal

DRAW_JSON = TypeAdapter(Draw)


@dataclass(frozen=True)
class PreviewTable:
    number: int
    sides: list[list[Entry]]


@dataclass(frozen=True)
class Preview:
    proposal: Proposal
    tables: list[PreviewTable]
    out: list[Entry]
    warnings: list[str]
    last_round: int

    @property
    def query(self) -> str:
        return f"?night={self.proposal.day}{'&redraw' if self.proposal.redraw else ''}"

    @property
    def draw_json(self) -> str:
        return DRAW_JSON.dump_json(self.proposal.draw).decode()


def preview_of(stage: Stage, proposal: Proposal) -> Preview:
    draw = proposal.draw
    entries = stage.competition.entries.in_bulk()
    if not entries.keys() >= set(draw.entrants):
        raise Refusal("Someone in that draw is no longer on the list. Draw the round again.")

    def named(side: Side) -> list[Entry]:
        return sorted((entries[entry] for entry in side), key=lambda entry: entry.number)

    tables = [
        PreviewTable(at * stage.tables_per_match + 1, [named(side) for side in table])
        for at, table in enumerate(draw.tables)
    ]
    warnings = [*_repeats(stage, proposal, entries), *_broken_pins(stage, tables)]
    if proposal.redraw and (pads := pads_at_risk(stage, proposal.number)):
        warnings.insert(0, pads)
    left = drawing_handler(stage).rounds_left(proposal.day, proposal.number)
    return Preview(proposal, tables, named(draw.out), warnings, proposal.number + left - 1)


def _repeats(stage: Stage, proposal: Proposal, entries: dict[int, Entry]) -> Iterator[str]:
    earlier = stage.rounds.filter(number__lt=proposal.number)
    whole_entries = stage.handler.fixed_opponents
    history = History(
        draws_of(earlier if whole_entries else earlier.filter(night__date=proposal.day))
    )
    met: dict[int, Counter[int]] = history.opponents if whole_entries else history.partners
    for table in proposal.draw.tables:
        groups = [sum(table, ())] if whole_entries else table
        for one, other in (pair for group in groups for pair in combinations(group, 2)):
            if met[one][other] and not options_of(stage).keep_pairs:
                have = "met" if whole_entries else "been partners tonight"
                yield f"{entries[one]} and {entries[other]} have already {have}."
    for entry in proposal.draw.out:
        if any(history.out[entry] > history.out[other] for other in proposal.draw.seated):
            yield f"{entries[entry]} would sit out again before everyone has had a turn."


def _broken_pins(stage: Stage, tables: list[PreviewTable]) -> Iterator[str]:
    for table in tables:
        numbers = range(table.number, table.number + stage.tables_per_match)
        for entry in (entry for side in table.sides for entry in side):
            if entry.pinned_table and entry.pinned_table not in numbers:
                yield f"{entry} is not at their own table, number {entry.pinned_table}."
