"""Who sits in each seat of a match's games: the rosters, with the night's substitutes.

A substitute's points count for the entry, and the rating goes to whoever sat down.
"""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from leagues.clubs.services.players import find_or_add_players, update_seat_names
from leagues.core.log import log
from leagues.core.names import NameIndex
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, lock_club, mark_results_changed, save_fields
from leagues.models import (
    Competition,
    Entry,
    FormerRoster,
    Match,
    MatchGame,
    MatchSide,
    Night,
    Player,
    RosterPlace,
    Seat,
    Substitution,
)
from pitchleague.plumbing.compiled import CompiledQuery
from scoring.actors import Actor
from scoring.engine import Refusal, Rules

PAIR = 2

_SIDES = CompiledQuery(MatchSide.objects.all(), "match")
_SIDE_ENTRIES = CompiledQuery(
    MatchSide.entries.through.objects.select_related("entry").order_by("entry"), "matchside__match"
)
_PLACES = CompiledQuery(RosterPlace.objects.select_related("player"), "entry__sides__match")
_SUBSTITUTIONS = CompiledQuery(Substitution.objects.select_related("player", "absent"), "night")


@dataclass(frozen=True)
class Sitter:
    """`player` is None in a seat of a team that is known only by its name."""

    name: str
    player: Player | None = None
    substitute_for: Player | None = None


Lineup = list[list[Sitter]]


def lineup(match: Match, board: int, rules: Rules) -> Lineup:
    """The sides of a game at one of the match's tables."""
    substitutions = substitutions_for(match)
    substitutes = {s.absent: Sitter(s.player.name, s.player, s.absent) for s in substitutions}
    sides: Lineup = []
    names = []
    entered, places = _SIDE_ENTRIES.all(match.pk), _PLACES.all(match.pk)

    def players_of(roster: Entry | FormerRoster) -> list[Player]:
        if isinstance(roster, FormerRoster):
            return roster.players
        return [place.player for place in places if place.entry_id == roster.pk]

    for side in _SIDES.all(match.pk):
        entries = [row.entry for row in entered if row.matchside_id == side.pk]
        played_by = side.as_they_were(entries)
        playing = played_by if side.seats_former_roster else entries
        players = [player for roster in playing for player in players_of(roster)]
        sitters = [substitutes.get(player) or Sitter(player.name, player) for player in players]
        sides.append(at_board(match.stage.competition, sitters, board))
        names.append(" & ".join(each.name for each in played_by))
    return fill_table(sides, names, rules)


def substitutions_for(match: Match) -> list[Substitution]:
    """All those of its night."""
    return _SUBSTITUTIONS.all(match.night_id)


def lineup_of(link: MatchGame) -> Lineup:
    """Who sat in a game."""
    sides = [[Sitter(name) for name in side] for side in link.game.sides]
    for seat in link.seats.select_related("player", "substitute_for"):
        name = sides[seat.side][seat.position].name
        sides[seat.side][seat.position] = Sitter(name, seat.player, seat.substitute_for)
    return sides


def at_board(competition: Competition, roster: list[Sitter], board: int) -> list[Sitter]:
    """A team sends one pair to each of the match's tables."""
    in_teams = competition.entry_kind == Competition.EntryKind.TEAM
    return roster[board * PAIR : (board + 1) * PAIR] if in_teams else roster


def fill_table(sides: Lineup, names: list[str], rules: Rules) -> Lineup:
    """Make the sides equal with seats named for their team, and split them for called partners."""
    size = max(map(len, sides)) or PAIR
    for name, sitters in zip(names, sides, strict=True):
        sitters += [Sitter(f"{name[:90]} {seat + 1}") for seat in range(len(sitters), size)]
    if rules.partners == "called":
        return [[sitter] for across in zip(*sides, strict=True) for sitter in across]
    return sides


def seats(link: MatchGame, sides: Lineup) -> list[Seat]:
    return [
        Seat(
            link=link,
            side=side,
            position=position,
            player=sitter.player,
            substitute_for=sitter.substitute_for,
        )
        for side, sitters in enumerate(sides)
        for position, sitter in enumerate(sitters)
        if sitter.player
    ]


def reseat(match: Match) -> None:
    """Seat the match's games again, after a change of roster or of night."""
    for link in match.games.filter(detached=False).select_related("game"):
        if link.game.finished:
            continue
        sides = lineup(match, link.board, Rules.model_validate(link.game.rules))
        if list(map(len, sides)) != list(map(len, link.game.sides)):
            raise Refusal(f"That would change the number of seats in {match}. Reset it first.")
        check_nobody_twice(sides)
        link.seats.all().delete()
        Seat.objects.bulk_create(seats(link, sides))
        update_seat_names(link)


def check_nobody_twice(sides: Lineup) -> None:
    names = [sitter.name for side in sides for sitter in side]
    for name in names:
        if names.count(name) > 1:
            raise Refusal(f"{name} would have two seats at one table. Change the substitute.")


def check_not_at_another_table(match: Match, sides: Lineup) -> None:
    """A substitute's own entry can be given a match after they have agreed to sit in."""
    sitters = {sitter.player.pk: sitter for side in sides for sitter in side if sitter.player}
    at_once = Match.objects.filter(night=match.night_id, round=match.round_id, stage=match.stage_id)
    others = at_once.exclude(pk=match.pk).exclude(table=None).exclude(status=Match.Status.FINISHED)
    taken = Seat.objects.filter(
        player__in=sitters, link__match__in=others, link__detached=False, link__game__finished=False
    )
    for player, absent, number in taken.values_list(
        "player", "substitute_for", "link__match__number"
    ):
        if absent or sitters[player].substitute_for:
            name = sitters[player].name
            raise Refusal(f"{name} already has a seat in Match {number}. Change the substitute.")


