"""What needs the organiser: disputes, clashing hands, missing results and empty seats."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import F, Q

from leagues.competitions.queries import draws_of, first_untouched_round
from leagues.competitions.services.attendance import ticks, to_be_drawn
from leagues.core.tonight import tonights_date
from leagues.matches.cards import MatchCard
from leagues.models import Competition, Entry, Match, MatchGame, Round, Stage, Substitution
from leagues.nights.queries.tables import desk_cards
from leagues.nights.queries.tonight import Tonight
from leagues.nights.services.draws import can_draw
from scoring.engine.wording import listed

_MOST_OF_A_KIND = 12


@dataclass(frozen=True)
class Matter:
    kind: Literal["dispute", "missing", "absent"]
    table: MatchCard
    who: str = ""


@dataclass(frozen=True)
class StaleDraw:
    """Rounds from `number` on, not begun, that were drawn for other people than are here."""

    number: int
    came: list[Entry]
    went: list[Entry]


def matters(tonight: Tonight, shown: list[MatchCard]) -> list[Matter]:
    """From any night, since nothing is settled by a week going by."""
    disputed = tonight.stage.matches.filter(confirmation=Match.Confirmation.DISPUTED)
    return [
        *(Matter("dispute", table) for table in desk_cards(tonight, disputed)),
        *_empty_seats(tonight, shown),
        *(Matter("missing", table) for table in _overdue(tonight)),
    ]


def held_games(competition: Competition) -> list[MatchGame]:
    """Games with lines that wait for a person, of any stage, with or without a match."""
    links = competition.games.filter(game__held__gt=0).order_by("pk")
    return list(links.select_related("game", "table", "match__round"))


def stale_draw(tonight: Tonight) -> StaleDraw | None:
    stage = tonight.stage
    if not can_draw(stage):
        return None
    number = first_untouched_round(stage)
    waiting = draws_of(stage.rounds.filter(number__gte=number, night__date=tonight.day))
    here = set(to_be_drawn(stage, tonight.day))
    came = {entry for draw in waiting for entry in here.difference(draw.entrants)}
    went = {entry for draw in waiting for entry in draw.entrants} - here
    if not (came or went):
        return None
    entries = list(tonight.competition.entries.filter(pk__in=came | went))
    return StaleDraw(number, *([e for e in entries if e.pk in group] for group in (came, went)))


def pads_at_risk(stage: Stage, number: int) -> str:
    """What to ask the hall before the rounds from `number` on are replaced, if anything."""
    links = MatchGame.objects.filter(
        match__stage=stage, match__round__number__gte=number, detached=False
    )
    tables = sorted(set(links.exclude(table=None).values_list("table__number", flat=True)))
    if not tables:
        return ""
    return (
        f"A score pad is open at {'tables' if tables[1:] else 'table'} {listed(tables)}. "
        "With no signal it may hold hands that would no longer count, so ask there first."
    )


def _overdue(tonight: Tonight) -> list[MatchCard]:
    before = min(tonight.day, tonights_date(tonight.competition.club))
    closed_on_it = Q(round__status=Round.Status.CLOSED, night=F("round__night"))
    unfinished = tonight.stage.matches.exclude(status=Match.Status.FINISHED)
    overdue = unfinished.filter(closed_on_it | Q(night__date__lt=before))
    latest = list(overdue.order_by("-number").values_list("pk", flat=True)[:_MOST_OF_A_KIND])
    return desk_cards(tonight, tonight.stage.matches.filter(pk__in=latest))


def _empty_seats(tonight: Tonight, shown: list[MatchCard]) -> list[Matter]:
    away = {entry for entry, here in ticks(tonight.competition, tonight.day).items() if not here}
    covered = Substitution.objects.filter(
        night__competition=tonight.competition, night__date=tonight.day
    ).values_list("absent__roster_places__entry", flat=True)
    away -= set(covered)
    return [
        Matter("absent", table, who=entry.name)
        for table in shown
        for entry in table.match.entries
        if entry.id in away and not table.match.finished and table.match.night == tonight.day
    ]
