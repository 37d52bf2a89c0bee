"""Someone leaves in mid-round where partners change, and the rest of their table lose nothing."""

from django.db.models import Q, QuerySet

from leagues.clubs.services.players import update_seat_names
from leagues.competitions.services.attendance import check_out, ticks
from leagues.core.log import log_match
from leagues.matches.seen import check_sides
from leagues.matches.services.results import changing_match
from leagues.matches.services.rounds import add_matches, games_set_aside
from leagues.models import Entry, Match, MatchSide
from scoring.actors import Actor
from scoring.engine import Refusal


def seated_at(match: Match) -> QuerySet[Entry]:
    return Entry.objects.filter(sides__match=match).order_by("number")


def free_to_sit_in(match: Match) -> QuerySet[Entry]:
    """Those who sit out the match's round, are still here, and are in nobody else's seat."""
    ticked = ticks(match.stage.competition, match.night.date)
    substitutions = match.night.substitutions
    return (
        Entry.objects.filter(sides__match__in=_sit_outs(match))
        .exclude(pk__in=[entry for entry, here in ticked.items() if not here])
        .exclude(pk__in=match.stage.places.exclude(withdrawn_from=None).values("entry"))
        .exclude(roster__player__in=substitutions.values("player"))
        .exclude(roster__player__in=substitutions.values("absent"))
        .order_by("number")
    )


def check_can_be_left(match: Match) -> None:
    if not match.stage.handler.draws_partners:
        raise Refusal("Partners do not change here. Seat a substitute, or record a forfeit.")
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
        check_out(gone, match.night.date, by=by)
        if replacement is None:
            _break_up(match, gone, by)
        elif sitter := free_to_sit_in(match).filter(number=replacement).first():
            _hand_over(match, gone, sitter, by)
        else:
            raise Refusal("Only someone who is here and sitting this round out can take the seat.")


def _sit_outs(match: Match) -> QuerySet[Match]:
    return match.stage.matches.filter(round=match.round, sides__state=MatchSide.State.BYE)


def _hand_over(match: Match, gone: Entry, sitter: Entry, by: Actor) -> None:
    _sit_outs(match).filter(sides__entries=sitter).delete()
    side = match.sides.get(entries=gone)
    side.entries.remove(gone)
    side.entries.add(sitter)
    # Only this seat changes, so the hands so far stay with those who bid them.
    theirs = Q(player__in=gone.players, substitute_for=None) | Q(substitute_for__in=gone.players)
    for link in match.games.filter(detached=False):
        link.seats.filter(theirs).update(player=sitter.players[0], substitute_for=None)
        update_seat_names(link)
    log_match(match, by, ": ", sitter, " took the seat of ", gone, ".")


def _break_up(match: Match, gone: Entry, by: Actor) -> None:
    stage, others = match.stage, seated_at(match).exclude(pk=gone.pk)
    where = {"round": match.round, "night": match.night}
    add_matches(stage, [(Match(**where), ((entry.pk,), ())) for entry in others])
    log_match(match, by, ": ", gone, " left, so the others sit the round out.")
    removed = Match.objects.filter(pk=match.pk)
    with games_set_aside(stage, removed):
        removed.delete()
