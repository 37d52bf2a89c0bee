"""Starting, copying and changing a competition."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import dateformat, timezone

from leagues.competitions.competition_templates import Template
from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.schedule import Plan, plan_of
from leagues.competitions.services.stages import add_playoff_stage, check_games, how_it_is_played
from leagues.core.log import log
from leagues.core.names import CLUB_PAGES, choose_slug, clean_name
from leagues.core.night_details import About
from leagues.core.rosters import Roster
from leagues.core.writes import competition_write, lock_club, save_fields
from leagues.models import Club, Competition, NamedPrize, Purse, Stage
from scoring.actors import Actor
from scoring.engine import Refusal, Rules
from scoring.engine.wording import counted


@dataclass(frozen=True)
class Answers:
    """What a template leaves open. Anything left out takes the template's usual choice."""

    entry_kind: str = ""
    format: str = ""
    # The target, or the number of hands, whichever ends this template's games.
    length: int | None = None
    moon: int | None = None
    games: int = 1
    decided_by: str = ""
    # With one, the schedule is drawn as soon as there are two to play.
    schedule: Plan | None = None
    playoff_places: int | None = None


@transaction.atomic
def create_competition(
    club: Club,
    name: str,
    template: Template,
    rules: Rules,
    rules_name: str,
    preset: str = "",
    *,
    by: Actor,
    answers: Answers | None = None,
    rosters: Sequence[Roster] = (),
    slug: str = "",
) -> Competition:
    answers = answers or Answers()
    kind = _chosen(answers.entry_kind, template.entry_kinds, template)
    stage_format = _chosen(answers.format, template.formats, template)
    check_games(answers.games)
    if answers.playoff_places and not template.has_schedule:
        raise Refusal(f"{template.title} is not a league, so leave out its playoff places.")
    competition = _add(club, name, slug, template=template.key, entry_kind=kind)
    ranking = template.ranking_for(stage_format).model_dump(mode="json")
    options = {"schedule": answers.schedule.model_dump(mode="json")} if answers.schedule else {}
    first = competition.stages.create(
        number=1,
        name=template.stage_name,
        format=stage_format,
        ranking=ranking,
        options=options,
        rules=template.fit(rules, length=answers.length, moon=answers.moon).as_json(),
        rules_name=rules_name,
        preset=preset,
        games=answers.games,
        decided_by=answers.decided_by or template.decided_by,
        tables_per_match=2 if kind == Competition.EntryKind.TEAM else 1,
    )
    if template.then_a_knockout:
        knockout, played = Stage.Format.SINGLE_ELIMINATION, how_it_is_played(first)
        competition.stages.create(number=2, name="Knockout", format=knockout, **played)
    if answers.playoff_places:
        add_playoff_stage(first, answers.playoff_places)
    log(competition, by, f"Started {competition} ({template.title}).")
    if rosters:
        add_entries(competition, rosters, by=by)
    return competition


@transaction.atomic
def copy_competition(source: Competition, name: str, *, by: Actor) -> Competition:
    """The same settings and the same people, less those who left, with no dates or results."""
    kept = ("template", "entry_kind", "asks_confirmation", "table_count", *About._fields)
    competition = _add(source.club, name, "", **{field: getattr(source, field) for field in kept})
    # A consolation is made when its main bracket starts.
    stages = [stage for stage in source.stages.all() if not stage.handler.is_consolation]
    for stage in stages:
        ranking = stage.ranking_settings.model_copy(update={"second_half_starts": None})
        competition.stages.create(
            number=stage.number,
            name=stage.name,
            format=stage.format,
            ranking=ranking.model_dump(mode="json"),
            options=_options_without_dates(stage),
            **how_it_is_played(stage),
        )
    _copy_fees(source, competition)
    staying = stages[0].places.filter(withdrawn_from=None).select_related("entry")
    rosters = [
        Roster(tuple(map(str, place.entry.players)), place.entry.team_name, place.pool)
        for place in staying.prefetch_related("entry__roster__player")
        if not any(player.retired for player in place.entry.players)
    ]
    log(competition, by, f"Started {competition} as a copy of {source}.")
    if rosters:
        add_entries(competition, rosters, by=by)
    return competition


