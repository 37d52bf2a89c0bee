"""Who is in a competition: entering, changing a roster, withdrawing and replacing.

Each acts on the current stage only, so a stage that has finished never changes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Max, Q, QuerySet

from leagues.clubs.services.players import (
    entry_name,
    find_or_add_partnerships,
    find_or_add_players,
    with_surnames,
)
from leagues.competitions.changes import reporting_changes
from leagues.competitions.queries import played_on_paper
from leagues.competitions.services.former_rosters import keep_former_roster, respell_team
from leagues.competitions.services.signed_up import follow_into_entries
from leagues.competitions.services.stages import current_stage, stage_of
from leagues.competitions.services.walkovers import give_up_matches, take_back_matches
from leagues.core.log import listed, log, log_match
from leagues.core.names import NameIndex, clean_name, name_key, tidy
from leagues.core.rosters import Roster
from leagues.core.writes import check_not_over, competition_write, save_fields
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.matches.services.lineups import reseat
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Competition, Entry, Match, MatchSide, Player, RosterPlace, Round
from leagues.models.stages import Stage, StageEntry
from scoring.actors import Actor
from scoring.engine import Refusal

Kind = Competition.EntryKind
State = MatchSide.State


def add_entries(competition: Competition, rosters: Sequence[Roster], *, by: Actor) -> list[Entry]:
    """Enter everyone on the list, or nobody. Players who are new to the club join it.

    Once play has begun these are late entries, from the first round still to come.
    """
    with competition_write(competition):
        stage = current_stage(competition)
        if stage.status == Stage.Status.FINISHED:
            raise Refusal(f"{stage} has finished, so nobody else can enter.")
        entries = _create_entries(competition, rosters, by=by)
        first_round = first_unplayed_round(stage)
        pools = _division_names((roster.division for roster in rosters), stage.places.all())
        StageEntry.objects.bulk_create(
            StageEntry(stage=stage, entry=entry, pool=pool, first_round=first_round)
            for entry, pool in zip(entries, pools, strict=True)
        )
        log(competition, by, "Entered ", *listed(entries), ".")
        stage.handler.after_field_changed(by)
    return entries


def _create_entries(
    competition: Competition, rosters: Sequence[Roster], *, by: Actor
) -> list[Entry]:
    """Number the entries, without placing them in a stage. Call it inside `competition_write`."""
    check_not_over(competition)
    if not rosters:
        raise Refusal("Type or paste at least one name.")
    total = competition.entries.count() + len(rosters)
    if total > ENTRIES_IN_A_COMPETITION:
        raise Refusal(
            f"A competition holds {ENTRIES_IN_A_COMPETITION:,}, and this would make {total:,}."
        )
    lineups = _find_players(competition, rosters, by=by)
    last = competition.entries.aggregate(last=Max("number"))["last"] or 0
    entries = [Entry(competition=competition, number=n) for n, _ in enumerate(rosters, last + 1)]
    _save_rosters(competition, entries, rosters, lineups)
    return entries


def update_entry(
    entry: Entry,
    roster: Roster,
    *,
    mends_spelling: bool = False,
    played: Collection[int] | None = None,
    by: Actor,
) -> None:
    """Change the team's name or players, from its next unsettled match on.

    A team name that only `mends_spelling` reaches back. Other players never do.
    `played` numbers the `matches_in_doubt` that the players so far played. None: those assumed.
    """
    competition = entry.competition
    with competition_write(competition, reload=entry, even_if_over=True):
        old_name, old_players = entry.team_name, entry.players
        [players] = _find_players(competition, [roster], by=by, replacing=entry)
        name = name_so_far = _name_or_blank(roster.team_name)
        if mends_spelling and name and old_name:
            respell_team(entry, name)
        else:
            name_so_far = old_name
        if (name, players) != (name_so_far, old_players):
            check_not_over(competition)
            on_paper = played_on_paper(stage_of(entry), entry, played)
            keep_former_roster(entry, name_so_far, [match.id for match in on_paper])
        entry.roster.all().delete()
        _save_rosters(competition, [entry], [roster], [players])
        if entry.team_name != old_name:
            log(competition, by, "Renamed ", entry, ".", before=old_name, after=entry.team_name)
        if players != old_players:
            was, now = listed(old_players) or ["nobody"], listed(players) or ["nobody"]
            log(competition, by, "Changed a roster from ", *was, " to ", *now, ".")
            for match in Match.objects.filter(sides__entries=entry, status=Match.Status.READY):
                reseat(match)


def set_divisions(stage: Stage, divisions: dict[Entry, str], *, by: Actor) -> None:
    with competition_write(stage.competition):
        places = stage.places.filter(entry__in=divisions).select_related("entry")
        typed = {p: divisions[p.entry] for p in places if p.pool != tidy(divisions[p.entry])}
        staying = stage.places.exclude(pk__in=[place.pk for place in typed])
        wanted = zip(typed, _division_names(typed.values(), staying), strict=True)
        moved = {place: pool for place, pool in wanted if place.pool != pool}
        for place, pool in moved.items():
            before, place.pool = place.pool, pool
            place.save(update_fields=["pool"])
            log(stage.competition, by, "Moved ", place.entry, ".", before=before, after=place.pool)
        if moved:
            stage.handler.after_field_changed(by)


def remove_entry(entry: Entry, *, by: Actor) -> None:
    """Take out an entry as though it had never been made. One with results is withdrawn."""
    competition = entry.competition
    with competition_write(competition):
        stage = current_stage(competition)
        log(competition, by, "Removed ", *listed(entry.players, " & ") or [entry.name], ".")
        for place in entry.places.all():
            place.stage.places.filter(replaced_by=entry).update(replaced_by=place.replaced_by)
            place.delete()
        stage.handler.after_field_changed(by)
        drawn = entry.sides.filter(match__stage__competition=competition)
        if drawn.exists() or entry.night_totals.exists():
            raise Refusal(f"{entry} has already been drawn to play. Withdraw them instead.")
        if entry.payments.exists():
            raise Refusal(f"{entry} has payments on record. Strike those out first, under Money.")
        entry.delete()


def withdraw(
    entry: Entry, *, void_results: bool = False, keep_open: Collection[int] | None = None, by: Actor
) -> None:
    """`keep_open` numbers the `matches_in_doubt` to wait for slips. None: those assumed."""
    with _changing_place(entry, by) as place:
        _leave(place, keep_open, by)
        place.results_void = void_results
        place.save()
        results = "no longer count" if void_results else "stand"
        log(entry.competition, by, entry, f" withdrew. Their results {results}.")


def rejoin(entry: Entry, *, by: Actor) -> None:
    """Matches that were missed in the meantime stay missed."""
    with _changing_place(entry, by, coming_back=True) as place:
        if place.replaced_by:
            raise Refusal(f"{place.replaced_by} has taken over the place of {entry}.")
        active = place.stage.places.filter(withdrawn_from=None).exclude(pk=place.pk)
        if other := active.filter(entry__roster__player__in=entry.players).first():
            raise Refusal(f"One of {entry} now plays for {other.entry}.")
        save_fields(place, withdrawn_from=None, results_void=False)
        _restore(place)
        log(entry.competition, by, entry, " came back.")


def replace_entry(
    entry: Entry, roster: Roster, *, keep_open: Collection[int] | None = None, by: Actor
) -> Entry:
    """A newcomer takes the entry's matches to come. Results so far stay with who played them.

    So do the matches to `keep_open`, as in `withdraw`.
    """
    with _changing_place(entry, by) as place:
        if place.replaced_by:
            raise Refusal(f"{place.replaced_by} has already taken over the place of {entry}.")
        _leave(place, keep_open, by)
        place.save()
        [newcomer] = _create_entries(entry.competition, [roster], by=by)
        stage, first = place.stage, place.withdrawn_from or 1
        if stage.handler.has_schedule:
            first = max(first, first_unplayed_round(stage))
        stage.places.create(entry=newcomer, seed=place.seed, pool=place.pool, first_round=first)
        save_fields(place, replaced_by=newcomer)
        _restore(place, newcomer)
        log(entry.competition, by, newcomer, " took over the place of ", entry, ".")
    return newcomer


def _find_players(
    competition: Competition,
    rosters: Sequence[Roster],
    *,
    by: Actor,
    replacing: Entry | None = None,
) -> list[list[Player]]:
    """Each roster's players, having checked that nobody would be playing for two entries."""
    for roster in rosters:
        _check_size(competition, roster)
    rosters = with_surnames(competition.club, rosters)
    typed = [name for roster in rosters for name in roster.players]
    found = find_or_add_players(competition.club, typed, by=by)
    lineups = [[found[name] for name in roster.players] for roster in rosters]
    others = competition.entries.exclude(pk__in=[replacing.pk] if replacing else [])
    # Three flat queries. As one, with stale statistics, PostgreSQL took time cubic in the entries.
    withdrawn = StageEntry.objects.filter(stage__competition=competition).exclude(
        withdrawn_from=None
    )
    active = set(others.values_list("pk", flat=True)) - set(
        withdrawn.values_list("entry", flat=True)
    )
    playing = set(RosterPlace.objects.filter(entry__in=active).values_list("player", flat=True))
    taken: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, team in others.values_list("name", "team_name"):
        taken[name_key(name)].append((name, team))
    for roster, players in zip(rosters, lineups, strict=True):
        for spelling, player in zip(roster.players, players, strict=True):
            if player.pk in playing:
                raise Refusal(
                    f"{spelling} is entered twice. If these are two people, add an initial to one."
                )
            playing.add(player.pk)
        name = entry_name(roster.team_name, players)
        alike, unchanged = taken[name_key(name)], replacing and name == replacing.name
        # Players whom 1.0.0 stored under two spellings of one name may both be entered.
        if not unchanged and any(roster.team_name or team or name == it for it, team in alike):
            raise Refusal(f"{roster} is already in {competition}.")
        alike.append((name, roster.team_name))
    return lineups


