"""What a stranger can and cannot do with the form, or with a sign-up's key."""

import re

import pytest
from django.core import mail
from django.test import Client

from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_upload
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import merge_players
from leagues.core.access import address_key
from leagues.models import Club, Email, PersonalLink, SignUp
from leagues.sign_ups import services
from pitchleague.plumbing.throttles import RateLimit
from tests.cast import DESK
from tests.every_route import PARAMETER, routes
from tests.leagues.backups.test_archive import archive_of
from tests.leagues.mail.scenes import mail_on, sent
from tests.leagues.sign_ups.scenes import API, join, opened, playing, states
from tests.page_forms import button_on
from tests.reading import words
from tests.tabs import Tab
from tests.test_outsiders import WRITES, everything_of, is_refusal


@pytest.fixture
def robert(club):
    return club.players.create(name="Robert Smith")


def test_each_visitor_can_send_the_front_pages_form_and_twice_acts_once(event):
    for name in ("Ida", "Kit"):
        visitor = Client(enforce_csrf_checks=True)
        button = button_on(visitor.get(event.get_absolute_url()), "sign-up-form")
        typed = button.fields | {"name_1": name}
        answers = {visitor.post(button.address, typed)["Location"] for _ in range(2)}
        assert answers == {SignUp.objects.last().get_absolute_url()}

    assert states(event) == {"Ida": "in", "Kit": "in"}


@pytest.mark.parametrize("typed", ["robert smith", "Bob Smith"])
def test_a_name_like_a_members_holds_a_place_and_touches_nobody(
    event, robert, desk, settings, typed
):
    mail_on(settings)
    own = join(event, f"{typed} & Jo", phone="555-0100")
    assert (playing(event), join(event, "Kit & Lou").step) == (["Ann & Cal"], "waiting")
    assert "not yet in the draw: 1" in words(desk.get(event.url("manage")))
    [listed, _] = desk.get(f"{API}sign-ups/").json()["results"]
    assert listed["lookalikes"] == {typed: ["Robert Smith"]}

    Tab(desk, event.url("settle-sign-up", own.pk)).send("who_0", who_0="Robert Smith")

    assert playing(event) == ["Ann & Cal", "Robert Smith & Jo"]
    assert set(event.club.players.values_list("email", "phone")) == {("", "")}
    seen = Client().get(own.get_absolute_url()).text + sent()[0].body
    assert "Robert Smith" not in seen
    assert not PersonalLink.objects.exists()


def test_someone_new_with_a_members_name_gets_their_own_details(event, robert, desk):
    own = join(event, "Robert Smith & Jo")
    page = Tab(desk, event.url("settle-sign-up", own.pk)).send("who_0", who_0="new")
    assert "already has a Robert Smith" in page.response.text

    page.send("who_0", name_0="Robert J. Smith")

    with_email = event.club.players.exclude(email="").values_list("name", "email")
    assert list(with_email) == [("Robert J. Smith", "robert@strangers.test")]


def test_a_private_clubs_poster_gives_members_and_strangers_the_same_answer(
    club, event, robert, desk, settings
):
    mail_on(settings)
    opened(event, places=9)
    Club.objects.update(visibility=Club.Visibility.LINK)
    path, stranger, answers = event.url("sign-up-form"), Client(), set()
    poster, key = desk.get(event.url("sign-up-poster")).text, address_key(club, path)
    assert f"{path}?key={key}" in poster
    assert club.link_key not in poster
    closed = (path, f"{event.get_absolute_url()}?key={key}", f"{API}sign-ups/")
    assert {stranger.get(address).status_code for address in closed} == {404}

    for number, name in enumerate(("Ann", "Robert Smith", "Bob Smith", "Quentin")):
        form = Tab(stranger, f"{path}?key={key}")
        assert "places left" not in form.response.text
        assert "Cal" not in form.response.text
        typed = {"name_1": name, "name_2": f"Guest {number}", "email": "me@strangers.test"}
        seen = words(form.send("name_1", **typed).response) + sent()[0].body
        answers.add(re.sub(rf"http\S+|{name} & Guest \d", "", seen))

    assert len(answers) == 1
    assert "4 places left" in desk.get(path).text


