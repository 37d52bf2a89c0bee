"""Brings a knockout's matches into line with its results. Call these inside `competition_write`."""

from collections import defaultdict
from collections.abc import Mapping

from leagues.core.log import log, match_words
from leagues.core.refusals import NeedsReset
from leagues.formats.advancing import BracketMeeting, Slot
from leagues.formats.advancing import State as MeetingState
from leagues.formats.elimination import SECOND_FINAL
from leagues.knockouts.queries.bracket_state import (
    BracketState,
    MatchToAdvance,
    load_bracket,
)
from leagues.knockouts.services.bracket_matches import (
    add_second_final,
    remove_matches,
    set_finals_apart,
)
from leagues.knockouts.services.table_queue import call_to_tables
from leagues.matches.queries import list_matches
from leagues.matches.services.matches import detach_games, score_line
from leagues.models import Match, MatchSide, Round, Stage
from scoring.actors import Actor

State = MatchSide.State

_STATUS = {
    MeetingState.WAITING: Match.Status.WAITING,
    MeetingState.READY: Match.Status.READY,
    MeetingState.WALKOVER: Match.Status.FINISHED,
}


def advance_bracket(stage: Stage, *, by: Actor) -> None:
    """Move winners on, drop losers, grant walkovers and fill the free tables.

    It never undoes a match that has begun between sides who are both still here: that raises
    `NeedsReset`, and the change that led to it is rolled back.
    """
    stage.refresh_from_db(fields=["status", "format", "options", "rules"])
    if stage.status == Stage.Status.PLANNED:
        return
    state = load_bracket(stage)
    progress = state.progress
    meetings = dict(progress.numbered)
    begun = {number: state.entrants(m) for number, m in state.matches.items() if m.begun}
    if displaced := progress.displaced(begun):
        matches = list_matches(stage.matches.filter(number__in=displaced), with_games=False)
        raise NeedsReset({match.id: match.versus for match in matches})

    second = progress.meetings.get(SECOND_FINAL)
    if second and second.planned.number and not second.entrants:
        del meetings[second.planned.number]
    elif second and second.planned.number not in state.matches:
        add_second_final(stage, progress.plan)
        state = load_bracket(stage)

    stale = {
        number: match
        for number, match in state.matches.items()
        if number not in meetings or not _agrees(match, meetings[number])
    }
    _set_aside(state, stale, by)
    refilled = {number: match for number, match in stale.items() if number in meetings}
    _fill(refilled, meetings)
    if unwanted := [match.pk for number, match in stale.items() if number not in meetings]:
        remove_matches(stage, unwanted)
    if any(progress.plan.is_final(meetings[number].planned.spot) for number in refilled):
        set_finals_apart(stage, progress.plan)
    call_to_tables(state, stale.keys())
    _open_or_close(state, by)


def _side_state(slot: Slot) -> State:
    if slot.entrant is None:
        return State.BYE if slot.bye else State.UNDECIDED
    return State.WITHDRAWN if slot.bye else State.PRESENT


def _agrees(match: MatchToAdvance, meeting: BracketMeeting) -> bool:
    return meeting.state is MeetingState.DECIDED or all(
        side.entry == slot.entrant
        and _side_state(slot) == (State.PRESENT if side.state == State.FORFEIT else side.state)
        for side, slot in zip(match.sides, meeting.slots, strict=True)
    )


def _set_aside(state: BracketState, stale: Mapping[int, MatchToAdvance], by: Actor) -> None:
    """Detach the games of matches whose sides are about to change."""
    contested = [match.pk for match in stale.values() if match.contested]
    for match in state.stage.matches.filter(pk__in=contested, games__detached=False).distinct():
        if stale[match.number].begun:
            words = [*match_words(match), ": abandoned."]
            log(state.stage.competition, by, *words, before=score_line(match))
        detach_games(match)


def _fill(stale: Mapping[int, MatchToAdvance], meetings: Mapping[int, BracketMeeting]) -> None:
    """Write what `matches.settle` would, for hundreds of matches in a handful of queries."""
    place = MatchSide.entries.through
    statuses, sides, places = defaultdict(list), defaultdict(list), []
    for number, match in stale.items():
        meeting = meetings[number]
        statuses[_STATUS[meeting.state]].append(match.pk)
        for side, slot in zip(match.sides, meeting.slots, strict=True):
            won = slot.present and meeting.state is MeetingState.WALKOVER
            sides[_side_state(slot), won].append(side.pk)
            if slot.entrant:
                places.append(place(matchside_id=side.pk, entry_id=slot.entrant))
    for status, ids in statuses.items():
        Match.objects.filter(pk__in=ids).update(status=status, confirmation="", table=None)
    for (side_state, won), ids in sides.items():
        place.objects.filter(matchside__in=ids).delete()
        MatchSide.objects.filter(pk__in=ids).update(
            state=side_state, won=won, games_won=0, points=0
        )
    place.objects.bulk_create(places)


def _open_or_close(state: BracketState, by: Actor) -> None:
    stage, over = state.stage, state.progress.finished
    status = Stage.Status.FINISHED if over else Stage.Status.RUNNING
    if stage.status == status:
        return
    stage.status = status
    stage.save(update_fields=["status"])
    stage.rounds.update(status=Round.Status.CLOSED if over else Round.Status.OPEN)
    if champion := state.progress.champion:
        log(stage.competition, by, stage.competition.entries.get(pk=champion), f" won {stage}.")
