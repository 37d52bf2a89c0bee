"""Recording absences, filling their seats, and keeping the club's list of substitutes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from leagues.absences.asking import follow_up, tell
from leagues.absences.queries import can_be_told, not_free, settings_of
from leagues.absences.rolls import Away, Roll, roll_of
from leagues.clubs.services.players import find_or_add_players, update_player
from leagues.competitions.services.nights import night_to_describe
from leagues.core.log import log
from leagues.core.names import tidy
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, lock_club, locked, save_fields
from leagues.mail.services import can_send_mail
from leagues.matches.services import lineups
from leagues.matches.services.rounds import discard_empty_nights
from leagues.models import Ask, Club, Competition, Player
from scoring.actors import Actor
from scoring.engine import Refusal


def mark_away(competition: Competition, day: date, player: Player, *, by: Actor) -> None:
    """Saying it again changes nothing."""
    with _changing(competition, day) as roll:
        if not player.roster_places.filter(entry__competition=competition).exists():
            raise Refusal(f"{player} is not playing in {competition}.")
        if roll.night.called_off:
            raise Refusal(f"{day_name(day)} is called off, so nobody is expected.")
        if not roll.night.absences.filter(player=player).exists():
            _open_seat(roll, player)
            _give_up_seats(roll, player, by)
            log(competition, by, player, f" can’t make it on {day_name(day)}.")


def mark_coming(competition: Competition, day: date, player: Player, *, by: Actor) -> Player | None:
    """They get their seat back. Returns any substitute who will not be told by email."""
    with competition_write(competition):
        with _changing(competition, day) as roll:
            if (away := roll.away(player)) is None:
                return None
            is_told = not away.substitute or can_be_told(roll, away.substitute)
            if away.substitute:
                _unseat(roll, away, by)
            roll.night.absences.filter(player=player).delete()
            log(competition, by, player, f" is coming on {day_name(day)} after all.")
        discard_empty_nights(competition)
    return None if is_told else away.substitute


def take_seat(
    competition: Competition, day: date, player: Player, absent: Player | None = None, *, by: Actor
) -> None:
    """The seat of `absent`, or else any that is open. Of two who want it, the first has it."""
    with _changing(competition, day) as roll:
        if (own := roll.filled_by(player)) and absent in (None, own.player):
            return
        seats = [away for away in roll.open_seats if absent in (None, away.player)]
        if not seats:
            raise Refusal(f"That seat on {day_name(day)} is filled, or is no longer open.")
        lock_club(competition.club)  # Or they could be seated in two competitions at once.
        if player.retired or player in not_free(competition.club, day):
            raise Refusal(f"{player} is already playing on {day_name(day)}, or is away.")
        # They may still be down for someone whose match has moved.
        roll.night.substitutions.filter(player=player).delete()
        lineups.send_substitute(roll.night, seats[0].player, player.name, by=by)


def decline(competition: Competition, day: date, player: Player, *, by: Actor) -> None:
    """A substitute says no. If they had taken a seat, it opens again."""
    with _changing(competition, day) as roll:
        has_seat = bool(roll.filled_by(player))
        is_unneeded = not has_seat and any(away.substitute == player for away in roll.aways)
        has_said = roll.night.asks.filter(player=player, state=Ask.State.DECLINED).exists()
        if has_seat or not (is_unneeded or has_said):
            tell(roll, [player], Ask.State.DECLINED, by_email=has_seat)
            log(competition, by, player, f" can’t sit in on {day_name(day)}.")
        _give_up_seats(roll, player, by)


def forget_answer(competition: Competition, day: date, player: Player, *, by: Actor) -> None:
    """Take back a no, so that they can be asked again."""
    with _changing(competition, day) as roll:
        if roll.night.asks.filter(player=player, state=Ask.State.DECLINED).delete()[0]:
            log(competition, by, player, f" can be asked again for {day_name(day)}.")


def set_asking(competition: Competition, day: date, *, asking: bool, by: Actor) -> None:
    """Have the site ask for the night's open seats, or stop. Those asked can still answer."""
    with _changing(competition, day) as roll:
        if asking and not can_send_mail():
            raise Refusal("This site sends no email. Call the substitutes on the list instead.")
        if asking and not roll.open_seats:
            raise Refusal(f"No seat is open on {day_name(day)}.")
        if roll.night.absences.exclude(asking=asking).update(asking=asking):
            verb = "Began" if asking else "Stopped"
            log(competition, by, f"{verb} asking substitutes by email for {day_name(day)}.")


