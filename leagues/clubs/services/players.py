"""Adding, renaming, merging and removing a club's players and partnerships."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet, RestrictedError

from leagues.core.log import listed, log
from leagues.core.names import NameIndex, clean_name, name_key, tidy
from leagues.core.rosters import Roster, with_shared_surname
from leagues.core.tonight import tonights_date
from leagues.core.writes import club_write, lock_club, mark_results_changed, save_fields
from leagues.limits import PLAYERS_IN_A_CLUB
from leagues.models import (
    Club,
    Entry,
    FormerRoster,
    MatchGame,
    Partnership,
    Player,
    RosterPlace,
    Seat,
    Substitution,
)
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.services import rename_seats

# A seat in a game that was opened, and set aside before anything was sent to it.
_UNUSED_SEAT = Q(link__detached=True, link__game__last=None, link__game__held=0)


@transaction.atomic
def find_or_add_players(club: Club, names: Iterable[str], *, by: Actor) -> dict[str, Player]:
    """Each name's player. Names with the same key are one person."""
    lock_club(club)
    players = list(club.players.all())
    known, found = NameIndex(players), {}
    new: dict[str, Player] = {}
    for name in names:
        found[name] = known.get(name) or new.setdefault(
            name_key(name), Player(club=club, name=clean_name(name))
        )
    if (total := len(players) + len(new)) > PLAYERS_IN_A_CLUB:
        raise Refusal(f"A club holds {PLAYERS_IN_A_CLUB:,} players, and this would make {total:,}.")
    if new:
        Player.objects.bulk_create(new.values())
        log(club, by, "Added ", *listed(list(new.values())), " to the club.")
    return found


@transaction.atomic
def find_or_add_partnerships(
    club: Club, pairs: Sequence[tuple[Player, Player]]
) -> list[Partnership]:
    """Each pair's partnership, whichever way round the two are given."""
    lock_club(club)
    known = {(pair.first_id, pair.second_id): pair for pair in club.partnerships.all()}
    found = []
    for one, other in pairs:
        if one == other:
            raise Refusal(f"{one} is named twice in one pair.")
        first, second = sorted((one, other), key=lambda player: player.pk)
        made = Partnership(club=club, first=first, second=second)
        found.append(known.setdefault((first.pk, second.pk), made))
    Partnership.objects.bulk_create(pair for pair in known.values() if pair.pk is None)
    return found


def with_surnames(club: Club, rosters: Sequence[Roster]) -> Sequence[Roster]:
    """The lines of a typed list, with "Bob & Sue Smith" spelt out."""
    if not any(roster.joined and len(roster.players) == 2 for roster in rosters):
        return rosters
    known = set(map(name_key, club.players.values_list("name", flat=True)))

    def spelt_out(roster: Roster) -> Roster:
        names = with_shared_surname(roster.players, lambda name: name_key(name) in known)
        longer = with_shared_surname(roster.players, lambda _: False)
        if names != longer and name_key(longer[0]) in known:
            names = _the_usual_pair(club, names, longer)
        return replace(roster, players=tuple(names), joined=False)

    return [spelt_out(roster) if roster.joined else roster for roster in rosters]


def _the_usual_pair(club: Club, plain: list[str], longer: list[str]) -> list[str]:
    """For a club that has both Bob and Bob Smith: whichever is Sue Smith's partner."""
    stored = club.partnerships.values_list("first__name", "second__name")
    pairs = {frozenset(map(name_key, pair)) for pair in stored}
    found = [names for names in (plain, longer) if frozenset(map(name_key, names)) in pairs]
    if len(found) != 1:
        raise Refusal(
            f"The club has both {plain[0]} and {longer[0]}. "
            f"Write “{' & '.join(longer)}”, or “{' & '.join(plain[::-1])}”."
        )
    return found[0]


