"""Gives a knockout's plan its rows in the database. Call these inside `competition_write`."""

from collections.abc import Collection, Mapping

from django.db.models import F

from leagues.core.tonight import tonights_date
from leagues.formats.elimination import (
    FINAL,
    SECOND_FINAL,
    Plan,
    PlannedMatch,
    Seed,
    Source,
    Spot,
    Winner,
)
from leagues.knockouts.drawing.view import round_titles
from leagues.knockouts.queries.bracket_state import settings_of
from leagues.matches.services.matches import discard_empty_games
from leagues.matches.services.set_aside import games_set_aside
from leagues.models import Match, MatchSide, Night, Round, Stage
from scoring.engine import resolve_rules

# Out of the way of the unique constraints while rows change places.
_SPARE_NUMBERS = 10_000


def lay_matches(stage: Stage, plan: Plan, night: Night, kept: Mapping[Spot, int]) -> None:
    """Number and wire every match but a second final, reusing the `kept` ones by their ids.

    Any other match of the stage is left with a number that the plan does not have.
    """
    stage.matches.update(number=F("number") + _SPARE_NUMBERS, round=None)
    nights = {round_.title: round_.night_id for round_ in stage.rounds.all()}
    stage.rounds.all().delete()
    wanted = [m for m in plan.numbered.values() if m.spot != SECOND_FINAL or m.spot in kept]
    played = {planned.spot[:2] for planned in wanted}
    rounds = {
        key: _round(stage, number, title, nights.get(title, night.pk))
        for number, (key, title) in enumerate(round_titles(plan).items(), start=1)
        if key in played
    }
    Round.objects.bulk_create(rounds.values())

    matches = {planned.spot: _match(planned, rounds[planned.spot[:2]]) for planned in wanted}
    for spot in matches.keys() & kept.keys():
        matches[spot].pk = kept[spot]
    Match.objects.bulk_update([m for m in matches.values() if m.pk], ["number", "round"])
    Match.objects.bulk_create([m for m in matches.values() if not m.pk])
    ids = {spot: match.pk for spot, match in matches.items()}
    MatchSide.objects.bulk_create(
        [side for planned in wanted for side in _sides(planned, ids)],
        update_conflicts=True,
        unique_fields=["match", "position"],
        update_fields=["source", "takes"],
    )


def add_second_final(stage: Stage, plan: Plan) -> None:
    planned = plan.matches[SECOND_FINAL]
    final = stage.matches.get(number=len(plan.numbered) - 1)
    titles = round_titles(plan)
    round_ = _round(stage, len(titles), titles[SECOND_FINAL[:2]], final.night_id)
    round_.save()
    match = _match(planned, round_)
    match.save()
    ids = {SECOND_FINAL: match.pk, FINAL: final.pk}
    MatchSide.objects.bulk_create(_sides(planned, ids))


def remove_matches(stage: Stage, ids: Collection[int]) -> None:
    doomed = stage.matches.filter(pk__in=ids)
    with games_set_aside(stage, doomed):
        doomed.delete()
    stage.rounds.filter(matches=None).delete()


def set_finals_apart(stage: Stage, plan: Plan) -> None:
    """Give the final its own length and target, in any match that has not begun."""
    settings = settings_of(stage)
    target = settings.final_target
    rules = resolve_rules(stage.rule_set, {"target": target}).as_json() if target else None
    numbers = [number for number, match in plan.numbered.items() if plan.is_final(match.spot)]
    unbegun = stage.matches.filter(status__in=[Match.Status.WAITING, Match.Status.READY])
    unbegun.exclude(number__in=numbers).exclude(own_games=None, own_rules__isnull=True).update(
        own_games=None, own_rules=None
    )
    for match in unbegun.filter(number__in=numbers):
        if (match.own_games, match.own_rules) != (settings.final_games, rules):
            match.own_games, match.own_rules = settings.final_games, rules
            match.save(update_fields=["own_games", "own_rules"])
            discard_empty_games(match)


def _round(stage: Stage, number: int, title: str, night: int) -> Round:
    return Round(
        stage=stage,
        number=number,
        title=title,
        night_id=night,
        status=Round.Status.OPEN,
        opened_on=tonights_date(stage.competition.club),
    )


def _match(planned: PlannedMatch, round_: Round) -> Match:
    return Match(
        stage_id=round_.stage_id,
        round=round_,
        night_id=round_.night_id,
        number=planned.number or 0,
        status=Match.Status.WAITING,
    )


def _sides(planned: PlannedMatch, ids: Mapping[Spot, int]) -> list[MatchSide]:
    def side(position: int, origin: Source) -> MatchSide:
        row = MatchSide(match_id=ids[planned.spot], position=position)
        row.state = MatchSide.State.UNDECIDED
        if not isinstance(origin, Seed):
            row.source_id = ids[origin.of]
            row.takes = row.Takes.WINNER if isinstance(origin, Winner) else row.Takes.LOSER
        return row

    return [side(position, origin) for position, origin in enumerate(planned.origins)]
