"""What an entry is told when it has no match: what it waits for, or where it finished."""

from django.contrib.humanize.templatetags.humanize import ordinal
from django.template.defaultfilters import pluralize

from leagues.formats.consolation import Takes
from leagues.knockouts.queries import BracketState, settings_of
from leagues.models import Stage
from leagues.public.whereabouts.answer import Whereabouts
from leagues.public.whereabouts.event import Event


def without_a_match(event: Event, entry: int) -> Whereabouts:
    stage = event.desk.stage
    if stage.handler.is_bracket and stage.status != Stage.Status.PLANNED:
        return _after_a_bracket(event, entry)
    if entry in event.withdrawn:
        return _told("Withdrawn", "To play again, see the organiser.")
    if stage.status == Stage.Status.FINISHED or event.competition.archived:
        return _told(_finished(event, entry) or "Play is over")
    if not stage.handler.has_draw:
        return _told("No game just now", "Scan a free table’s card, or ask at the desk.")
    if stage.status == Stage.Status.PLANNED:
        return _told("Not started yet", "Your table will show here as soon as it is known.")
    return (_after_a_schedule if stage.handler.has_schedule else _between_rounds)(event, entry)


def _told(headline: str, *notes: str) -> Whereabouts:
    return Whereabouts(headline, tuple(filter(None, notes)))


def _finished(event: Event, entry: int) -> str:
    place = event.table_places.get(entry)
    return f"Finished {place[0].lower()}{place[1:]}" if place else ""


def _still_to_finish(event: Event) -> str:
    left = event.left_to_play
    return f"{left} {pluralize(left, 'match is,matches are')} still to finish."


def _between_rounds(event: Event, entry: int) -> Whereabouts:
    if event.left_to_play:
        return _told("No game just now", _still_to_finish(event))
    night, following = event.desk.night, event.desk.next_stage
    stands = ""
    if following and entry in event.table_places:
        through, level = event.cut
        fate = "go through to" if entry in through else "do not go through to"
        fate = "are level for the last place in" if entry in level else fate
        stands = f"As the table stands, you {fate} {following}."
    if night and night.finished:
        return _told("Tonight’s play is over", stands)
    return _told("No game just now", "If another round is drawn, your table shows here.", stands)


def _after_a_schedule(event: Event, entry: int) -> Whereabouts:
    if event.left_to_play:
        return _told("No more matches to play", _still_to_finish(event))
    finished, following = _finished(event, entry), event.desk.next_stage
    if following is None:
        return _told(finished or "No more matches to play")
    through, level = event.cut
    place = finished and f"{finished}."
    if entry in level:
        return _told("Level for the last place", place, "The organiser decides who goes through.")
    if entry in through:
        return _told(f"Through to {following}", place, "Your table shows here once it starts.")
    has_flight = settings_of(following).consolation is Takes.MISSED_CUT
    consolation = "There is a consolation for those who miss the cut." * has_flight
    return _told(f"Not through to {following}", place, consolation)


def _after_a_bracket(event: Event, entry: int) -> Whereabouts:
    """The latest thing that happened to them is the headline, and earlier ones are notes."""
    played_in = [
        bracket
        for bracket in event.brackets.values()
        if entry in bracket.progress.seeded and _took_part(event, entry, bracket)
    ]
    results = [_result_in(event, entry, bracket) for bracket in reversed(played_in)]
    in_the_table = _finished(event, entry)
    if not played_in or played_in[0].stage.handler.is_consolation:
        missed = "Not through to" if in_the_table else "Not in"
        results.append(f"{missed} {event.desk.stage}")
        results += [in_the_table] if in_the_table else []
    if entry in event.withdrawn and event.desk.running:
        results.insert(0, "Withdrawn")
    headline, *earlier = results
    last = _last_match(event, entry, played_in[-1].stage) if played_in else ""
    then = ""
    if played_in and _is_filling(played_in[-1]):
        is_placed = entry in event.bracket_places[played_in[-1].stage.number]
        then = "That place can still rise, if others do not stay to play." * is_placed
    elif not (played_in or in_the_table or entry in event.withdrawn) and event.desk.running:
        then = "To play in it, ask at the desk."
    return _told(headline, last, then, *(f"{words}." for words in earlier))


def _is_filling(bracket: BracketState) -> bool:
    """A consolation ranks only those who play in it, so its size is not known until it ends."""
    return bracket.stage.handler.is_consolation and not bracket.progress.finished


def _took_part(event: Event, entry: int, bracket: BracketState) -> bool:
    """Someone who is left out of the consolation keeps a line in it, as a bye."""
    stage = bracket.stage
    played = event.last_played.get((stage.number, entry))
    is_left_out = entry in bracket.withdrawn and (played is None or played.has_withdrawal)
    is_placed = entry in event.bracket_places[stage.number]
    return is_placed or not (stage.handler.is_consolation and is_left_out)


def _result_in(event: Event, entry: int, bracket: BracketState) -> str:
    stage, places = bracket.stage, event.bracket_places[bracket.stage.number]
    is_second = stage.handler.is_consolation
    if entry == bracket.progress.champion:
        return "Consolation winner" if is_second else "Champion"
    if (place := places.get(entry)) is None:
        return "Out of the consolation" if is_second else "Knocked out"
    joint = "joint " * (event.place_counts[stage.number, place] > 1)
    among = f" of {len(places) if is_second else len(bracket.progress.seeded)}"
    if _is_filling(bracket):
        among = ""
    has_two = len(event.brackets) > 1
    where = " in the consolation" if is_second else " in the main bracket" * has_two
    return f"Finished {joint}{ordinal(place)}{among}{where}"


def _last_match(event: Event, entry: int, stage: Stage) -> str:
    match = event.last_played.get((stage.number, entry))
    if match is None or match.has_withdrawal:
        return ""
    own, other = sorted(match.sides, key=lambda side: entry not in side.entry_ids)
    what = "forfeited" if own.absent else f"{'beat' if own.won else 'lost to'} {other.label}"
    return f"{match.round_name}: {what}."