def test_a_key_withdraws_its_own_sign_up_and_does_nothing_else(club, event):
    own, _ = join(event, "Ida & Jo"), join(event, "Kit", phone="555-0100")
    Club.objects.update(visibility=Club.Visibility.LINK)
    stranger, before = Client(), everything_of(club)
    values = {"club": "elks", "competition": "winter", "key": own.key, "sign_up": own.pk}
    for route in (route for route in routes() if "sign-up" in route and "<slug:club>" in route):
        address = "/" + PARAMETER.sub(lambda found: str(values[found[1]]), route)
        for method in ("GET", *WRITES):
            if address == own.get_absolute_url() or (method, route[-5:]) == ("DELETE", "key>/"):
                continue
            assert is_refusal(stranger.generic(method, address)), (method, route)
            # Nor does a player's private link make them an organiser.
            if route.startswith("api/") and (method, route[-9:]) != ("POST", "sign-ups/"):
                assert is_refusal(stranger.generic(method, f"{address}?key={club.link_key}"))
    page = stranger.get(own.get_absolute_url()).text
    assert not re.search("Ann|Kit|555-0100", page)
    assert everything_of(club) == before

    statuses = [stranger.delete(f"{API}sign-ups/{own.key}/").status_code for _ in range(2)]

    assert (statuses, states(event)) == ([204, 204], {"Ida & Jo": "withdrawn", "Kit": "in"})


@pytest.mark.parametrize(
    "players", [[], ["Ida", "Jo", "Kit"], ["Ida", "ida"], ["Ida & Jo"], ["\u200b"]]
)
def test_names_that_make_no_pair_are_refused(event, api, players):
    assert api.post(f"{API}sign-ups/", {"players": players}).status_code == 400
    assert states(event) == {}


def test_the_form_and_its_mail_to_one_address_are_limited(
    event, api, client, settings, monkeypatch
):
    mail_on(settings)
    monkeypatch.setattr(services, "SIGN_UPS", RateLimit("sign-ups", tries=7, seconds=60))
    bodies = ({"players": [f"Guest {n}"], "email": f"una+{n}@strangers.test"} for n in range(8))

    statuses = [api.post(f"{API}sign-ups/", body).status_code for body in bodies]

    assert statuses == [201] * 7 + [429]
    assert client.post(event.url("sign-up-form"), {"name_1": "Ida"}).status_code == 429
    assert len(sent()) == 5
    assert "Guest" not in mail.outbox[0].body


def test_merging_keeps_a_sign_up_and_erasing_deletes_it(club, event, robert, settings):
    mail_on(settings)
    join(event, "Ida & Jo", phone="555-0100")
    merge_players(club.players.get(name="Jo"), into=robert, by=DESK)
    assert states(event) == {"Ida & Jo": "in"}

    erase_player(robert, replace=[match.id for match in matches_to_decide(robert)], by=DESK)

    assert (states(event), Email.objects.count()) == ({}, 0)
    assert playing(event) == ["Ann & Cal", "Ida & Former player 1"]


def test_deleting_a_sign_up_leaves_nothing_of_a_stranger(club, event, desk, settings):
    mail_on(settings)
    opened(event, places=1)
    own = join(event, "Quentin", phone="555-0100")

    assert desk.post(f"{API}sign-ups/{own.key}/deletion/").status_code == 204

    assert not re.search("(?i)quentin|555-0100", str(everything_of(club)))


def test_a_backup_keeps_the_line_and_its_links(club, event, owner, client):
    first, _, _ = (join(event, each) for each in ("Ida & Jo", "Kit & Lou", "Max & Ned"))
    backup, link = archive_of(club), first.get_absolute_url()
    delete_club(club)
    [club] = restore_upload(backup, owner=owner, replace=False).clubs

    client.post(link)

    assert list(states(club.competitions.get()).values()) == ["withdrawn", "in", "waiting"]