def change_settings(
    competition: Competition, *, asks_at_once: bool, reminds: bool, by: Actor
) -> None:
    with competition_write(competition):
        settings = settings_of(competition)
        if (settings.asks_at_once, settings.reminds) != (asks_at_once, reminds):
            tonight = tonights_date(competition.club)
            settings.asks_at_once, settings.reminds = asks_at_once, reminds
            settings.reminded_for = max(settings.reminded_for or tonight, tonight)
            settings.save()
            log(competition, by, "Changed which reminders and requests the site emails.")


def add_substitute(club: Club, name: str, phone: str = "", email: str = "", *, by: Actor) -> Player:
    """Someone who is in the club already keeps their details, and gains any that they lacked."""
    with locked(club):
        player, phone = find_or_add_players(club, [name], by=by)[name], tidy(phone)
        details = {"phone": player.phone or phone, "email": player.email or email}
        known_email = details["email"].lower()
        if phone not in ("", details["phone"]) or email.lower() not in ("", known_email):
            raise Refusal(
                f"The club already has a {player}, with other details. Change those under "
                "All players or, if this is someone else, give a fuller name."
            )
        set_listed(player, listed=True, by=by)
        if details != {"phone": player.phone, "email": player.email}:
            update_player(player, name=player.name, retired=False, by=by, **details)
    return player


def set_listed(player: Player, *, listed: bool, by: Actor) -> None:
    """Seats that they have taken stay theirs."""
    with locked(player.club):
        player.refresh_from_db()
        if listed and player.retired:
            raise Refusal(f"{player} is retired. Bring them back under All players first.")
        if player.is_substitute != listed:
            save_fields(player, is_substitute=listed)
            where = "on" if listed else "off"
            log(player.club, by, player, f" is now {where} the list of substitutes.")


@contextmanager
def _changing(competition: Competition, day: date) -> Iterator[Roll]:
    """Gives the night's roll under the lock, and afterwards tells whoever the change concerns."""
    with competition_write(competition):
        if (night := night_to_describe(competition, day)) is None:
            raise Refusal(f"{competition} has no night on {day_name(day)}.")
        if night.pk is None:
            night.save()
        if night.finished or not (roll := roll_of(competition, day)):
            raise Refusal(f"{day_name(day)} is over.")
        yield roll
        follow_up(roll.night)


def _open_seat(roll: Roll, player: Player) -> None:
    _check_not_begun(roll, player)
    asking = can_send_mail() and settings_of(roll.night.competition).asks_at_once
    roll.night.absences.get_or_create(player=player, defaults={"asking": asking})
    place, is_filled = roll.places.get(player), roll.night.substitutions.filter(absent=player)
    if place and not (place.is_reserve or is_filled.exists()):
        roll.night.check_ins.filter(entry=place.entry, here=True).delete()


def _give_up_seats(roll: Roll, substitute: Player, by: Actor) -> None:
    for away in roll.aways:
        if away.substitute == substitute:
            _unseat(roll, away, by)
            _open_seat(roll, away.player)


def _unseat(roll: Roll, away: Away, by: Actor) -> None:
    assert away.substitute
    _check_not_begun(roll, away.player)
    lineups.take_back_substitute(roll.night, away.player, away.substitute, by=by)


def _check_not_begun(roll: Roll, regular: Player) -> None:
    if regular.pk in roll.played:
        raise Refusal(
            f"Play has begun in the seat of {regular}. An organiser can change who sits there "
            "under Tonight."
        )
