"""A chart for numbered entrants, to print and pin on the wall. It needs no club."""

from dataclasses import dataclass
from enum import StrEnum

from leagues.formats.draw import Draw, History, Spare
from leagues.formats.rotation import MAX_PLAYERS, Rotation, full_length
from leagues.formats.round_robin import MAX_CYCLES, round_robin
from leagues.limits import ENTRIES_IN_A_COMPETITION
from scoring.engine import Refusal


class Kind(StrEnum):
    ROTATION = "rotation"
    ROUND_ROBIN = "round-robin"


@dataclass(frozen=True, slots=True)
class Chart:
    """`summary` says how even the chart is, as counted from its rounds."""

    title: str
    summary: str
    rounds: tuple[Draw, ...]


def make_chart(
    kind: Kind, count: int, rounds: int | None = None, spare: Spare = Spare.SIT_OUT
) -> Chart:
    """The chart for entrants 1 to `count`, in full unless a number of `rounds` is given."""
    most = MAX_PLAYERS if kind is Kind.ROTATION else ENTRIES_IN_A_COMPETITION
    if not 2 <= count <= most:
        raise Refusal(f"A {kind} chart seats from one table's worth up to {most}, not {count}.")
    entrants = range(1, count + 1)
    if kind is Kind.ROUND_ROBIN:
        return _round_robin_chart(entrants, rounds)
    drawn = Rotation(spare=spare).draw(entrants, full_length(count) if rounds is None else rounds)
    return Chart(f"Changing partners for {count} players", _fairness(drawn, entrants), drawn)


def _round_robin_chart(entrants: range, rounds: int | None) -> Chart:
    cycle = len(entrants) - 1 + len(entrants) % 2
    rounds = cycle if rounds is None else rounds
    if not 1 <= rounds <= cycle * MAX_CYCLES:
        raise Refusal(f"Ask for 1 to {cycle * MAX_CYCLES} rounds, not {rounds}.")
    cycles = -(-rounds // cycle)
    summary = f"Everyone meets {'at most ' if rounds % cycle else ''}{_times(cycles)}."
    drawn = round_robin(entrants, cycles)[:rounds]
    return Chart(f"Round robin for {len(entrants)} teams", summary, drawn)


def _fairness(rounds: tuple[Draw, ...], players: range) -> str:
    history = History(rounds)
    partnered = [history.partners[a][b] for a in players for b in range(1, a)]
    opposed = [history.opponents[a][b] for a in players for b in range(1, a)]
    out = [history.out[player] for player in players]
    summary = (
        f"Any two players are partners {_range(partnered)} and opponents {_range(opposed)}."
        if any(partnered)
        else f"Any two players are opponents {_range(opposed)}."
    )
    return f"{summary} Each sits out {_range(out)}." if any(out) else summary


def _range(counts: list[int]) -> str:
    return ("exactly " if min(counts) == max(counts) else "at most ") + _times(max(counts))


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
