"""Makes one entry of two that are the same player, pair or team under two spellings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from leagues.clubs.services.players import entry_name, merge_players
from leagues.competitions.changes import describe, reporting_changes
from leagues.competitions.services.fitting import Fit, save_fit, without_empty_rounds
from leagues.competitions.services.schedule import calendar_of, plan_of
from leagues.competitions.services.season_rows import StoredSeason
from leagues.core.agreeing import check_agreed
from leagues.core.log import log
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import club_write, competition_write, mark_results_changed, save_fields
from leagues.formats.fitting import fit
from leagues.formats.packing import Fixture
from leagues.formats.scheduler import Calendar, SeasonRound
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.services.rounds import games_set_aside
from leagues.matches.settled import settled_matches, started_matches
from leagues.models import Competition, Entry, MatchSide, OwnFee, Player, Stage, StageEntry
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted, listed

_TITLE = "This cannot be undone"


def merge_entries(duplicate: Entry, *, into: Entry, by: Actor) -> None:
    """For a pair or a team. The players who sat in its games stay who they are."""
    if duplicate == into or duplicate.competition_id != into.competition_id:
        raise Refusal(f"Choose someone else in {duplicate.competition} to merge with.")
    if into.competition.entry_kind == Competition.EntryKind.PLAYER:
        raise Refusal("Merge the two players instead, which joins their results here too.")
    with competition_write(into.competition):
        check_agreed(_merge(duplicate, into, by), _TITLE)


def merge_players_and_entries(duplicate: Player, *, into: Player, by: Actor) -> None:
    """Entries that differ only in these two become one as well."""
    with club_write(into.club):
        said = []
        for own, other in _same_but_for(duplicate, into):
            with competition_write(own.competition):
                said.append(_merge(own, other, by))
        merge_players(duplicate, into=into, by=by)
        if said:
            check_agreed(" ".join(said), _TITLE)


def _same_but_for(duplicate: Player, into: Player) -> list[tuple[Entry, Entry]]:
    found = []
    for own in Entry.objects.filter(competition__club=into.club, roster__player=duplicate):
        players = [into if player == duplicate else player for player in own.players]
        others = own.competition.entries.filter(roster__player=into).exclude(pk=own.pk)
        same = (
            other
            for other in others
            if set(other.players) == set(players) or other.name == entry_name("", players)
        )
        if other := next(same, None):
            found.append((own, other))
    return found


def _merge(duplicate: Entry, into: Entry, by: Actor) -> str:
    """Gives what it did, in words."""
    competition = into.competition
    totals = duplicate.night_totals.select_related("night")
    if twice := totals.filter(night__totals__entry=into).first():
        raise Refusal(
            f"{duplicate} and {into} both have a total for {day_name(twice.night.date)}. "
            "Take one of them back first."
        )
    counts = Counter({"payment": duplicate.payments.update(entry=into)})
    counts["night's total"] = totals.update(entry=into)
    counts["adjustment"] = duplicate.adjustments.update(entry=into)
    _move_the_rest(duplicate, into)
    schedules = []
    for place in duplicate.places.select_related("stage"):
        results, words = _merge_in_stage(place, into, by)
        counts["result"] += results
        schedules.append(words)
    name = duplicate.name
    duplicate.delete()
    mark_results_changed(competition.club_id)
    moved = [counted(count, what) for what, count in reversed(counts.items()) if count]
    words = " ".join(filter(None, [f"They gain {listed(moved)}." if moved else "", *schedules]))
    log(
        competition,
        by,
        "Merged a duplicate into ",
        into,
        f". {words}".strip(),
        before=name,
    )
    return f"In {competition}, {name} becomes {into}. {words}".strip()


def _move_the_rest(duplicate: Entry, into: Entry) -> None:
    """Where both have something that an entry has only one of, `into` keeps its own."""
    duplicate.former_rosters.update(entry=into)
    duplicate.mentions.update(entry=into)
    _move_sign_ups(duplicate, into)
    duplicate.named_prizes.update(winner=into)
    came = duplicate.check_ins.filter(here=True).values("night")
    into.check_ins.filter(night__in=came).update(here=True)
    duplicate.check_ins.exclude(night__in=into.check_ins.values("night")).update(entry=into)
    if not OwnFee.objects.filter(entry=into).exists():
        OwnFee.objects.filter(entry=duplicate).update(entry=into)
    if not into.roster.exists():
        duplicate.roster.update(entry=into)
        save_fields(into, partnership=duplicate.partnership)
    StageEntry.objects.filter(replaced_by=duplicate).exclude(entry=into).update(replaced_by=into)


def _move_sign_ups(duplicate: Entry, into: Entry) -> None:
    """A sign-up is in while its player is on the roster, so each takes the nearest name there."""
    own, theirs = duplicate.players, into.players
    spare = {player.name: player for player in theirs if player not in own}
    for player in (player for player in own if player not in theirs):
        for name in get_close_matches(player.name, spare, n=1, cutoff=0):
            duplicate.signed_up_as.filter(player=player).update(player=spare.pop(name))
    duplicate.signed_up_as.update(entry=into)


def _merge_in_stage(place: StageEntry, into: Entry, by: Actor) -> tuple[int, str]:
    """Gives the number of results that moved, and what that did to the schedule."""
    stage, duplicate = place.stage, place.entry
    matches = list_matches(stage.matches.all(), with_games=False)
    own = [match for match in matches if duplicate.pk in match.entry_ids]
    forfeits = MatchSide.objects.filter(match__stage=stage, state=MatchSide.State.FORFEIT)
    played = {*started_matches(stage).values_list("pk", flat=True)}
    played.update(forfeits.values_list("match", flat=True))
    _check_one_entry(place, into, matches, played)
    _merge_places(place, into)
    dropped = _needless(stage, duplicate, into, matches, played)
    kept = [match.id for match in own if match.id not in dropped]
    sides = MatchSide.entries.through.objects.filter(entry=duplicate, matchside__match__stage=stage)
    sides.filter(matchside__match__in=kept).update(entry=into)
    before = _meetings(stage)
    if plan_of(stage):
        # The scheduler closes up the rounds to come only if it takes their matches off itself.
        today, settled = tonights_date(stage.competition.club), settled_matches(stage)
        to_come = duplicate.sides.filter(match__stage=stage, match__round__night__date__gte=today)
        dropped -= set(to_come.exclude(match__in=settled).values_list("match", flat=True))
    with reporting_changes(stage, by, words=""):
        with games_set_aside(stage, removed := stage.matches.filter(pk__in=dropped)):
            removed.delete()
            if stage.handler.has_schedule and matches:
                _refit(stage, into, kept, by)
        stage.handler.after_field_changed(by)
    return len(played.intersection(kept)), describe(before, _meetings(stage)) if before else ""


def _check_one_entry(
    place: StageEntry, into: Entry, matches: Sequence[ListedMatch], played: set[int]
) -> None:
    stage, duplicate, handler = place.stage, place.entry, place.stage.handler
    both = f"{duplicate} and {into}"
    own, theirs = (
        [match for match in matches if entry.pk in match.entry_ids and not match.is_bye]
        for entry in (duplicate, into)
    )
    if any(into.pk in match.entry_ids and match.id in played for match in own):
        raise Refusal(f"{both} have played at the same table, so they are not the same.")
    if stage.status == Stage.Status.FINISHED:
        raise Refusal(f"{stage} has finished, so who played in it cannot change.")
    if handler.is_bracket and matches:
        raise Refusal(f"{duplicate} is drawn in the bracket of {stage}. Withdraw them instead.")
    if handler.draws_rounds and {m.round for m in own} & {m.round for m in theirs}:
        raise Refusal(f"{both} were drawn to play in the same round, so they are not the same.")
    if not place.withdrawn and stage.places.filter(entry=into).exclude(withdrawn_from=None):
        raise Refusal(f"{into} has withdrawn. Bring them back first, or merge the other way round.")


def _merge_places(place: StageEntry, into: Entry) -> None:
    stage, number = place.stage, place.entry.number
    # The last entry's number is given out again.
    save_fields(stage, tie_decisions=[tie for tie in stage.tie_decisions if number not in tie])
    if (kept := stage.places.filter(entry=into).first()) is None:
        StageEntry.objects.filter(pk=place.pk).update(entry=into)
        return
    first = min(kept.first_round, place.first_round)
    save_fields(kept, first_round=first, pool=kept.pool or place.pool, seed=kept.seed or place.seed)
    place.delete()


def _needless(
    stage: Stage, duplicate: Entry, into: Entry, matches: Sequence[ListedMatch], played: set[int]
) -> set[int]:
    """The ids of the byes and unplayed matches that were there only because they were two."""
    plan = plan_of(stage)
    own, theirs = ([m for m in matches if e.pk in m.entry_ids] for e in (duplicate, into))
    busy = {match.round for match in (*own, *theirs) if not match.is_bye} - {None}
    dropped = {match.id for match in theirs if match.is_bye and match.round in busy}
    drawn = busy | {match.round for match in theirs if match.round}
    for match in (match for match in own if match.id not in played):
        if (match.round in drawn) if match.is_bye else (plan or into.pk in match.entry_ids):
            dropped.add(match.id)
    # A result under the wrong name stands for the match that was waiting for it.
    for result in (match for match in own if match.id in played):
        who = {into.pk, *result.entry_ids} - {duplicate.pk}
        alike = [m for m in theirs if set(m.entry_ids) == who and m.id not in played | dropped]
        waiting = [m for m in alike if m.night == result.night] or (alike if plan else [])
        dropped.update(match.id for match in waiting[:1] if match.round)
    return dropped


def _refit(stage: Stage, into: Entry, moved: Sequence[int], by: Actor) -> None:
    """Seat again the matches that clash or were given an extra round, and mend the byes."""
    plan, today = plan_of(stage), tonights_date(stage.competition.club)
    calendar = calendar_of(stage, plan) if plan else Calendar(today, earliest=today)
    season = StoredSeason(stage).season(plan.cycles if plan else 1, calendar, redate=False)
    rounds, arrivals = list[SeasonRound](), list[Fixture]()
    for turn in season.rounds:
        own = [fixture for fixture in turn.fixtures if into.pk in fixture.entrants]
        is_extra = len(turn.fixtures) == 1 and bool(rounds) and rounds[-1].day == turn.day
        leaving = [f for f in own if (own[1:] and f.id in moved) or (is_extra and f.started)]
        results = [f for f in turn.fixtures if f.settled and not f.is_bye and f not in leaving]
        arrivals += (replace(f, day=f.day or turn.day) for f in (*leaving, *results))
        rounds.append(turn._replace(fixtures=tuple(f for f in turn.fixtures if f not in leaving)))
    season = replace(season, rounds=rounds)
    fitted = fit(season, arrivals, today=calendar.earliest, redraws=plan is not None)
    save_fit(stage, Fit(without_empty_rounds(fitted, today), plan, ""), {}, {}, by=by)


def _meetings(stage: Stage) -> list[ListedMatch]:
    scheduled = stage.matches.all() if stage.handler.has_schedule else stage.matches.none()
    return [match for match in list_matches(scheduled, with_games=False) if not match.is_bye]
