"""Keeps a knockout's matches in step with its plan and its results.

Call these inside `competition_write`.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import F

from leagues.competitions.services.stages import consolation_of
from leagues.core.log import log
from leagues.core.refusals import NeedsReset
from leagues.core.tonight import tonights_date
from leagues.core.writes import save_fields
from leagues.formats.advancing import BracketMeeting, Slot
from leagues.formats.advancing import State as MeetingState
from leagues.formats.consolation import plan_consolation
from leagues.formats.elimination import FINAL, SECOND_FINAL, Plan, PlannedMatch, Seed, Spot, Winner
from leagues.knockouts import queries
from leagues.knockouts.drawing.boxes import round_titles
from leagues.knockouts.queries import BracketState, MatchToAdvance
from leagues.matches.queries import list_matches
from leagues.matches.services.matches import detach_games, discard_empty_games
from leagues.matches.services.rounds import games_set_aside, night_on
from leagues.models import Match, MatchSide, Night, Round, Stage, StageEntry
from scoring.actors import Actor
from scoring.engine import resolve_rules

State = MatchSide.State

_STATUS = {
    MeetingState.WAITING: Match.Status.WAITING,
    MeetingState.READY: Match.Status.READY,
    MeetingState.WALKOVER: Match.Status.FINISHED,
}
# Added to every match's number, so that renumbering breaks no unique constraint.
_SPARE_NUMBERS = 10_000


def advance_bracket(stage: Stage, *, by: Actor) -> None:
    """Move winners on, drop losers and grant walkovers. The table queue seats what is ready.

    A main bracket takes its consolation along. It never undoes a match that has begun: that
    raises `NeedsReset`, and the change is rolled back.
    """
    stage.refresh_from_db(fields=["status", "format", "options", "rules"])
    if stage.status == Stage.Status.PLANNED:
        return
    if stage.handler.is_consolation:
        states = [_fitted_consolation(stage, queries.load_bracket(queries.main_of(stage)))]
    else:
        states = [queries.load_bracket(stage)]
        if queries.settings_of(stage).consolation and (second := consolation_of(stage.competition)):
            states.append(_fitted_consolation(second, states[0]))
    if displaced := [pk for state in states for pk in _displaced(state)]:
        matches = list_matches(Match.objects.filter(pk__in=displaced), with_games=False)
        raise NeedsReset({match.id: match.versus for match in matches})
    for state in states:
        _advance(state, by)


def _displaced(state: BracketState) -> list[int]:
    begun = {number: state.entrants(m) for number, m in state.matches.items() if m.begun}
    return [state.matches[number].pk for number in state.progress.displaced(begun)]


def _fitted_consolation(stage: Stage, main: BracketState) -> BracketState:
    """Give it the matches and the entries that the main bracket calls for now."""
    state = queries.load_bracket(stage, main)
    size, old_size = len(state.seeded), stage.options.get("size")
    options = stage.options | {"size": size, "withdrawals": queries.withdrawals(stage)}
    if options != stage.options:
        save_fields(stage, options=options)
    places, entrants = stage.places.all(), state.progress.seeded
    placed = set(places.values_list("entry", flat=True))
    if gone := placed.difference(entrants, state.replacements):
        places.filter(entry__in=gone, withdrawn_from=None).delete()
    places.bulk_create(StageEntry(stage=stage, entry_id=e) for e in entrants if e not in placed)
    if size == old_size:
        return state
    old = plan_consolation(old_size).numbered if old_size else {}
    kept = {old[number].spot: match.pk for number, match in state.matches.items()}
    to_play = main.stage.matches.exclude(status=Match.Status.FINISHED).first()
    tonight = tonights_date(stage.competition.club)
    night = to_play.night if to_play else night_on(stage.competition, tonight)
    write_matches(stage, state.progress.plan, night, kept)
    return queries.load_bracket(stage, main)


def _advance(state: BracketState, by: Actor) -> None:
    stage, progress = state.stage, state.progress
    meetings = dict(progress.numbered)
    second = progress.meetings.get(SECOND_FINAL)
    if second and second.planned.number and not second.entrants:
        del meetings[second.planned.number]
    elif second and second.planned.number not in state.matches:
        _add_second_final(stage, progress.plan)
        state = queries.load_bracket(stage)

    stale = {
        number: match
        for number, match in state.matches.items()
        if number not in meetings or not _agrees(match, meetings[number])
    }
    _set_aside(stage, stale)
    refilled = {number: match for number, match in stale.items() if number in meetings}
    _fill(refilled, meetings)
    if unwanted := [match.pk for number, match in stale.items() if number not in meetings]:
        removed = stage.matches.filter(pk__in=unwanted)
        with games_set_aside(stage, removed):
            removed.delete()
        stage.rounds.filter(matches=None).delete()
    if any(progress.plan.is_final(meetings[number].planned.spot) for number in refilled):
        apply_final_settings(stage, progress.plan)
    _confirm_final_results(state, stale.keys())
    _update_status(state, by)


def write_matches(stage: Stage, plan: Plan, night: Night, kept: Mapping[Spot, int]) -> None:
    """Number and link every match but a second final, reusing the `kept` ones by their ids.

    Any other match of the stage is left with a number that the plan does not have.
    """
    stage.matches.update(number=F("number") + _SPARE_NUMBERS, round=None)
    nights = {round_.title: round_.night_id for round_ in stage.rounds.all()}
    stage.rounds.all().delete()
    wanted = [m for m in plan.numbered.values() if m.spot != SECOND_FINAL or m.spot in kept]
    played = {planned.spot[:2] for planned in wanted}
    rounds = {
        key: _new_round(stage, number, title, nights.get(title, night.pk))
        for number, (key, title) in enumerate(round_titles(plan).items(), start=1)
        if key in played
    }
    Round.objects.bulk_create(rounds.values())

    matches = {planned.spot: _new_match(planned, rounds[planned.spot[:2]]) for planned in wanted}
    for spot in matches.keys() & kept.keys():
        matches[spot].pk = kept[spot]
    Match.objects.bulk_update([m for m in matches.values() if m.pk], ["number", "round"])
    Match.objects.bulk_create([m for m in matches.values() if not m.pk])
    ids = {spot: match.pk for spot, match in matches.items()}
    MatchSide.objects.bulk_create(
        [side for planned in wanted for side in _new_sides(planned, ids)],
        update_conflicts=True,
        unique_fields=["match", "position"],
        update_fields=["source", "takes"],
    )


def apply_final_settings(stage: Stage, plan: Plan) -> None:
    """Give the final its own length and target, in any match that has not begun."""
    settings = queries.settings_of(stage)
    target = settings.final_target
    rules = resolve_rules(stage.rule_set, {"target": target}).as_json() if target else None
    numbers = [number for number, match in plan.numbered.items() if plan.is_final(match.spot)]
    unbegun = stage.matches.filter(status__in=[Match.Status.WAITING, Match.Status.READY])
    others = unbegun.exclude(number__in=numbers)
    others.exclude(own_games=None, own_rules__isnull=True).update(own_games=None, own_rules=None)
    for match in unbegun.filter(number__in=numbers):
        if (match.own_games, match.own_rules) != (settings.final_games, rules):
            save_fields(match, own_games=settings.final_games, own_rules=rules)
            discard_empty_games(match)


def _side_state(slot: Slot) -> State:
    if slot.entrant is None:
        return State.BYE if slot.bye else State.UNDECIDED
    return State.WITHDRAWN if slot.bye else State.PRESENT


def _agrees(match: MatchToAdvance, meeting: BracketMeeting) -> bool:
    """One that has begun keeps its sides, even where a newcomer has taken over a place."""
    return match.begun or all(
        side.entry == slot.entrant
        and _side_state(slot) == (State.PRESENT if side.state == State.FORFEIT else side.state)
        for side, slot in zip(match.sides, meeting.slots, strict=True)
    )


def _set_aside(stage: Stage, stale: Mapping[int, MatchToAdvance]) -> None:
    """Detach the blank games of matches whose sides are about to change."""
    contested = [match.pk for match in stale.values() if match.contested]
    for match in stage.matches.filter(pk__in=contested, games__detached=False).distinct():
        detach_games(match)


def _fill(stale: Mapping[int, MatchToAdvance], meetings: Mapping[int, BracketMeeting]) -> None:
    """Write what `settle` would, for hundreds of matches in a handful of queries."""
    place = MatchSide.entries.through
    statuses, sides, places = defaultdict(list), defaultdict(list), []
    for number, match in stale.items():
        meeting = meetings[number]
        statuses[_STATUS[meeting.state]].append(match.pk)
        for side, slot in zip(match.sides, meeting.slots, strict=True):
            won = slot.present and meeting.state is MeetingState.WALKOVER
            sides[_side_state(slot), won].append(side.pk)
            if slot.entrant:
                places.append(place(matchside_id=side.pk, entry_id=slot.entrant))
    for status, ids in statuses.items():
        Match.objects.filter(pk__in=ids).update(
            status=status, confirmation="", table=None, called_at=None
        )
    for (state, won), ids in sides.items():
        place.objects.filter(matchside__in=ids).delete()
        MatchSide.objects.filter(pk__in=ids).update(state=state, won=won, games_won=0, points=0)
    place.objects.bulk_create(places)


def _update_status(state: BracketState, by: Actor) -> None:
    stage, over = state.stage, state.progress.finished
    status = Stage.Status.FINISHED if over else Stage.Status.RUNNING
    if stage.status == status:
        return
    save_fields(stage, status=status)
    stage.rounds.update(status=Round.Status.CLOSED if over else Round.Status.OPEN)
    if champion := state.progress.champion:
        log(stage.competition, by, stage.competition.entries.get(pk=champion), f" won {stage}.")


def _add_second_final(stage: Stage, plan: Plan) -> None:
    planned = plan.matches[SECOND_FINAL]
    final = stage.matches.get(number=len(plan.numbered) - 1)
    titles = round_titles(plan)
    round_ = _new_round(stage, len(titles), titles[SECOND_FINAL[:2]], final.night_id)
    round_.save()
    match = _new_match(planned, round_)
    match.save()
    ids = {SECOND_FINAL: match.pk, FINAL: final.pk}
    MatchSide.objects.bulk_create(_new_sides(planned, ids))


def _new_round(stage: Stage, number: int, title: str, night: int) -> Round:
    return Round(
        stage=stage,
        number=number,
        title=title,
        night_id=night,
        status=Round.Status.OPEN,
        opened_on=tonights_date(stage.competition.club),
    )


def _new_match(planned: PlannedMatch, round_: Round) -> Match:
    return Match(
        stage_id=round_.stage_id,
        round=round_,
        night_id=round_.night_id,
        number=planned.number or 0,
        status=Match.Status.WAITING,
    )


def _new_sides(planned: PlannedMatch, ids: Mapping[Spot, int]) -> list[MatchSide]:
    sides = []
    for position, origin in enumerate(planned.origins):
        side = MatchSide(match_id=ids[planned.spot], position=position, state=State.UNDECIDED)
        if not isinstance(origin, Seed):
            side.source_id = ids[origin.of]
            side.takes = side.Takes.WINNER if isinstance(origin, Winner) else side.Takes.LOSER
        sides.append(side)
    return sides


def _confirm_final_results(state: BracketState, refilled: Collection[int]) -> None:
    """A result whose side has withdrawn stays final even if they come back.

    The `refilled` matches have been given new sides since `state` was read.
    """
    confirmed = Match.Confirmation.CONFIRMED
    unanswered = [
        match.pk
        for number, match in state.matches.items()
        if number not in refilled and state.is_final(match) and match.confirmation != confirmed
    ]
    state.stage.matches.filter(pk__in=unanswered).update(confirmation=confirmed)
