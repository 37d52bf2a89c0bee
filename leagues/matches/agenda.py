"""What is being played now, and what each entry plays next."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When

from leagues.core.night_details import NightDetails, night_details
from leagues.core.tonight import tonights_date
from leagues.matches.cards import match_url
from leagues.matches.queries import ORDER_OF_PLAY, ListedMatch, list_matches
from leagues.models import Competition, Entry, Match, MatchSide, Round, Stage, Substitution

# For each night and entry id, as in "Eve for Cal".
StandIns = dict[tuple[date, int], list[str]]

UNFINISHED = ~Q(status=Match.Status.FINISHED)
ON_ITS_OWN_NIGHT = Q(round=None) | Q(night=F("round__night"))
IN_PROGRESS = Q(status=Match.Status.PLAYING) | Q(ON_ITS_OWN_NIGHT, round__status=Round.Status.OPEN)


@dataclass(frozen=True)
class Agenda:
    """Hashable, since it is the key under which its HTML is cached."""

    entry: int
    now: ListedMatch
    url: str
    substitutes: tuple[str, ...]
    # The one after it that night, and the first on a later night, where there are such.
    later: tuple[ListedMatch, ...]
    details: NightDetails | None


def on_now(competition: Competition) -> list[ListedMatch]:
    """What the hall is playing or, between rounds, will play next."""
    matches = _of_unfinished_rounds(competition)
    playable = matches.filter(status__in=[Match.Status.READY, Match.Status.PLAYING])
    night = playable.values_list("night", flat=True).first()
    if night is None:
        return []
    due = playable.filter(ON_ITS_OWN_NIGHT, night=night).values_list("round", flat=True)
    rounds = set(due.filter(IN_PROGRESS)) or set(due[:1])
    # A match that was moved to this night is played beside the night's own round.
    shown = matches.filter(Q(round__in=rounds) | Q(round=None) | ~ON_ITS_OWN_NIGHT, night=night)
    return list_matches(shown.exclude(status=Match.Status.WAITING))


def agendas(competition: Competition, only: Entry | None = None) -> dict[int, Agenda]:
    """By entry id, for those that have anything left to play."""
    ahead = _matches_ahead(competition, only)
    wanted = Match.objects.filter(pk__in={pk for own in ahead.values() for pk in own})
    matches = {match.id: match for match in list_matches(wanted, with_games=False)}
    stand_ins, details = substitutes(competition), night_details(competition)
    found = {}
    for entry, pks in ahead.items():
        # A redraw can come between the two queries.
        if own := [matches[pk] for pk in pks if pk in matches and entry in matches[pk].entry_ids]:
            now, *later = own
            url, sitting_in = match_url(competition, now), tuple(substitutes_in(now, stand_ins))
            found[entry] = Agenda(entry, now, url, sitting_in, tuple(later), details.get(now.night))
    return found


def substitutes(competition: Competition) -> StandIns:
    rows = Substitution.objects.filter(
        night__competition=competition, absent__roster_places__entry__competition=competition
    ).values_list("night__date", "absent__roster_places__entry", "player__name", "absent__name")
    found: StandIns = {}
    for night, entry, player, absent in rows.order_by("pk"):
        found.setdefault((night, entry), []).append(f"{player} for {absent}")
    return found


def substitutes_in(match: ListedMatch, stand_ins: StandIns) -> list[str]:
    return [words for entry in match.entry_ids for words in stand_ins.get((match.night, entry), ())]


def _of_unfinished_rounds(competition: Competition) -> QuerySet[Match]:
    """Every match of each round that has something left to play, the most pressing first."""
    today = tonights_date(competition.club)
    matches = Match.objects.filter(stage__competition=competition)
    matches = matches.exclude(stage__status=Stage.Status.FINISHED)
    rounds = matches.filter(UNFINISHED).exclude(round__status=Round.Status.CLOSED).values("round")
    # A round left open comes after one that is due today. Missed matches come last.
    urgency = Case(
        # The table queue can call a later round's match first.
        When(called_at__isnull=False, table__isnull=False, then=-1),
        When(IN_PROGRESS, night__date__gte=today, then=0),
        When(night__date=today, then=1),
        When(IN_PROGRESS, then=2),
        When(night__date__gt=today, then=3),
        default=4,
    )
    return matches.filter(UNFINISHED | Q(round__in=rounds)).order_by(urgency, *ORDER_OF_PLAY)


def _matches_ahead(competition: Competition, only: Entry | None) -> dict[int, list[int]]:
    """The ids of the matches on each entry's agenda, from plain rows: a season has many."""
    unfilled = MatchSide.objects.filter(match=OuterRef("pk")).exclude(state=MatchSide.State.PRESENT)
    whose = Q(sides__entries=only) if only else Q(sides__entries__isnull=False)
    rows = (
        _of_unfinished_rounds(competition)
        .filter(UNFINISHED | Exists(unfilled))
        .filter(whose, sides__state=MatchSide.State.PRESENT)
        .values_list("sides__entries", "pk", "night__date")
    )
    waiting: dict[int, list[tuple[int, date]]] = defaultdict(list)
    for entry, pk, night in rows:
        waiting[entry].append((pk, night))
    ahead = {}
    for entry, ((first, its_night), *rest) in waiting.items():
        same_night = [pk for pk, night in rest if night == its_night]
        later_nights = [pk for pk, night in rest if night > its_night]
        ahead[entry] = [first, *same_night[:1], *later_nights[:1]]
    return ahead
