import pytest

from leagues.clubs.services.players import add_to_club
from leagues.competitions.services.entries import add_entries
from leagues.core.rosters import Roster, read_players, read_rosters, with_shared_surname
from scoring.engine import Refusal
from tests.cast import DESK


@pytest.mark.parametrize(
    "line", ["Ann & Cal", "Ann/Cal", " Ann  +  Cal ", "Ann AND Cal", "Ann\tCal", "3. Ann & Cal"]
)
def test_the_ways_of_writing_a_pair(line):
    assert read_rosters(f"\r\n{line}\r\n\r\n") == [Roster(("Ann", "Cal"))]


def test_a_team_name_comes_before_a_colon_and_may_stand_alone():
    assert read_rosters("Salt & Pepper: Sandy & Randall\nAces:") == [
        Roster(("Sandy", "Randall"), "Salt & Pepper"),
        Roster((), "Aces"),
    ]


def test_a_players_line_is_one_name_whatever_is_in_it():
    assert list(map(str, read_players("Ann\tLee\nO'Neil, Jr.\n<b>Al</b>"))) == [
        "Ann Lee",
        "O'Neil, Jr.",
        "<b>Al</b>",
    ]


@pytest.mark.parametrize(
    ("other", "known", "bob"),
    [
        ("Sue Smith", set(), "Bob Smith"),
        ("Sue Smith", {"Bob"}, "Bob"),
        ("Sue Smith", {"Bob", "Bob Smith"}, "Bob"),
        ("Mary Ann van der Berg", set(), "Bob van der Berg"),
        ("Al Smith, Jr.", set(), "Bob Smith"),
        *((other, set(), "Bob") for other in ("Sue", "Mary Ann", "Al Jr.", "O'Neil, Jr.")),
        *((other, set(), "Bob") for other in ("Zed (for Cal)", "Player 2", "Sue S.", "Bob Smith")),
    ],
)
def test_a_couple_shares_a_surname(other, known, bob):
    assert with_shared_surname(["Bob", other], known.__contains__) == [bob, other]


def test_a_couple_pasted_into_a_competition_shares_a_surname(league):
    (added,) = add_entries(league, read_rosters("Bob & Sue Smith"), by=DESK)

    assert added.name == "Bob Smith & Sue Smith"


def test_with_both_bobs_in_the_club_a_pasted_couple_is_spelt_out_once(club, league):
    add_to_club(club, read_rosters("Bob\nBob Smith"), by=DESK)
    with pytest.raises(Refusal, match="“Bob Smith & Sue Smith”, or “Sue Smith & Bob”"):
        add_entries(league, read_rosters("Bob & Sue Smith"), by=DESK)
    add_to_club(club, read_rosters("Bob Smith & Sue Smith"), by=DESK)

    (added,) = add_entries(league, read_rosters("Bob & Sue Smith"), by=DESK)

    assert added.name == "Bob Smith & Sue Smith"
