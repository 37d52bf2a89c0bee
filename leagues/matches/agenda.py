"""What is being played now, and what each entry plays next."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When

from leagues.core.tonight import tonights_date
from leagues.matches.away import private_substitutions
from leagues.matches.queries import ORDER_OF_PLAY, ListedMatch, list_matches
from leagues.models import Competition, Match, MatchSide, Round, Stage, Substitution

# For each night and entry id, as in "Eve for Cal".
StandIns = dict[tuple[date, int], list[str]]

UNFINISHED = ~Q(status=Match.Status.FINISHED)
ON_ITS_OWN_NIGHT = Q(round=None) | Q(night=F("round__night"))
IN_PROGRESS = Q(status=Match.Status.PLAYING) | Q(ON_ITS_OWN_NIGHT, round__status=Round.Status.OPEN)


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


def matches_ahead(
    competition: Competition, *, with_rounds_off: bool
) -> dict[int, list[ListedMatch]]:
    """By entry id: its next match, the one after it that night, and the first on a later night."""
    ahead = _ids_ahead(competition, with_rounds_off)
    wanted = Match.objects.filter(pk__in={pk for own in ahead.values() for pk in own})
    matches = {match.id: match for match in list_matches(wanted, with_games=False)}
    # A redraw can come between the two queries.
    return {
        entry: [matches[pk] for pk in pks if pk in matches and entry in matches[pk].entry_ids]
        for entry, pks in ahead.items()
    }


def substitutes(competition: Competition, *, for_organiser: bool = False) -> StandIns:
    private = [] if for_organiser else private_substitutions(competition)
    rows = (
        Substitution.objects.exclude(pk__in=private)
        .filter(
            night__competition=competition, absent__roster_places__entry__competition=competition
        )
        .values_list("night__date", "absent__roster_places__entry", "player__name", "absent__name")
    )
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
        When(ON_ITS_OWN_NIGHT & ~IN_PROGRESS, round__status=Round.Status.CLOSED, then=4),
        When(night__date=today, then=1),
        When(IN_PROGRESS, then=2),
        When(night__date__gt=today, then=3),
        default=4,
    )
    return matches.filter(UNFINISHED | Q(round__in=rounds)).order_by(urgency, *ORDER_OF_PLAY)


class _Ahead(NamedTuple):
    id: int
    night: date
    is_round_off: bool
    # It is being played, or its table is ready for it now.
    is_on: bool


def _ids_ahead(competition: Competition, with_rounds_off: bool) -> dict[int, list[int]]:
    """From plain rows, since a season has many."""
    unfilled = MatchSide.objects.filter(match=OuterRef("pk")).exclude(state=MatchSide.State.PRESENT)
    is_on = Case(When(UNFINISHED & (IN_PROGRESS | ~ON_ITS_OWN_NIGHT), then=True), default=False)
    rows = (
        _of_unfinished_rounds(competition)
        .filter(UNFINISHED | Exists(unfilled) if with_rounds_off else UNFINISHED)
        .filter(sides__entries__isnull=False, sides__state=MatchSide.State.PRESENT)
        .values_list("sides__entries", "pk", "night__date", "status", is_on)
    )
    waiting: dict[int, list[_Ahead]] = defaultdict(list)
    for entry, pk, night, status, on in rows:
        waiting[entry].append(_Ahead(pk, night, status == Match.Status.FINISHED, on))
    ahead = {}
    for entry, own in waiting.items():
        # Skip a bye or walkover if the entry has a table for a later match that night.
        while own[0].is_round_off and any(m.is_on and m.night == own[0].night for m in own):
            del own[0]
        first, *rest = own
        same_night = [each.id for each in rest if each.night == first.night]
        later_nights = [each.id for each in rest if each.night > first.night]
        ahead[entry] = [first.id, *same_night[:1], *later_nights[:1]]
    return ahead
