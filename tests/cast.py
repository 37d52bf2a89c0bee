"""One cast for all the league tests, and short ways to set a scene through the real services."""

from datetime import date

import pytest

from leagues.clubs.services.clubs import create_club
from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.competitions import Answers, create_competition
from leagues.competitions.services.schedule import Plan, make_schedule
from leagues.core.rosters import read_rosters
from scoring.actors import Actor
from scoring.engine import PRESETS
from tests.replaying import build_or_replay

DESK = Actor.system("The desk")
FIRST_NIGHT = date(2026, 1, 6)
PAIRS = ("Ann & Cal", "Bea & Dov", "Eve & Fay", "Gus & Hal")


def pairs(count):
    return [f"North {number} & South {number}" for number in range(1, count + 1)]


def start(
    club, template="weekly-league", names=PAIRS, preset="four-point", name="Winter", **answers
):
    """A competition with its entries and no rounds."""
    return create_competition(
        club,
        name,
        TEMPLATES[template],
        PRESETS[preset].rules,
        PRESETS[preset].title,
        preset,
        answers=Answers(**answers),
        rosters=read_rosters("\n".join(names)),
        by=DESK,
    )


def scheduled(competition, first_night=FIRST_NIGHT, **plan):
    make_schedule(competition.stages.first(), Plan(first_night=first_night, **plan), by=DESK)
    return competition


def entry(competition, name):
    return competition.entries.get(name=name)


def meeting(competition, one, other):
    """The first match between the entries with these names."""
    matches = competition.stages.first().matches
    return matches.filter(sides__entries__name=one).filter(sides__entries__name=other).first()


@pytest.fixture
def owner(make_user):
    return make_user("Olive")


@pytest.fixture
def outsider(make_user):
    """The owner of another club."""
    user = make_user("Oscar")
    create_club("Elsewhere", owner=user)
    return user


@pytest.fixture
def club(owner):
    return create_club("Elks", owner=owner)


@pytest.fixture
def league(club, clock):
    """Four pairs, with three weekly rounds scheduled and none played."""
    build_or_replay("league", lambda: scheduled(start(club)), clock)
    return club.competitions.get(name="Winter")


@pytest.fixture
def desk(client, owner):
    """A test client signed in as the club's owner."""
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    return client