@transaction.atomic
def add_to_club(club: Club, rosters: Sequence[Roster], *, by: Actor) -> list[Player]:
    """Add everyone on a list. Two on one line also become a partnership."""
    rosters = with_surnames(club, rosters)
    names = (name for roster in rosters for name in roster.players)
    players = find_or_add_players(club, names, by=by)
    lines = [[players[name] for name in roster.players] for roster in rosters]
    find_or_add_partnerships(club, [(line[0], line[1]) for line in lines if len(line) == 2])
    mark_results_changed(club.pk)
    return list(dict.fromkeys(players.values()))


def update_player(
    player: Player, *, name: str, email: str, phone: str, retired: bool, by: Actor
) -> None:
    club, name = player.club, clean_name(name)
    with club_write(club, reload=player):
        others = club.players.exclude(pk=player.pk).values_list("name", flat=True)
        renamed = name != player.name
        if renamed and name_key(name) in map(name_key, others):
            raise Refusal(f"The club already has a {name}. If they are one person, merge them.")
        if renamed:
            log(club, by, "Renamed ", player, ".", before=player.name, after=name)
        if (email, tidy(phone)) != (player.email, player.phone):
            log(club, by, "Changed the contact details of ", player, ".")
        if retired != player.retired:
            log(club, by, "Retired " if retired else "Brought back ", player, ".")
            if retired:
                reopen_seats(player)
        save_fields(player, name=name, email=email, phone=tidy(phone), retired=retired)
        if renamed:
            update_name_copies(player)


def reopen_seats(substitute: Player) -> None:
    """Those from tonight on in which they have not played. Call it inside `club_write`."""
    promised = Substitution.objects.filter(
        player=substitute,
        night__date__gte=tonights_date(substitute.club),
        night__finished=False,
        night__competition__archived=False,
    )
    for each in promised.select_related("night", "absent"):
        night, absent = each.night, each.absent
        seats = substitute.seats.filter(
            substitute_for=absent, link__competition=night.competition_id, link__date=night.date
        )
        if seats.filter(link__detached=False, link__game__last__isnull=False).exists():
            continue
        each.delete()
        night.absences.get_or_create(player=absent)
        night.check_ins.filter(entry__roster__player=absent, here=True).delete()
        for seat in seats.filter(link__detached=False).exclude(link__seats__player=absent):
            save_fields(seat, player=absent, substitute_for=None)
            update_seat_names(seat.link)


def is_removable(player: Player) -> bool:
    rosters = player.former_places.exclude(former_roster__in=_unplayed_rosters(player))
    seats = player.seats.filter(link__competition__club=player.club_id).exclude(_UNUSED_SEAT)
    places = player.roster_places.filter(entry__competition__club=player.club_id)
    return not (places.exists() or rosters.exists() or seats.exists())


def drop_from_unfinished_imports(players: Iterable[Player]) -> None:
    """Before deleting them. An import that is still running then finds them gone, and replans."""
    hidden = Club.with_hidden.exclude(hidden_at=None)
    if hidden.exists():
        Seat.objects.filter(player__in=players, link__competition__club__in=hidden).delete()
        RosterPlace.objects.filter(player__in=players, entry__competition__club__in=hidden).delete()


def _unplayed_rosters(player: Player) -> QuerySet[FormerRoster]:
    return FormerRoster.objects.filter(roster__player=player, sides=None, places=None)


def remove_player(player: Player, *, by: Actor) -> None:
    """Only for someone who was added by mistake and is in no competition."""
    with club_write(player.club):
        drop_from_unfinished_imports([player])
        player.seats.filter(_UNUSED_SEAT).delete()
        _unplayed_rosters(player).delete()
        try:
            player.delete()
        except RestrictedError:
            raise Refusal(
                f"{player} is in a competition or has played. Retire or erase them instead."
            ) from None
        log(player.club, by, "Removed a player who had never played.")


