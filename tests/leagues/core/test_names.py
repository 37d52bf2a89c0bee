import re

import pytest

from leagues.clubs.services.clubs import add_house_rules, change_house_rules, create_club
from leagues.clubs.services.players import find_or_add_players, update_player
from leagues.competitions.services.attendance import ticks, walk_in
from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.entries import add_entries, update_entry
from leagues.core.rosters import Roster, read_players
from scoring.engine import PRESETS, Refusal
from tests.cast import DESK, FIRST_NIGHT, entry, start

STRAIGHT, CURLY = "Pat O'Neil", "Pat O’Neil"
RULES = PRESETS["four-point"].rules


def social(club, names):
    return start(club, "social-night", names)


@pytest.mark.parametrize("typed", [CURLY, "pat  oʼneil", "Pat O'Neil\u200b"])
def test_a_walk_in_is_the_same_person_whichever_keyboard_typed_the_name(club, typed):
    night = social(club, [STRAIGHT])

    walk_in(night, FIRST_NIGHT, read_players(typed), by=DESK)

    assert [player.name for player in club.players.all()] == [STRAIGHT]
    assert ticks(night, FIRST_NIGHT) == {night.entries.get().pk: True}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Roster((STRAIGHT, "Ann")), Roster((CURLY, "Bea"))),
        (Roster((), "Ann's"), Roster((), "ANN’S")),
        (Roster((), "Ann & Bea"), Roster(("ann", "bea"))),
        (Roster(("Ann", "Bea")), Roster((), "ann & bea")),
    ],
)
def test_another_spelling_cannot_be_entered_as_well(club, first, second):
    league = start(club, names=[])
    add_entries(league, [first], by=DESK)

    with pytest.raises(Refusal, match=r"entered twice|already in"):
        add_entries(league, [second], by=DESK)


def test_two_spellings_that_an_earlier_release_stored_stay_two_people(club):
    night = social(club, [STRAIGHT, "Other"])
    club.players.filter(name="Other").update(name=CURLY)
    night.entries.filter(name="Other").update(name=CURLY)

    for name in (STRAIGHT, CURLY):
        player, own = club.players.get(name=name), entry(night, name)
        assert find_or_add_players(club, [name], by=DESK) == {name: player}
        walk_in(night, FIRST_NIGHT, read_players(name), by=DESK)
        assert ticks(night, FIRST_NIGHT)[own.pk]
        update_player(player, name=name, email="", phone="555 0100", retired=False, by=DESK)
        update_entry(own, Roster((name,)), by=DESK)

    copy = copy_competition(night, "Next", by=DESK)
    assert [each.name for each in copy.entries.all()] == [STRAIGHT, CURLY]
    with pytest.raises(Refusal, match="merge them"):
        update_player(player, name=STRAIGHT, email="", phone="", retired=False, by=DESK)


def test_teams_and_house_rules_stored_under_two_spellings_can_still_be_edited(club):
    league = start(club, names=["Ann's:", "Other:"])
    league.entries.filter(name="Other").update(name="Ann’s", team_name="Ann’s")
    add_house_rules(club, "Ann's", RULES, preset="four-point", by=DESK)
    saved = club.house_rules.create(name="Ann’s", preset="four-point", rules=RULES.as_json())

    update_entry(entry(league, "Ann’s"), Roster(("Ann", "Bea"), "Ann’s"), by=DESK)
    change_house_rules(saved, "Ann’s", PRESETS["ten-point"].rules, by=DESK)

    assert len(entry(league, "Ann’s").players) == 2
    assert club.house_rules.get(name="Ann’s").rules == PRESETS["ten-point"].rules.as_json()


def test_every_list_of_names_is_in_dictionary_order(club, owner, desk):
    names = ["Zed", "Émile", "bob", "Adam"]
    social(club, [f"{name} Lee" for name in names])
    start(club, names=[f"{name} Ray & Mate {at}" for at, name in enumerate(names)], name="Pairs")
    for name in names:
        add_house_rules(club, f"{name} Rules", RULES, preset="four-point", by=DESK)
        create_club(f"{name} Club", owner=owner)
    lists = {
        "/": "Club",
        "/api/v1/clubs/": "Club",
        "/api/v1/clubs/elks/players/": "Lee",
        "/api/v1/clubs/elks/house-rules/": "Rules",
        "/api/v1/clubs/elks/exports/roster.csv": "Lee",
        "/c/elks/players/": "Lee",
        "/c/elks/manage/": "Ray &amp;",
        f"/c/elks/manage/players/{club.players.get(name='Mate 0').pk}/merge/": "Lee",
        "/c/elks/manage/new/social-night/": "Lee",
        "/c/elks/manage/new/weekly-league/": "Ray &amp;",
        "/c/elks/manage/new/weekly-league/?": "Rules",
        "/c/elks/rules/": "Rules",
        "/c/elks/ratings/partners/": "Lee",
        "/c/elks/winter/manage/": "Lee",
        "/c/elks/winter/me/": "Lee",
    }

    def shown(address, word):
        found = re.findall(rf"({'|'.join(names)}) {word}", desk.get(address).getvalue().decode())
        return ", ".join(dict.fromkeys(found))

    assert {address: shown(address, word) for address, word in lists.items()} == dict.fromkeys(
        lists, "Adam, bob, Émile, Zed"
    )
