"""What an entry is told while it has a match to play, to wait for or to confirm."""

from dataclasses import replace
from datetime import timedelta
from math import inf
from zoneinfo import ZoneInfo

from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as formatted

from leagues.formats.consolation import feeds_of
from leagues.formats.elimination import Seed, Winner
from leagues.matches.agenda import substitutes_in
from leagues.matches.cards import ABSENCES, match_url
from leagues.matches.queries import ListedMatch
from leagues.models import Match
from leagues.planning.queries import clock_time
from leagues.public.whereabouts.answer import Whereabouts
from leagues.public.whereabouts.event import Event


def with_a_match(event: Event, entry: int) -> Whereabouts | None:
    ahead, unconfirmed = event.ahead.get(entry, []), event.unconfirmed.get(entry)
    if seated := event.seated.get(entry):
        found = (_to_confirm if seated.finished else _at_a_table)(event, entry, seated)
    elif entry in event.waiting:
        found = _in_the_queue(event, entry)
    elif ahead:
        found = _next_match(event, entry, ahead[0])
    else:
        return _to_confirm(event, entry, unconfirmed) if unconfirmed else None
    if unconfirmed and unconfirmed.id != found.match:
        found = replace(found, notes=(*found.notes, "Your last result is still to be confirmed."))
    if seated or entry in event.waiting:
        # The queue decides the order of the rest of tonight's.
        night, later = event.desk.today, [m for m in ahead if m.night > event.desk.today][:1]
    else:
        night, later = ahead[0].night, ahead[1:]
    return replace(found, later=tuple(_later(m, entry, m.night == night) for m in later))


def _about(event: Event, entry: int, match: ListedMatch, headline: str, *notes: str) -> Whereabouts:
    sitting_in = ", ".join(substitutes_in(match, event.stand_ins))
    has_opponents = match.is_contested and match.status != Match.Status.WAITING
    return Whereabouts(
        headline,
        tuple(
            filter(None, [*notes, f"Sitting in: {sitting_in}" * bool(sitting_in and has_opponents)])
        ),
        match=match.id,
        url=match_url(event.competition, match) if has_opponents else "",
        when=" · ".join(filter(None, [formatted(match.night, "l, M j"), match.round_name])),
        partners=match.partners_of(entry),
        opponents=match.opponents_of(entry) if has_opponents else "",
        details=event.timetable.on(match.night, match),
    )


def _at_a_table(event: Event, entry: int, match: ListedMatch, *notes: str) -> Whereabouts:
    found = replace(_about(event, entry, match, match.where, *notes), tables=match.tables)
    return _with_scoring(event, match, found)


def _with_scoring(event: Event, match: ListedMatch, found: Whereabouts) -> Whereabouts:
    by_card = bool(match.table) and match.id in event.open_to_cards
    in_play = event.games_in_play.get(match.id, [])
    if not (by_card or match.night == event.desk.today):
        return found
    # A team at two tables has two games, and the match's page lists both.
    url = reverse("game", args=in_play) if len(in_play) == 1 else found.url if in_play else ""
    return replace(found, scored_by="card" if by_card else "organiser", game_url=url)


def _to_confirm(event: Event, entry: int, match: ListedMatch) -> Whereabouts:
    winners = [side for side in match.sides if side.won]
    if match.disputed:
        headline, note = "Result disputed", "Please see the organiser."
    elif len(winners) == 1 and entry in winners[0].entry_ids:
        headline = "Result to be confirmed"
        note = "You won. The other side confirms it on the score pad, or the desk does."
    else:
        headline, note = "Result to be confirmed", "Confirm or dispute it on the score pad."
    tables = match.tables if entry in event.seated else ()
    held = f"{match.where} cannot be used until then." if tables and not match.disputed else ""
    return replace(_about(event, entry, match, headline, note, held), tables=tables)