def _check_size(competition: Competition, roster: Roster) -> None:
    """A pair or team may be known by its name alone."""
    size, kind = len(roster.players), competition.entry_kind
    if kind == Kind.PLAYER and size != 1:
        raise Refusal(f"“{roster}” is not one player. Put each player on a line of their own.")
    if kind == Kind.PARTNERSHIP and size != 2 and (size or not roster.team_name):
        raise Refusal(f"“{roster}” is not a pair. Write two names on a line, as in Ann & Cal.")
    if kind == Kind.TEAM and not (roster.team_name or size > 1):
        raise Refusal(f"“{roster}” is not a team. Write it as in Aces: Ann & Bea & Cal & Dov.")


def _save_rosters(
    competition: Competition,
    entries: list[Entry],
    rosters: Sequence[Roster],
    lineups: list[list[Player]],
) -> None:
    pairs = [(players[0], players[1]) for players in lineups if len(players) == 2]
    partnerships = iter(find_or_add_partnerships(competition.club, pairs))
    for entry, roster, players in zip(entries, rosters, lineups, strict=True):
        entry.team_name = _name_or_blank(roster.team_name)
        entry.name = entry_name(entry.team_name, players)
        entry.partnership = next(partnerships) if len(players) == 2 else None
        if entry.pk:
            entry.save()
    Entry.objects.bulk_create(entry for entry in entries if not entry.pk)
    RosterPlace.objects.bulk_create(
        RosterPlace(entry=entry, player=player, position=position)
        for entry, players in zip(entries, lineups, strict=True)
        for position, player in enumerate(players)
    )
    placed = zip(entries, lineups, strict=True)
    follow_into_entries(competition, {p: entry for entry, players in placed for p in players})


