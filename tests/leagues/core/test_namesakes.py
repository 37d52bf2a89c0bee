"""A second Bo is asked about wherever a name would otherwise be taken for the first."""

import pytest

from leagues.clubs.services.players import find_or_add_players
from tests.cast import DESK, start
from tests.leagues.pages import text_of

NAMES = ("Bo", "Cy", "Di", "Ed")
MANAGE = "/c/elks/winter/manage/"


@pytest.fixture
def night(desk, club):
    competition = start(club, "social-night", NAMES)
    desk.post(MANAGE + "check-in/", {"everyone": "yes"})
    return competition


@pytest.mark.parametrize(
    ("address", "field"),
    [
        (MANAGE + "walk-in/", "names"),
        (MANAGE + "substitute/", "name"),
        ("/c/elks/manage/", "names"),
    ],
)
def test_a_second_bo_is_asked_about_and_needs_another_name(desk, club, night, address, field):
    def send(name, **answer):
        absent = club.players.get(name="Cy").pk
        return text_of(desk.post(address, {field: name, "absent": absent, **answer}, follow=True))

    assert "Is this the same Bo?" in send("bo")
    assert "Two people need two names" in send("Bo", renamed="yes")
    assert "Is this the same" not in send("bo", same_person="yes")
    assert club.players.count() == 4

    send("Bo K", renamed="yes")
    assert club.players.count() == 5


@pytest.mark.parametrize("address", [MANAGE + "walk-in/", "/c/elks/manage/"])
@pytest.mark.parametrize("names", ["Bo\nbo", "Flo\nflo"])
def test_one_name_twice_in_a_list_is_refused(desk, club, address, names):
    start(club, "social-night", NAMES)

    assert "is typed twice" in desk.post(address, {"names": names}, follow=True).text
    assert club.players.count() == 4


@pytest.mark.parametrize(
    ("name", "why"),
    [("bo", "Bo is already on the list."), ("Flo", "Flo is already in the club."), ("Gus Orr", "")],
)
def test_a_walk_in_is_asked_about_unless_a_surname_tells(desk, club, name, why):
    start(club, "social-night", NAMES)
    find_or_add_players(club, ["Flo", "Gus Orr"], by=DESK)

    page = text_of(desk.post(MANAGE + "walk-in/", {"names": name}, follow=True))

    assert why in page
    assert ("Checked in" in page) == (not why)