def merge_players(duplicate: Player, *, into: Player, by: Actor) -> None:
    """Give `into` all of the duplicate's results, and delete the duplicate."""
    with club_write(into.club):
        drop_from_unfinished_imports([duplicate])
        _check_one_person(duplicate, into)
        pairs = Partnership.objects.filter(Q(first=duplicate) | Q(second=duplicate))
        for pair in pairs.exclude(first=into).exclude(second=into):
            partner = pair.second if pair.first == duplicate else pair.first
            [merged] = find_or_add_partnerships(into.club, [(into, partner)])
            pair.entries.update(partnership=merged)
        duplicate.roster_places.update(player=into)
        duplicate.former_places.update(player=into)
        duplicate.seats.update(player=into)
        duplicate.mentions.update(player=into)
        duplicate.payments.update(player=into)
        duplicate.signed_up_as.update(player=into)
        duplicate.links.update(player=into)
        duplicate.emails.update(player=into)
        duplicate.absences.exclude(night__absences__player=into).update(player=into)
        duplicate.asks.exclude(night__asks__player=into).update(player=into)
        save_fields(into, is_substitute=into.is_substitute or duplicate.is_substitute)
        Seat.objects.filter(substitute_for=duplicate).update(substitute_for=into)
        Seat.objects.filter(player=into, substitute_for=into).update(substitute_for=None)
        both = [duplicate, into]
        Substitution.objects.filter(absent__in=both, player__in=both).delete()
        replaced = Substitution.objects.filter(absent=duplicate)
        replaced.exclude(night__substitutions__absent=into).update(absent=into)
        # One of the two was in the club already, so taking back a substitute must not remove them.
        Substitution.objects.filter(player__in=both).update(player=into, added_player=False)
        save_fields(into, email=into.email or duplicate.email, phone=into.phone or duplicate.phone)
        log(into.club, by, "Merged a duplicate into ", into, ".", before=duplicate.name)
        duplicate.delete()
        update_name_copies(into)


def _check_one_person(duplicate: Player, into: Player) -> None:
    if duplicate == into or duplicate.club_id != into.club_id:
        raise Refusal("Choose another player of this club to merge with.")
    for own in Entry.objects.filter(roster__player=duplicate):
        merged = entry_name(own.team_name, [into if p == duplicate else p for p in own.players])
        for other in own.competition.entries.filter(roster__player=into):
            if merged == other.name or not (_left_before(own, other) or _left_before(other, own)):
                raise Refusal(
                    f"{duplicate} and {into} are both entered in {own.competition}, so they cannot "
                    "be one person. If they are on the same side, merge the two under Who plays."
                )
    if duplicate.former_places.filter(former_roster__roster__player=into).exists():
        raise Refusal(f"{duplicate} and {into} were on one roster, so they are two people.")
    if duplicate.seats.filter(link__seats__player=into).exists():
        raise Refusal(f"{duplicate} and {into} sat at the same table, so they are two people.")


def _left_before(entry: Entry, later: Entry) -> bool:
    """Whether `entry` had withdrawn by the time that `later` came in."""
    left, came = (
        entry.places.exclude(withdrawn_from=None).order_by("stage__number").last(),
        later.places.order_by("stage__number").first(),
    )
    if not (left and left.withdrawn_from and came) or entry == later:
        return False
    in_turn = (left.stage.number, left.withdrawn_from) <= (came.stage.number, came.first_round)
    return in_turn or left.replaced_by == later


def entry_name(team_name: str, players: Iterable[Player]) -> str:
    return team_name or " & ".join(player.name for player in players)


def update_name_copies(player: Player) -> None:
    """Rewrite the copies of their name, in entries and in the seats of score sheets."""
    entries = Entry.objects.filter(roster__player=player).prefetch_related("roster__player")
    for entry in entries:
        entry.name = entry_name(entry.team_name, entry.players)
    Entry.objects.bulk_update(entries, ["name"])
    for former in FormerRoster.objects.filter(roster__player=player):
        save_fields(former, name=entry_name(former.team_name, former.players))
    links = MatchGame.objects.filter(seats__player=player).select_related("game")
    for link in links.prefetch_related("seats__player"):
        update_seat_names(link)


def update_seat_names(link: MatchGame) -> None:
    sides = [list(side) for side in link.game.sides]
    for seat in link.seats.all():
        sides[seat.side][seat.position] = seat.player.name
    if sides != link.game.sides:
        rename_seats(link.game, sides)
