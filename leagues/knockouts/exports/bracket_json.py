"""A bracket in the data format of the npm package brackets-manager, version 1.11."""

from collections import Counter
from dataclasses import replace
from enum import IntEnum
from itertools import count
from typing import Any

from leagues.formats import elimination
from leagues.formats.advancing import UNDECIDED, BracketMeeting, State
from leagues.formats.elimination import FINAL, Loser, PlannedMatch, Section, Seed, Source, Spot
from leagues.knockouts.drawing.boxes import BoxGame, Bracket, Play

Json = dict[str, Any]
GROUPS = (Section.WINNERS, Section.LOSERS, Section.THIRD_PLACE, Section.FINALS)


class Status(IntEnum):
    LOCKED = 0
    WAITING = 1
    READY = 2
    RUNNING = 3
    COMPLETED = 4


def manager_data(bracket: Bracket) -> dict[str, list[Json]]:
    """Its six arrays, with any consolation as a second stage.

    A participant's id is their seed less one. Those who are only in the consolation come after.
    """
    entrants = dict.fromkeys(entrant for part in bracket.parts for entrant in part.progress.seeded)
    ids = {entrant: at for at, entrant in enumerate(entrants)}
    names = {e: part.names[e] for part in bracket.parts for e in part.progress.seeded}
    data = {"participant": _participants([names[entrant] for entrant in ids])}
    data |= {table: [] for table in ("stage", "group", "round", "match", "match_game")}
    for part in bracket.parts:
        _add_stage(data, part, ids)
    return data


def _add_stage(data: dict[str, list[Json]], bracket: Bracket, ids: dict[int, int]) -> None:
    plan, stage_id = bracket.plan, len(data["stage"])
    spots = sorted(plan.matches, key=lambda spot: (GROUPS.index(spot.section), *spot[1:]))
    sections = list(dict.fromkeys(spot.section for spot in spots))
    groups = dict(zip(sections, count(len(data["group"]))))
    rounds = dict(zip(dict.fromkeys(spot[:2] for spot in spots), count(len(data["round"]))))
    meetings = _meetings(bracket)
    matches, games = data["match"], data["match_game"]
    for match_id, spot in enumerate(spots, start=len(matches)):
        meeting = meetings[spot]
        play = bracket.plays.get(meeting.planned.number or 0, Play())
        opponents = [_opponent(meeting, side, play, ids) for side in (0, 1)]
        status = _status(meeting, play)
        children = play.best_of if play.best_of > 1 else 0
        matches.append(
            {
                "id": match_id,
                "number": spot.position + 1,
                "stage_id": stage_id,
                "group_id": groups[spot.section],
                "round_id": rounds[spot[:2]],
                "child_count": children,
                "status": status,
                "opponent1": opponents[0],
                "opponent2": opponents[1],
            }
        )
        for at in range(children):
            game = play.games[at] if at < len(play.games) else None
            row = {"id": len(games), "number": at + 1, "stage_id": stage_id, "parent_id": match_id}
            games.append(row | _game(game, opponents, status))
    data["stage"].append(_stage(bracket, stage_id))
    data["group"] += [
        {"id": groups[section], "stage_id": stage_id, "number": number}
        for number, section in enumerate(sections, start=1)
    ]
    data["round"] += [
        {"id": at, "stage_id": stage_id, "group_id": groups[section], "number": number}
        for (section, number), at in rounds.items()
    ]


def _participants(names: list[str]) -> list[Json]:
    uses = Counter(names)
    return [
        {
            "id": at,
            "tournament_id": 0,
            "name": name if name and uses[name] == 1 else f"{name} (seed {at + 1})".lstrip(),
        }
        for at, name in enumerate(names)
    ]


