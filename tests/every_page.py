"""Pages that opening each address as the owner does not reach: they need a key, a state or a form.

tests/browser/test_every_page.py checks them, and fails for a route or template that none shows.
"""

from django.test import Client

from leagues.competitions.services.competitions import update_competition
from leagues.matches.services.results import enter_score
from tests.cast import DESK, scheduled
from tests.every_form import FORMS, fresh_league, with_an_outdated_poster
from tests.leagues.laptop.scenes import join_networks
from tests.page_forms import button_on
from tests.test_every_form import followed, new_scene, open_form, pages, send, send_wrongly


def as_a_stranger(scene):
    stranger = Client()
    for address in ("/", "/c/elks/", "/c/elks/winter/", "/account/sign-in/", "/no-such-page/"):
        yield stranger.get(address)
    yield Client(enforce_csrf_checks=True).post("/account/sign-in/")


def before_the_first_night(scene):
    fresh_league(scene)
    yield scene.client.get(scene.other.url("fees"))
    scheduled(scene.other)
    match = scene.other.stages.get().matches.first()
    yield Client().get(f"/t/{match.table.key}/")
    for each in scene.other.stages.get().matches.all():
        enter_score(each, [11, 7], by=DESK)
    update_competition(scene.other, name="Other", asks_confirmation=False, archived=True, by=DESK)
    yield Client().get(f"/m/{match.key}/")
    yield scene.client.get(scene.other.url("manage"))


def in_a_new_club(scene):
    page = scene.client.get("/clubs/new/")
    sent = send(scene.client, page, button_on(page, "new-club"), {"name": "Moose"})
    page = followed(scene.client, sent)
    assert "Before your first night" in page.text
    yield page


def adding_a_namesake(scene):
    page = scene.client.get(scene.club.url("club-manage"))
    yield send(scene.client, page, button_on(page, "club-manage"), {"names": "Ann"})


def changing_a_winner_too_late(scene):
    cup = scene.club.competitions.get(slug="cup")
    matches = cup.stages.get().matches
    first = matches.filter(status="ready").first()
    while match := matches.filter(status="ready").first():
        enter_score(match, [11, 7], by=DESK)
    page = scene.client.get(cup.url("manage-match", 1, first.number))
    typed = {"game-0-1-total_0": 7, "game-0-1-total_1": 11}
    yield send(scene.client, page, button_on(page, "manage-match"), typed)


def on_a_laptop(scene):
    with_an_outdated_poster(scene)
    for address in ("/c/elks/winter/manage/", "/laptop/poster/", "/laptop/copies/"):
        yield scene.client.get(address)
    yield Client().get("/laptop/password/")
    for adapters in ({"wlan0": "192.168.1.5", "eth0": "10.0.0.5"}, {}):
        join_networks(scene.monkeypatch, adapters)
        yield scene.client.get("/laptop/")


SCENES = (
    as_a_stranger,
    before_the_first_night,
    in_a_new_club,
    adding_a_namesake,
    changing_a_winner_too_late,
    on_a_laptop,
)


def _of_a_form(scene, name, furnished, known):
    form = FORMS[name]
    page, typed = open_form(scene, name, furnished, known)
    yield page
    if form.can_be_refused:
        yield followed(scene.client, send_wrongly(scene.client, page, name, typed))
    if form.asks:
        yield send(scene.client, page, button_on(page, name, form.label), typed)


def staged_pages(owner, furnished):
    """The test client's responses, each with a name. The database is left as it was."""
    found, known = [], pages(furnished)
    for play in SCENES:
        with new_scene(owner, furnished) as scene:
            found += [(play.__name__, page) for page in play(scene)]
    for name in FORMS:
        with new_scene(owner, furnished) as scene:
            found += [(name, page) for page in _of_a_form(scene, name, furnished, known)]
    return found