def send_substitute(
    night: Night, absent: Player, name: str, *, whole_night: bool = False, by: Actor
) -> Substitution:
    """Seat `name` for `absent` from now on or, with `whole_night`, in finished games too."""
    competition = night.competition
    with competition_write(competition):
        if not absent.roster_places.filter(entry__competition=competition).exists():
            raise Refusal(f"{absent} is not playing in {competition}.")
        lock_club(competition.club)
        is_new = NameIndex(competition.club.players.all()).get(name) is None
        player = find_or_add_players(competition.club, [name], by=by)[name]
        if player == absent:
            raise Refusal(f"Choose someone other than {absent} as the substitute.")
        is_new |= night.substitutions.filter(
            absent=absent, player=player, added_player=True
        ).exists()
        substitution, _ = night.substitutions.update_or_create(
            absent=absent, defaults={"player": player, "added_player": is_new}
        )
        _check_one_seat(night, absent, player, whole_night)
        _give_seats(_seats_of(night, absent, whole_night), player, absent)
        log(competition, by, player, " sits in for ", absent, f" on {day_name(night.date)}.")
    return substitution


def cancel_substitute(substitution: Substitution, *, by: Actor) -> None:
    """The absent player is back. Finished games keep the substitute."""
    night, absent = substitution.night, substitution.absent
    with competition_write(night.competition):
        substitution.delete()
        night.absences.filter(player=absent).delete()
        _give_seats(_seats_of(night, absent, whole_night=False), absent, absent)
        log(night.competition, by, absent, f" takes their own seat on {day_name(night.date)}.")


def take_back_substitute(night: Night, absent: Player, player: Player, *, by: Actor) -> None:
    """For a mistake: as though `player` had never sat in for `absent` that night."""
    competition = night.competition
    with competition_write(competition):
        lock_club(competition.club)
        substitution = night.substitutions.filter(absent=absent, player=player)
        taken = _seats_on(night).filter(substitute_for=absent, player=player)
        if not (substitution.exists() or taken.exists()):
            raise Refusal(f"{player} did not sit in for {absent} on {day_name(night.date)}.")
        added = substitution.filter(added_player=True).exists()
        substitution.delete()
        _give_seats(taken, absent, absent)
        log(competition, by, "Took back a substitute for ", absent, f" on {day_name(night.date)}.")
        if added and not _is_known_elsewhere(player):
            player.delete()


def _is_known_elsewhere(player: Player) -> bool:
    return bool(
        player.email
        or player.phone
        or player.is_substitute
        or player.retired  # An erased player is too, and their row keeps them erased in a restore.
        or player.seats.exists()
        or player.roster_places.exists()
        or player.former_places.exists()
        or Substitution.objects.filter(player=player).exists()
        or player.club.partnerships.filter(Q(first=player) | Q(second=player)).exists()
    )


def _matches_of(night: Night, player: Player) -> QuerySet[Match]:
    return night.matches.filter(sides__entries__roster__player=player).distinct()


def _seats_on(night: Night) -> QuerySet[Seat]:
    return Seat.objects.filter(link__competition=night.competition_id, link__date=night.date)


def _seats_of(night: Night, regular: Player, whole_night: bool) -> QuerySet[Seat]:
    """The regular's own seats that night, whoever is in them."""
    own = Q(player=regular, substitute_for=None) | Q(substitute_for=regular)
    found = _seats_on(night).filter(own, link__detached=False)
    return found if whole_night else found.filter(link__game__finished=False)


def _give_seats(own: QuerySet[Seat], player: Player, regular: Player) -> None:
    """No other seat is touched, so a game keeps its players even if a roster has changed since."""
    for seat in own.select_related("link__game"):
        if seat.link.seats.filter(player=player).exclude(pk=seat.pk).exists():
            raise Refusal(f"{player} would have two seats at one table. Change the substitute.")
        save_fields(seat, player=player, substitute_for=None if player == regular else regular)
        update_seat_names(seat.link)
        if seat.link.game.finished:
            mark_results_changed(player.club_id)


def _check_one_seat(night: Night, absent: Player, player: Player, whole_night: bool) -> None:
    """Someone with a bye, or on the bench, may sit in; someone already at a table may not."""
    replaced = night.substitutions.filter(player=player).values("absent")
    # In open play, with no rounds, every unfinished game at a table is being played at once.
    in_open_play = Q(round=None, table__isnull=False) & ~Q(status=Match.Status.FINISHED)
    # So are matches that a queue has called, whatever their rounds. One not yet begun can wait.
    in_play = Q(status=Match.Status.PLAYING, called_at__isnull=False, table__isnull=False)
    matches = night.matches.filter(
        Q(round__in=_matches_of(night, absent).values("round")) | in_open_play | in_play,
        sides__entries__roster__player__in=[player.pk, *(row["absent"] for row in replaced)],
    )
    if not whole_night:
        matches = matches.exclude(status=Match.Status.FINISHED)
    seated_in = [
        match
        for match in matches.distinct()
        if match.is_playable
        for board in range(match.stage.tables_per_match)
        for side in lineup(match, board, match.rule_set)
        for sitter in side
        if sitter.player == player
    ]
    at_once = [match.round for match in seated_in]
    at_once += [None for m in seated_in if m.called_at and m.status == Match.Status.PLAYING]
    for round_ in at_once:
        if at_once.count(round_) > 1:
            where = round_ or "another game"
            raise Refusal(f"{player} already has a seat in {where}. Choose someone who is free.")