def _name_or_blank(text: str) -> str:
    return clean_name(text) if tidy(text) else ""


def _division_names(typed: Iterable[str], others: QuerySet[StageEntry]) -> list[str]:
    """Each as it is already spelt, among the `others` or earlier in the list."""
    known, first = NameIndex(others.order_by("pk").values_list("pool", flat=True)), dict[str, str]()
    names = map(_name_or_blank, typed)
    return [known.get(name) or first.setdefault(name_key(name), name) for name in names]


@contextmanager
def _changing_place(entry: Entry, by: Actor, *, coming_back: bool = False) -> Iterator[StageEntry]:
    with competition_write(entry.competition):
        stage = stage_of(entry)
        # A withdrawal by mistake can itself finish a bracket.
        if stage.status == Stage.Status.FINISHED and not (coming_back and stage.handler.is_bracket):
            raise Refusal(f"{stage} has finished, so who played in it cannot change.")
        if not (place := stage.places.filter(entry=entry).first()):
            raise Refusal(f"{entry} is not playing in {stage}.")
        with reporting_changes(stage, by):
            yield place
            stage.handler.after_field_changed(by)


def _leave(place: StageEntry, keep_open: Collection[int] | None, by: Actor) -> None:
    if place.withdrawn:
        return
    on_paper = played_on_paper(place.stage, place.entry, keep_open)
    keep_open = [match.number for match in on_paper]
    played = (match.round or 0 for match in on_paper if not match.postponed)
    place.withdrawn_from = max(_first_round_missed(place), max(played, default=0) + 1)
    for match in place.stage.matches.filter(number__in=keep_open):
        log_match(match, by, ": kept open for its slip.")
    # Otherwise their side is shared with a partner, or a bracket decides who fills it.
    if place.stage.handler.fixed_opponents:
        give_up_matches(place, keep_open)


def _first_round_missed(place: StageEntry) -> int:
    stage = place.stage
    if stage.handler.has_schedule:
        return first_unplayed_round(stage)
    unopposed = stage.matches.filter(sides__state__in=(State.BYE, State.WITHDRAWN))
    own = stage.matches.filter(sides__entries=place.entry, status=Match.Status.FINISHED)
    played = own.exclude(pk__in=unopposed)
    over = stage.rounds.filter(Q(status=Round.Status.CLOSED) | Q(matches__in=played))
    return int(over.aggregate(last=Max("number"))["last"] or 0) + 1


def _restore(place: StageEntry, newcomer: Entry | None = None) -> None:
    if place.stage.handler.fixed_opponents:
        take_back_matches(place, newcomer)
