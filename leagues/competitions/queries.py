"""Reads a stage's field and its rounds."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from django.db.models import F, Max, Min, Q, QuerySet

from leagues.core.names import division_sort_key
from leagues.core.tonight import NightState, night_made_on, nights_with_states, tonights_date
from leagues.formats.draw import Draw, Side
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.settled import begun_rounds, started_matches
from leagues.models import Entry, Match, MatchSide, Round, Stage, StageEntry
from scoring.engine import Refusal


def pools_of(stage: Stage, withdrawn: Collection[int] = ()) -> list[list[int]]:
    """The ids of each division's entries, by seed. Of those who left, only the `withdrawn`."""
    return pools_among(stage.places.all(), withdrawn)


def pools_among(places: Iterable[StageEntry], withdrawn: Collection[int]) -> list[list[int]]:
    pools = defaultdict(list)
    for place in sorted(places, key=lambda place: (place.seed is None, place.seed)):
        if not place.withdrawn or place.entry_id in withdrawn:
            pools[place.pool].append(place.entry_id)
    return [pools[name] for name in sorted(pools, key=division_sort_key)]


def holders_of(stage: Stage) -> dict[int, int]:
    """For each entry that was replaced, the one that has its place now."""
    replaced = stage.places.exclude(replaced_by=None).order_by("-entry__number")
    holders: dict[int, int] = {}
    for entry, successor in replaced.values_list("entry", "replaced_by"):
        holders[entry] = holders.get(successor, successor)
    return holders


def first_open_day(stage: Stage) -> date:
    """The first date that can be given a match: tonight.

    A season dated before its competition was made is being typed in afterwards, so it may use
    any date until a round has begun.
    """
    competition = stage.competition
    if planned := stage.options.get("schedule"):
        first = date.fromisoformat(planned["first_night"])
    else:
        first = stage.rounds.aggregate(first=Min("night__date"))["first"] or date.max
    if first < night_made_on(competition) and not begun_rounds(stage).exists():
        return date.min
    return tonights_date(competition.club)


def matches_in_doubt(stage: Stage, entry: Entry) -> dict[ListedMatch, bool]:
    """Those that the entry may have played on paper, each with whether to assume that it did.

    That is assumed once the night is over, or play has reached the match's round. Where the whole
    season is being typed in afterwards, only the round tells.
    """
    if not stage.handler.fixed_opponents:
        return {}
    competition = stage.competition
    has_come = Q(date__lte=tonights_date(competition.club)) | ~Q(state=NightState.TO_COME)
    nights = nights_with_states(competition).filter(has_come)
    states = dict(nights.values_list("date", F("state")))
    own = stage.matches.filter(sides__entries=entry, status=Match.Status.READY)
    if not (matches := list_matches(own.filter(night__date__in=list(states)), with_games=False)):
        return {}
    played = started_matches(stage).filter(night=F("round__night"))
    reached = played.aggregate(last=Max("round__number"))["last"] or 0
    is_live = stage.matches.filter(night__date__gte=night_made_on(competition)).exists()

    def assumed(match: ListedMatch) -> bool:
        if is_live and states[match.night] == NightState.OVER:
            return True
        is_reached = match.postponed or (match.round or 0) <= reached
        if stage.handler.queues_for_tables:
            is_reached = match.table is not None
        return is_reached and states[match.night] != NightState.TO_COME

    return {match: assumed(match) for match in matches}


def played_on_paper(
    stage: Stage, entry: Entry, numbers: Collection[int] | None
) -> list[ListedMatch]:
    """The `matches_in_doubt` with these numbers or, with None, those assumed to be played."""
    in_doubt = matches_in_doubt(stage, entry)
    if numbers is None:
        return [match for match, assumed in in_doubt.items() if assumed]
    if others := set(numbers).difference(match.number for match in in_doubt):
        raise Refusal(
            f"Match {min(others)} cannot be waiting for its slip: it must be one of {entry}, "
            "with no result, on a night that has come."
        )
    return [match for match in in_doubt if match.number in numbers]


def first_untouched_round(stage: Stage) -> int:
    """The number after the last round that is closed, or has a line or a forfeit in it.

    A round that is open but still blank can be drawn again for someone who has just come in.
    """
    touched = stage.rounds.filter(
        Q(status=Round.Status.CLOSED)
        | Q(matches__games__detached=False, matches__games__game__hands__isnull=False)
        | Q(matches__sides__state=MatchSide.State.FORFEIT)
    )
    return int(touched.aggregate(last=Max("number"))["last"] or 0) + 1


def draws_of(rounds: QuerySet[Round], *, winners_first: bool = False) -> list[Draw]:
    """Each round's seating, in entry ids."""
    sides = MatchSide.objects.filter(match__round__in=rounds).exclude(entries=None)
    finishing_order = ("-won", "-points") if winners_first else ()
    rows = sides.order_by(
        "match__round__number",
        F("match__table__number").asc(nulls_last=True),
        "match__number",
        *finishing_order,
        "position",
        "entries__number",
    ).values_list("match__round", "match", "position", "entries")
    seated: dict[int, dict[int, dict[int, Side]]] = defaultdict(lambda: defaultdict(dict))
    for round_, match, position, entry in rows:
        table = seated[round_][match]
        table[position] = (*table.get(position, ()), entry)
    return [
        Draw(
            tables=tuple(tuple(table.values()) for table in tables.values() if len(table) > 1),
            out=tuple(e for table in tables.values() if len(table) == 1 for e in table[min(table)]),
        )
        for tables in seated.values()
    ]
