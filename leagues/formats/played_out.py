"""The places of those who are out of a bracket that is still being played."""

from collections.abc import Sequence

from leagues.formats.advancing import UNDECIDED, Progress, Result, Slot, State, advance


def still_in(progress: Progress) -> set[int]:
    to_play = (m for m in progress.meetings.values() if m.state in {State.WAITING, State.READY})
    slots = (slot for meeting in to_play for slot in meeting.slots if slot.present)
    return {slot.entrant for slot in slots if slot.entrant is not None}


def played_out(progress: Progress, withdrawn: Sequence[int]) -> Progress:
    """The bracket as it ends if every open line is filled and every match is played.

    Who wins those matches makes no difference to the place of anyone who is already out, and
    absences can only raise it. A line that is still open gets an entrant below 0.
    """
    seeds = [Slot(-n) if s == UNDECIDED else s for n, s in enumerate(progress.seeds, start=1)]
    results = {
        number: Result(meeting.entrants, meeting.winner.entrant, not meeting.played)
        for number, meeting in progress.numbered.items()
        if meeting.state is State.DECIDED
    }
    while ready := (progress := advance(progress.plan, seeds, results, withdrawn)).ready:
        for number in ready:
            entrants = progress.numbered[number].entrants
            results[number] = Result(entrants, entrants[0])
    return progress