def _in_the_queue(event: Event, entry: int) -> Whereabouts:
    queue, own = event.desk.queue, event.waiting[entry]
    match = min(own, key=lambda m: (event.waits.get(m.id, inf), bool(queue.held_up_by(m))))
    if entry in queue.away:
        return _about(event, entry, match, "Marked away", "Check in at the desk to be called.")
    notes = [_wait(event, match), *(f"{reason}." for reason in queue.held_up_by(match))]
    if pin := queue.pinned_table(match):
        notes.append(f"This match waits for table {pin}.")
    if queue.paused:
        notes.append("Play is paused, so no match is being called.")
    if len(own) > 1:
        notes.append(f"You have {len(own)} matches left to play.")
    found = _about(event, entry, match, "Waiting for a table", *notes)
    return replace(found, probable=len(own) > 1)


def _next_match(event: Event, entry: int, match: ListedMatch) -> Whereabouts:
    today = event.desk.today
    if match.status == Match.Status.WAITING:
        notes = [_awaited(event, entry, match), _wait(event, match)]
        return _about(event, entry, match, "Waiting for an opponent", *notes)
    if not match.is_contested:
        absent = (side for side in match.sides if side.absent and side.name)
        notes = [f"A walkover: {side.name} ({ABSENCES[side.state]})." for side in absent]
        return _about(event, entry, match, "No game this round", *notes)
    if event.desk.stages[match.stage].handler.queues_for_tables:
        if match.night > today:
            headline = f"Next on {formatted(match.night, 'M j')}"
            return _about(event, entry, match, headline, "Tables are called on the night.")
        note = "The organiser will say when this match is played."
        return _about(event, entry, match, "Play has stopped", note)
    overdue = "This match has no result yet." * (match.night < today and not match.playing)
    if not match.table:
        return _with_scoring(event, match, _about(event, entry, match, "No table yet", overdue))
    return _at_a_table(event, entry, match, overdue)


def _wait(event: Event, match: ListedMatch) -> str:
    """With the time of day, which stays right while a page waits for its next update."""
    if not (minutes := event.waits.get(match.id)):
        return ""
    now = timezone.localtime(timezone=ZoneInfo(event.competition.club.time_zone))
    then = now + timedelta(minutes=minutes)
    then += timedelta(minutes=-then.minute % 5)
    return f"Expect to wait about {minutes} minutes, until around {clock_time(then)}"


def _awaited(event: Event, entry: int, match: ListedMatch) -> str:
    """Where the other side of a bracket's match comes from."""
    bracket = event.brackets.get(match.stage)
    planned = bracket.progress.plan.numbered.get(match.number) if bracket else None
    if not (bracket and planned):  # The bracket was drawn again between two queries.
        return ""
    origin = planned.origins[entry in match.sides[0].entry_ids]
    if not isinstance(origin, Seed):
        number = bracket.progress.plan.matches[origin.of].number or 0
        who = "winner" if isinstance(origin, Winner) else "loser"
        return f"You play the {who} of {_feeder(event, match.stage, number)}."
    if bracket.fed_by:
        number = feeds_of(bracket.fed_by.plan)[origin.number - 1].match.number or 0
        if number in bracket.fed_by.ready:
            feeder = _feeder(event, event.desk.stage.number, number)
            return f"In the consolation, your opponent depends on {feeder}."
    return "In the consolation, your opponent will come from the main bracket."


def _feeder(event: Event, stage: int, number: int) -> str:
    match = event.numbered.get((stage, number))
    if match is None:
        return f"match {number}, whose sides are not known yet"
    if match.finished:
        return f"{match.versus}, whose result is not confirmed yet"
    is_called = match.id in event.desk.queue.called_at
    return f"{match.versus}, {f'at {match.where.lower()}' if is_called else 'not yet called'}"


def _later(match: ListedMatch, entry: int, same_night: bool) -> str:
    partners, opponents = match.partners_of(entry), match.opponents_of(entry)
    parts = [match.where.lower(), partners and f"with {partners}", f"against {opponents}"]
    parts.append(match.own_time_and_place)
    what = ", ".join(filter(None, parts)) if opponents else "a round off"
    return f"{'Then' if same_night else formatted(match.night, 'D, M j')}: {what}"
