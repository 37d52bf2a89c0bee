"""What is being played now, and what each entry plays next."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Q, QuerySet

from leagues.display.cards import match_url, side_name, where
from leagues.models import Competition, Entry, Match, Round, Stage, Substitution
from leagues.services.listings import ListedMatch, list_matches


@dataclass(frozen=True)
class Appointment:
    """A match as one of its entries sees it. With no opponents it is a round off."""

    night: date
    round_name: str
    where: str
    partners: str
    opponents: str
    substitutes: list[str]
    url: str


@dataclass(frozen=True)
class Agenda:
    now: Appointment
    # The one after it, and the first on a later night, where those exist and differ.
    later: list[Appointment]


def unfinished_rounds(competition: Competition) -> QuerySet[Match]:
    """Every match of each round that has something left to play."""
    matches = Match.objects.filter(stage__competition=competition).exclude(
        stage__status=Stage.Status.FINISHED
    )
    unfinished = ~Q(status=Match.Status.FINISHED)
    rounds = matches.filter(unfinished).exclude(round__status=Round.Status.CLOSED).values("round")
    return matches.filter(unfinished | Q(round__in=rounds))


def on_now(competition: Competition) -> list[ListedMatch]:
    """What the hall is playing or, between rounds, will play next."""
    today = competition.club.today()
    matches = list_matches(unfinished_rounds(competition))
    playable = [m for m in matches if m.status in (Match.Status.READY, Match.Status.PLAYING)]
    if not playable:
        return []
    night = min(playable, key=lambda match: _urgency(match, today)).night
    due = [match for match in playable if match.night == night and not match.postponed]
    rounds = {(match.stage, match.round) for match in list(filter(_is_in_progress, due)) or due[:1]}
    # A match that was moved to this night is played beside the night's own round.
    return [
        match
        for match in matches
        if match.night == night
        and ((match.stage, match.round) in rounds or match.postponed)
        and match.status != Match.Status.WAITING
    ]


def agendas(competition: Competition, only: Entry | None = None) -> dict[int, Agenda]:
    """By entry id, for those that have anything left to play."""
    today = competition.club.today()
    waiting: dict[int, list[ListedMatch]] = defaultdict(list)
    matches = unfinished_rounds(competition)
    listed = list_matches(matches.filter(sides__entries=only) if only else matches)
    for match in sorted(listed, key=lambda match: _urgency(match, today)):
        if match.finished and match.is_contested:
            continue
        for side in match.sides:
            for entry in () if side.absent else side.entry_ids:
                if only is None or entry == only.pk:
                    waiting[entry].append(match)

    stand_ins = substitutes(competition)
    found = {}
    for entry, (now, *rest) in waiting.items():
        same_night = [match for match in rest if match.night == now.night]
        next_night = [match for match in rest if match.night > now.night]
        first, *later = (
            appointment(competition, match, entry, stand_ins)
            for match in (now, *same_night[:1], *next_night[:1])
        )
        found[entry] = Agenda(first, later)
    return found


StandIns = dict[tuple[date, int], list[str]]


def substitutes(competition: Competition) -> StandIns:
    """For each night and entry id, as in "Eve for Cal"."""
    rows = Substitution.objects.filter(
        night__competition=competition, absent__roster_places__entry__competition=competition
    ).values_list("night__date", "absent__roster_places__entry", "player__name", "absent__name")
    found: StandIns = {}
    for night, entry, player, absent in rows.order_by("pk"):
        found.setdefault((night, entry), []).append(f"{player} for {absent}")
    return found


def substitutes_in(match: ListedMatch, stand_ins: StandIns) -> list[str]:
    entries = (entry for side in match.sides for entry in side.entry_ids)
    return [words for entry in entries for words in stand_ins.get((match.night, entry), ())]


def appointment(
    competition: Competition, match: ListedMatch, entry: int, stand_ins: StandIns
) -> Appointment:
    own = next(side for side in match.sides if entry in side.entry_ids)
    others = [side for side in match.sides if side is not own and match.is_contested]
    return Appointment(
        night=match.night,
        round_name=match.round_name,
        where=where(match) if others else "",
        partners=" & ".join(partner.name for partner in own.entries if partner.id != entry),
        opponents=", ".join(map(side_name, others)),
        substitutes=substitutes_in(match, stand_ins),
        url=match_url(competition, match),
    )


def _is_in_progress(match: ListedMatch) -> bool:
    return match.status == Match.Status.PLAYING or (match.round_is_open and not match.postponed)


def _urgency(match: ListedMatch, today: date) -> int:
    """Lowest first. A round that was left open gives way only to one that is due today."""
    if _is_in_progress(match):
        return 0 if match.night >= today else 2
    if match.night == today:
        return 1
    return 3 if match.night > today else 4
