"""Substitutes. Their points count for the entry; the rating goes to whoever sat down."""

from django.db.models import QuerySet

from leagues.clubs.services.players import find_or_add_players
from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, mark_results_changed
from leagues.matches.services.lineups import lineup, reseat, rules_of
from leagues.matches.services.matches import is_playable
from leagues.models import Match, Night, Player, Substitution
from scoring.actors import Actor
from scoring.engine import Refusal


def send_substitute(
    night: Night, absent: Player, name: str, *, whole_night: bool = False, by: Actor
) -> Substitution:
    """Seat `name` for `absent` from now on or, with `whole_night`, in finished games too."""
    competition = night.competition
    with competition_write(competition):
        if not absent.roster_places.filter(entry__competition=competition).exists():
            raise Refusal(f"{absent} is not playing in {competition}.")
        player = find_or_add_players(competition.club, [name], by=by)[name]
        if player == absent:
            raise Refusal(f"Choose someone other than {absent} as the substitute.")
        substitution, _ = night.substitutions.update_or_create(
            absent=absent, defaults={"player": player}
        )
        _check_one_seat(night, absent, player, whole_night)
        _reseat(night, absent, whole_night)
        log(competition, by, player, " sits in for ", absent, f" on {day_name(night.date)}.")
    return substitution


def cancel_substitute(substitution: Substitution, *, whole_night: bool = False, by: Actor) -> None:
    night, absent = substitution.night, substitution.absent
    with competition_write(night.competition):
        substitution.delete()
        _reseat(night, absent, whole_night)
        log(night.competition, by, absent, f" takes their own seat on {day_name(night.date)}.")


def _matches(night: Night, player: Player) -> QuerySet[Match]:
    return night.matches.filter(sides__entries__roster__player=player).distinct()


def _reseat(night: Night, absent: Player, whole_night: bool) -> None:
    for match in _matches(night, absent):
        reseat(match, finished_too=whole_night)
    if whole_night:
        mark_results_changed(night.competition.club_id)


def _check_one_seat(night: Night, absent: Player, player: Player, whole_night: bool) -> None:
    """Someone with a bye, or on the bench, may sit in; someone already at a table may not."""
    standing_in = night.substitutions.filter(player=player).values("absent")
    matches = night.matches.filter(
        round__in=_matches(night, absent).values("round"),
        sides__entries__roster__player__in=[player.pk, *(row["absent"] for row in standing_in)],
    )
    if not whole_night:
        matches = matches.exclude(status=Match.Status.FINISHED)
    seated_in = [
        match.round
        for match in matches.distinct()
        if is_playable(match)
        for board in range(match.stage.tables_per_match)
        for side in lineup(match, board, rules_of(match))
        for sitter in side
        if sitter.player == player
    ]
    for round_ in seated_in:
        if seated_in.count(round_) > 1:
            raise Refusal(f"{player} already has a seat in {round_}. Choose someone who is free.")
