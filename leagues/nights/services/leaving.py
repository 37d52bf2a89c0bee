"""Someone leaves in mid-round where partners change, and the rest of their table lose nothing."""

from collections.abc import Iterable
from datetime import date
from itertools import chain
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet
from pydantic import BaseModel

from leagues.clubs.services.players import update_seat_names
from leagues.competitions.services.attendance import check_out, ticks
from leagues.core.log import log_match
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import Seating
from leagues.matches.seen import check_sides
from leagues.matches.services.matches import games_of, settle
from leagues.matches.services.results import changing_match
from leagues.matches.services.rounds import add_matches, games_set_aside, night_on
from leagues.matches.settled import started_matches
from leagues.models import CheckIn, Departure, Entry, Match, MatchSide, Round, Stage
from leagues.nights.services.options import set_table_rules
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.keys import new_key


class TableBefore(BaseModel):
    """A departure's table as it was. Numbers stand for rows, since a restore changes their ids."""

    night: date
    here: bool | None  # The leaver's tick.
    match: int
    table: int | None
    sides: list[list[int]]
    own_rules: dict[str, Any] | None
    last_lines: dict[UUID, UUID | None]  # Of each of its games.
    set_aside: list[UUID]
    sit_out: int | None  # The match in which the replacement sat out.


def seated_at(match: Match) -> QuerySet[Entry]:
    return Entry.objects.filter(sides__match=match).order_by("number")


def free_to_sit_in(match: Match) -> QuerySet[Entry]:
    """Those who sit out the match's round, are still here, and are in nobody else's seat."""
    ticked = ticks(match.stage.competition, match.night.date)
    substitutions = match.night.substitutions
    return (
        Entry.objects.filter(sides__match__in=_sit_outs(match.stage, match.round))
        .exclude(pk__in=[entry for entry, here in ticked.items() if not here])
        .exclude(pk__in=match.stage.places.exclude(withdrawn_from=None).values("entry"))
        .exclude(roster__player__in=substitutions.values("player"))
        .exclude(roster__player__in=substitutions.values("absent"))
        .order_by("number")
    )


def check_can_be_left(match: Match) -> None:
    if not match.stage.handler.draws_partners:
        raise Refusal("Partners do not change here. Seat a substitute, or record a forfeit.")
    if match.round is None:
        raise Refusal(f"{match} is in no round, so nobody sits it out. Seat a substitute.")
    if match.finished or match.games.filter(counted=True).exists():
        raise Refusal(f"{match} has a result already. Seat a substitute, or reset it first.")


def leave_table(
    match: Match, leaver: int, replacement: int | None = None, *, by: Actor, seen: str = ""
) -> None:
    """The entry numbered `leaver` goes home, and scores nothing for the round.

    The one numbered `replacement` stops sitting out and plays on in that seat, for their own
    points. With none, the match is removed and the others at the table sit the round out.
    """
    with changing_match(match):
        check_sides(match, seen)
        check_can_be_left(match)
        gone = seated_at(match).filter(number=leaver).first()
        if gone is None:
            raise Refusal(f"Choose someone who is playing in {match}.")
        sitter = free_to_sit_in(match).filter(number=replacement).first() if replacement else None
        if replacement is not None and sitter is None:
            raise Refusal("Only someone who is here and sitting this round out can take the seat.")
        before = _as_it_is(match, gone, sitter).model_dump(mode="json")
        assert match.round is not None
        match.round.departures.create(leaver=gone, replacement=sitter, before=before)
        check_out(gone, match.night.date, by=by)
        if sitter:
            _sit_outs(match.stage, match.round).filter(sides__entries=sitter).delete()
            _hand_over(match, gone, sitter)
            log_match(match, by, ": ", sitter, " took the seat of ", gone, ".")
        else:
            _break_up(match, gone, by)


def take_back_leaving(round_: Round, leaver: int, *, by: Actor) -> None:
    """Put the table, its game, the sit-outs and the leaver's tick back as they were."""
    stage = round_.stage
    with competition_write(stage.competition, reload=round_):
        departure = round_.departures.filter(leaver__number=leaver).first()
        if departure is None:
            raise Refusal(f"They have not left {round_}, so there is nothing to take back.")
        if reason := why_it_stands(departure):
            raise Refusal(reason)
        before, gone = TableBefore.model_validate(departure.before), departure.leaver
        if sitter := departure.replacement:
            match = round_.matches.get(number=before.match)
            _hand_over(match, sitter, gone)
            sit_out = Match(round=round_, night=round_.night)
            _add_again(stage, sit_out, ((sitter.pk,), ()), before.sit_out)
        else:
            match = _put_back(round_, before)
        away = CheckIn.objects.filter(night=match.night, entry=gone, here=False)
        if before.here is None:
            away.delete()
        else:
            away.update(here=before.here)
        departure.delete()
        log_match(match, by, ": ", gone, " had not left after all.")