def first_plan(stage: Stage, first_night: date) -> Plan:
    """What to offer before a schedule is drawn. A copy offers the choices of its source."""
    return Plan(first_night=first_night, **stage.options.get("copied_plan", {}))


def update_competition(
    competition: Competition, *, name: str, asks_confirmation: bool, archived: bool, by: Actor
) -> None:
    with competition_write(competition, reload=competition, even_if_over=True):
        before, name = _summary(competition), clean_name(name)
        save_fields(competition, name=name, asks_confirmation=asks_confirmation, archived=archived)
        if (after := _summary(competition)) != before:
            log(competition, by, "Changed the settings.", before=before, after=after)


def set_sign_up(
    competition: Competition,
    *,
    is_open: bool,
    places: int | None,
    closes_at: datetime | None,
    by: Actor,
) -> None:
    """A time with no zone is on the club's clock. Fewer places take nobody's away."""
    if closes_at and timezone.is_naive(closes_at):
        closes_at = closes_at.replace(tzinfo=ZoneInfo(competition.club.time_zone))
    closes_at = closes_at and closes_at.astimezone(UTC)
    with competition_write(competition, reload=competition, even_if_over=True):
        before = _sign_up_summary(competition)
        save_fields(
            competition, sign_up_open=is_open, sign_up_places=places, sign_up_closes_at=closes_at
        )
        if (after := _sign_up_summary(competition)) != before:
            log(competition, by, "Changed sign-up.", before=before, after=after)


def _sign_up_summary(competition: Competition) -> str:
    parts = ["open" if competition.sign_up_open else "off"]
    if competition.sign_up_places:
        parts.append(counted(competition.sign_up_places, "place"))
    if closes_at := competition.sign_up_closes_at:
        local = closes_at.astimezone(ZoneInfo(competition.club.time_zone))
        parts.append(f"until {dateformat.format(local, 'M j, Y, g:i a')}")
    return ", ".join(parts)


def _add(club: Club, name: str, slug: str, **fields: str | bool) -> Competition:
    lock_club(club)
    name = clean_name(name)
    taken = CLUB_PAGES | set(club.competitions.values_list("slug", flat=True))
    slug = choose_slug(name, slug, taken=taken, fallback="season")
    return club.competitions.create(name=name, slug=slug, **fields)


def _copy_fees(source: Competition, competition: Competition) -> None:
    """Today's fees and prizes, with no winners and no money."""
    if (old := Purse.objects.filter(competition=source, in_use=True).first()) is None:
        return
    kept = ("symbol", "entry_fee", "night_fee", "dues", "pot_amount", "pot_share")
    purse = Purse.objects.create(competition=competition, **{n: getattr(old, n) for n in kept})
    for prize in old.prizes.values("place", "consolation", "amount", "share"):
        purse.prizes.create(**prize)
    for named in old.named_prizes.exclude(kind=NamedPrize.Kind.POT):
        purse.named_prizes.create(kind=named.kind, name=named.name, amount=named.amount)


def _options_without_dates(stage: Stage) -> dict[str, object]:
    dropped = {"schedule", "moved_off", "left_out", "day"}
    options = {key: value for key, value in stage.options.items() if key not in dropped}
    if plan := plan_of(stage):
        options["copied_plan"] = plan.model_dump(include={"cycles", "rounds_a_night"})
    return options


def _chosen(answer: str, choices: Sequence[str], template: Template) -> str:
    if answer and answer not in choices:
        raise Refusal(f"{template.title} takes {' or '.join(choices)}, not {answer}.")
    return answer or choices[0]


def _summary(competition: Competition) -> str:
    flags = {"results confirmed": competition.asks_confirmation, "over": competition.archived}
    return ", ".join([competition.name, *(flag for flag, on in flags.items() if on)])
