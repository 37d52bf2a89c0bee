"""A settings page from a stale tab saves what the person changed, and puts nothing back."""

import pytest
from django.urls import reverse

from leagues.clubs.services.clubs import add_house_rules
from leagues.competitions.services.entries import add_entries
from leagues.core.rosters import Roster
from leagues.fees.services import set_fees
from leagues.models import Club
from scoring.engine import PRESETS
from tests.cast import DESK, start
from tests.leagues.knockouts.scenes import planned
from tests.leagues.nights.scenes import people
from tests.reading import words
from tests.tabs import Tab

WINTER, CUP = ("elks", "winter"), ("elks", "cup")

# A page, what one organiser changes on it, and what another then changes in an older tab.
PAGES = [
    ("club-settings", ["elks"], {"visibility": "link"}, {"name": "Moose"}),
    ("account", [], {"name": "Olivia"}, {}),
    ("manage-settings", WINTER, {"archived": "on"}, {"name": "Spring"}),
    ("edit-player", ["elks", "player"], {"name": "Anne"}, {"retired": "on"}),
    ("manage-entry", [*WINTER, 1], {"players": "Ann\r\nIvy"}, {"team_name": "Aces"}),
    ("divisions", WINTER, {"entry_1": "East"}, {"entry_2": "East"}),
    ("manage-schedule", WINTER, {"skip": "2026-01-13"}, {"cycles": "2"}),
    ("match-length", [*WINTER, 1], {"games": "3"}, {"decided_by": "points"}),
    ("stage-rules", [*WINTER, 1], {"target": "21"}, {"min_bid": "3"}),
    ("stage-ranking", [*WINTER, 1], {"win": "2.5"}, {"halves": "on"}),
    ("house-rules-edit", ["elks", "rules"], {"point_jack_value": "2"}, {"name": "Ours"}),
    ("fee-settings", WINTER, {"entry_fee": "12.50"}, {"prize_1": "50%"}),
    ("bracket-settings", CUP, {"third_place": "on"}, {"final_games": "3"}),
    ("bracket-seeds", CUP, {"seed_1": "2", "seed_2": "1"}, {"seed_3": "4", "seed_4": "3"}),
    ("manage", ["elks", "party"], {"minutes": "25"}, {"hands": "5"}),
]


def fields(tab, having):
    return next(form for _, form in tab.forms if having in form)


@pytest.mark.parametrize(("name", "address", "first", "second"), PAGES, ids=[p[0] for p in PAGES])
def test_both_changes_hold(desk, league, name, address, first, second):
    club = league.club
    rules = add_house_rules(
        club, "House", PRESETS["four-point"].rules, preset="four-point", by=DESK
    )
    set_fees(league, symbol="$", entry_fee=500, night_fee=0, stakes={}, by=DESK)
    if "cup" in address:
        planned(club, 4)
    if "party" in address:
        start(club, "social-night", people(4), name="Party")
    ids = {"player": club.players.get(name="Ann").pk, "rules": rules.pk}
    url, field = reverse(name, args=[ids.get(part, part) for part in address]), next(iter(first))
    stale = Tab(desk, url)

    Tab(desk, url).send(field, **first).agreed()
    between = fields(Tab(desk, url), field)
    stale.send(field, **second).agreed()

    after = fields(Tab(desk, url), field)
    assert first.items() <= between.items()
    for token in ("csrfmiddlewaretoken", "shown"):
        del between[token], after[token]
    assert after == between | second


def test_a_field_changed_by_both_shows_both_and_is_replaced_only_when_saved_again(desk, club):
    url = reverse("club-settings", args=["elks"])
    stale = Tab(desk, url)
    Tab(desk, url).send("name", name="Moose", visibility="link")

    refused = stale.send("name", name="Owls")

    assert "Someone changed this to “Moose”" in words(refused.response)
    assert (fields(refused, "name")["name"], Club.objects.get().name) == ("Owls", "Moose")
    refused.send("name")
    assert list(Club.objects.values_list("name", "visibility")) == [("Owls", "link")]


def test_a_damaged_form_saves_nothing(desk, club):
    refused = Tab(desk, reverse("club-settings", args=["elks"])).send("name", name="A", shown="[")

    assert "could not be read" in words(refused.response)
    assert Club.objects.get().name == "Elks"


def test_two_organisers_call_off_one_night_and_not_two(desk, league):
    one, other = (Tab(desk, reverse("call-off", args=[*WINTER, "2026-01-06"])) for _ in range(2))

    one, other = one.send("confirmed"), other.send("confirmed")
    one.agreed()
    refused = other.agreed()

    assert "Jan 6, 2026 has already been called off" in words(refused.response)
    assert str(league.stages.get().rounds.first().night) == "2026-01-13"


def test_a_stale_page_does_not_remove_a_player_who_has_since_been_renamed(desk, club):
    player = club.players.create(name="Typo")
    tab = Tab(desk, reverse("remove-player", args=["elks", player.pk]))
    club.players.filter(pk=player.pk).update(name="Ivy")

    assert "The question is now “Remove Ivy?”" in words(tab.send("confirmed").response)
    assert club.players.filter(name="Ivy").exists()


def test_a_stale_page_does_not_remove_whoever_has_since_been_given_the_number(desk, league):
    one, other = (Tab(desk, reverse("remove-entry", args=[*WINTER, 4])) for _ in range(2))
    one.send("confirmed").agreed()
    add_entries(league, [Roster(("Ivy", "Jon"))], by=DESK)

    assert "The question is now “Remove Ivy & Jon?”" in words(other.send("confirmed").response)
    assert league.entries.count() == 4