def why_it_stands(departure: Departure) -> str:
    """Why a departure cannot be taken back, or "" if it can. Play at other tables is no reason."""
    round_, before = departure.round, TableBefore.model_validate(departure.before)
    stage, sitter = round_.stage, departure.replacement
    later = stage.rounds.filter(number__gt=round_.number)
    if started_matches(stage).filter(round__in=later).exists():
        return "A later round has been played since."
    if later.exists() and not stage.handler.draws_ahead:
        return "The next round has been drawn since. Take that draw back first."
    if round_.status == Round.Status.CLOSED:
        return f"{round_} is closed. Reopen it first."
    returning = [departure.leaver] if sitter else _entries(stage, chain(*before.sides))
    if place := stage.places.filter(entry__in=returning).exclude(withdrawn_from=None).first():
        return f"{place.entry} has withdrawn since. Bring them back under Who plays first."
    players = [player for entry in returning for player in entry.players]
    sitting_in = round_.night.substitutions.filter(player__in=players).exclude(absent__in=players)
    if substitution := sitting_in.first():
        return f"{substitution.player} is sitting in for {substitution.absent}. End that first."
    games = Q(game__in=before.last_lines) | Q(detached=False, match__number=before.match)
    links = stage.competition.games.filter(games, Q(match__round=round_) | Q(match=None))
    lines = links.values_list("game", "game__last")
    if any(last != before.last_lines.get(game) for game, last in lines):
        return "That table has played on since, so the seats stay as they are."
    if sitter:
        seat = round_.matches.filter(number=before.match, sides__entries=sitter)
        changed = not seat.exclude(status=Match.Status.FINISHED).exists()
    else:
        others = [entry for entry in returning if entry != departure.leaver]
        waiting = _sit_outs(stage, round_).filter(sides__entries__in=others)
        taken = before.table and round_.matches.filter(table__number=before.table).exists()
        changed = bool(taken) or waiting.count() < len(others)
    return "That table has changed again since. Take back the later change first." * changed


def _sit_outs(stage: Stage, round_: Round | None) -> QuerySet[Match]:
    return stage.matches.filter(round=round_, sides__state=MatchSide.State.BYE)


def _entries(stage: Stage, numbers: Iterable[int]) -> list[Entry]:
    return list(stage.competition.entries.filter(number__in=list(numbers)))


def _as_it_is(match: Match, gone: Entry, sitter: Entry | None) -> TableBefore:
    sit_outs = _sit_outs(match.stage, match.round)
    return TableBefore(
        night=match.night.date,
        here=ticks(match.stage.competition, match.night.date).get(gone.pk),
        match=match.number,
        table=match.table.number if match.table else None,
        sides=[[entry.number for entry in side.entries.all()] for side in match.sides.all()],
        own_rules=match.own_rules,
        last_lines={link.game_id: link.game.last for link in games_of(match)},
        set_aside=list(match.games.filter(detached=True).values_list("game", flat=True)),
        sit_out=sit_outs.get(sides__entries=sitter).number if sitter else None,
    )


def _hand_over(match: Match, old: Entry, new: Entry) -> None:
    side = match.sides.get(entries=old)
    side.entries.remove(old)
    side.entries.add(new)
    # Only this seat changes, so the hands so far stay with those who bid them.
    theirs = Q(player__in=old.players, substitute_for=None) | Q(substitute_for__in=old.players)
    regular = new.players[0]
    stand_in = match.night.substitutions.filter(absent=regular).first()
    player, absent = (stand_in.player, regular) if stand_in else (regular, None)
    for link in match.games.filter(detached=False):
        link.seats.filter(theirs).update(player=player, substitute_for=absent)
        update_seat_names(link)


def _break_up(match: Match, gone: Entry, by: Actor) -> None:
    stage, others = match.stage, seated_at(match).exclude(pk=gone.pk)
    where = {"round": match.round, "night": match.night}
    add_matches(stage, [(Match(**where), ((entry.pk,), ())) for entry in others])
    log_match(match, by, ": ", gone, " left, so the others sit the round out.")
    removed = Match.objects.filter(pk=match.pk)
    with games_set_aside(stage, removed):
        removed.delete()


def _put_back(round_: Round, before: TableBefore) -> Match:
    """Make again the match that `_break_up` removed, with its games."""
    stage, competition = round_.stage, round_.stage.competition
    seating = tuple(tuple(entry.pk for entry in _entries(stage, side)) for side in before.sides)
    _sit_outs(stage, round_).filter(sides__entries__in=sum(seating, ())).delete()
    match = Match(
        round=round_,
        night=night_on(competition, before.night),
        table=competition.tables.get(number=before.table) if before.table else None,
        own_rules=before.own_rules,
    )
    _add_again(stage, match, seating, before.match)
    links = competition.games.filter(game__in=[*before.last_lines, *before.set_aside])
    links.update(match=match)
    links.filter(game__in=before.last_lines).update(detached=False)
    # The match's link passed to the games that it had opened, and may have been revoked there.
    for link in links.filter(game__scorers__key=F("game__key")).select_related("game"):
        save_fields(match, key=link.game.key)
        save_fields(link.game, key=new_key())
    settle(match)
    set_table_rules(stage)
    return match


def _add_again(stage: Stage, match: Match, seating: Seating, number: int | None) -> None:
    """Under its old number, which is in its address, unless a later match has taken that."""
    add_matches(stage, [(match, seating)])
    if number and not stage.matches.filter(number=number).exists():
        save_fields(match, number=number)
