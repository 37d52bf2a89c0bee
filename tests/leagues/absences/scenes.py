"""A league on the day before its first night, with six substitutes."""

from datetime import timedelta

from leagues.absences import services
from leagues.absences.asking import follow_up_where_due
from leagues.absences.reminders import remind_where_due
from leagues.absences.rolls import roll_of
from leagues.mail.links import personal_path
from leagues.models import Player
from tests.cast import DESK, FIRST_NIGHT
from tests.leagues.mail.scenes import sent

EVE = FIRST_NIGHT - timedelta(days=1)
SECOND_NIGHT = FIRST_NIGHT + timedelta(days=7)
SUBSTITUTES = ("Sal", "Ted", "Una", "Vic", "Wes", "Xia")


def list_substitutes(club, names=SUBSTITUTES):
    for number, name in enumerate(names):
        email = f"{name.lower()}@players.test"
        club.players.create(name=name, phone=f"555-010{number}", email=email, is_substitute=True)


def player(name):
    return Player.objects.select_related("club").get(name=name)


def away(league, name, day=FIRST_NIGHT):
    services.mark_away(league, day, player(name), by=DESK)


def seat(league, name, absent=None, day=FIRST_NIGHT):
    services.take_seat(league, day, player(name), absent and player(absent), by=DESK)


def seats(league, day=FIRST_NIGHT):
    """By absent player: the substitute's name, or else "open" or "none"."""
    aways = roll_of(league, day).aways
    return {a.player.name: a.substitute.name if a.is_filled else a.state for a in aways}


def says(client, league, name, answer, day=FIRST_NIGHT):
    """At their personal link. Returns the page that they then see."""
    form = {"competition": league.slug, "night": day, "answer": answer}
    return client.post(personal_path(player(name)), form, follow=True).text


def swept():
    """Who is sent what by the next sweep: each address's first part, and the subject."""
    follow_up_where_due()
    remind_where_due()
    return {message.to[0].partition("@")[0]: message.subject for message in sent()}