def _stage(bracket: Bracket, stage_id: int) -> Json:
    shape = bracket.plan.shape
    opening = bracket.plays.get(1, Play()).best_of
    losers_ordering = ["natural", *elimination.crossings(shape)] if shape.double else []
    settings = {
        "size": shape.size,
        "seedOrdering": ["inner_outer", *losers_ordering],
        "grandFinal": ("double" if shape.second_final else "simple") if shape.double else "none",
        "consolationFinal": any(spot[0] is Section.THIRD_PLACE for spot in bracket.plan.matches),
        "matchesChildCount": opening if opening > 1 else 0,
    }
    kind = "double_elimination" if shape.double else "single_elimination"
    stage = {"id": stage_id, "tournament_id": 0, "number": stage_id + 1, "name": bracket.title}
    return stage | {"type": kind, "settings": settings}


def _meetings(bracket: Bracket) -> dict[Spot, BracketMeeting]:
    """Our meetings, less any walkover granted while the match that sends the bye is waiting.

    The package grants that when it gets there, and goes wrong if it has been granted already.
    """
    meetings: dict[Spot, BracketMeeting] = {}

    def reached(source: Source) -> bool:
        if isinstance(source, Seed):
            return True
        return meetings[source.of].state in {State.DECIDED, State.WALKOVER}

    for spot, planned in bracket.plan.matches.items():
        meeting = bracket.progress.meetings.get(spot) or _second_final(planned, meetings[FINAL])
        play = bracket.plays.get(planned.number or 0, Play())
        known = [reached(source) for source in planned.sources]
        if not (all(known) or play.games or play.absent):
            one, other = (slot if known[at] else UNDECIDED for at, slot in enumerate(meeting.slots))
            meeting = BracketMeeting(planned, (one, other), State.WAITING)
        meetings[spot] = meeting
    return meetings


def _second_final(planned: PlannedMatch, final: BracketMeeting) -> BracketMeeting:
    """The package keeps one even when it is not played: locked, or a copy of a walkover."""
    if final.state is State.WALKOVER:
        return replace(final, planned=planned)
    return BracketMeeting(planned, (UNDECIDED, UNDECIDED), State.WAITING)


def _opponent(meeting: BracketMeeting, side: int, play: Play, ids: dict[int, int]) -> Json | None:
    slot = meeting.slots[side]
    # Someone who has withdrawn is a bye, except in a walkover that they went through.
    through = slot.entrant is not None and meeting.winner == slot
    if slot.bye and not through:
        return None
    opponent: Json = {"id": None if slot.entrant is None else ids[slot.entrant]}
    if position := _position(meeting.planned, side):
        opponent["position"] = position
    if (score := play.score(side)) is not None:
        opponent["score"] = score
    if side in play.absent:
        opponent["forfeit"] = True
    elif through:
        opponent["result"] = "win"
    elif meeting.state is State.DECIDED:
        opponent["result"] = "loss"
    return opponent


def _position(planned: PlannedMatch, side: int) -> int | None:
    """The seed that a side starts as, or the number in its round of the match it drops from."""
    source = planned.sources[side]
    if isinstance(source, Seed):
        return source.number
    if isinstance(source, Loser) and source.of != FINAL:
        return source.of.position + 1
    return 1 if planned.spot == FINAL and side == 1 else None


def _status(meeting: BracketMeeting, play: Play) -> Status:
    if meeting.state is State.DECIDED:
        return Status.COMPLETED
    if meeting.state is State.READY:
        return Status.RUNNING if play.games else Status.READY
    if any(slot.bye for slot in meeting.slots) or not meeting.entrants:
        return Status.LOCKED
    return Status.WAITING


def _game(game: BoxGame | None, opponents: list[Json | None], match_status: Status) -> Json:
    sides = [opponent and {"id": opponent["id"]} for opponent in opponents]
    if game is None:
        over = match_status is Status.COMPLETED
        status = Status.LOCKED if over else min(match_status, Status.READY)
    else:
        status = Status.RUNNING if game.winner is None else Status.COMPLETED
        for at, side in enumerate(filter(None, sides)):
            if game.totals:
                side["score"] = game.totals[at]
            if game.winner is not None:
                side["result"] = "win" if game.winner == at else "loss"
    return {"status": status, "opponent1": sides[0], "opponent2": sides[1]}
