"""Opening sign-up, and signing up as a stranger."""

from leagues.competitions.services.competitions import set_sign_up
from leagues.sign_ups.queries import SignUpList
from leagues.sign_ups.services import sign_up
from tests.cast import DESK

API = "/api/v1/clubs/elks/competitions/winter/"


def opened(competition, places=None, closes_at=None):
    set_sign_up(competition, is_open=True, places=places, closes_at=closes_at, by=DESK)
    return competition


def join(competition, names, **given):
    """Ida & Jo give the address ida@strangers.test."""
    players = names.split(" & ")
    given.setdefault("email", f"{players[0].split()[0].lower()}@strangers.test")
    return sign_up(competition, players, sees_the_club=True, **given)


def states(competition):
    competition.refresh_from_db()
    return {str(each.sign_up): each.state for each in SignUpList(competition).all}


def playing(competition):
    places = competition.stages.first().places.filter(withdrawn_from=None)
    return [place.entry.name for place in places]
