"""Who sits where in a round, by name, for people who are looking for their own."""

from dataclasses import dataclass

from leagues.display.agenda import StandIns
from leagues.services.match.listings import ListedMatch
from scoring.engine.wording import listed


@dataclass(frozen=True)
class Sitter:
    name: str
    # Empty for someone with no table: they are out this round, or waiting for one.
    table: str
    plays: bool
    note: str


def sitters(matches: list[ListedMatch], stand_ins: StandIns) -> list[Sitter]:
    found = []
    for match in matches:
        plays = match.is_contested
        for side in (side for side in match.sides if not side.absent):
            for entry in side.entries:
                partners = " & ".join(other.name for other in side.entries if other is not entry)
                notes = [f"with {partners}"] if partners and plays else []
                notes += stand_ins.get((match.night, entry.id), [])
                table = listed(match.tables, "&") if plays else ""
                found.append(Sitter(entry.name, table, plays, " · ".join(notes)))
    return sorted(found, key=lambda sitter: sitter.name.casefold())
