"""Places, the waiting list, and who is told."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from threading import Barrier

import pytest
from django.db import connection
from rest_framework.test import APIClient

from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.competitions.services.entries import add_entries, remove_entry, update_entry, withdraw
from leagues.core.rosters import Roster
from leagues.matches.services.rounds import open_round
from leagues.models import Club, Payment
from leagues.sign_ups import services
from leagues.sign_ups.placing import serve_where_due
from leagues.sign_ups.queries import SignUpList, left_to_do
from tests.cast import DESK, FIRST_NIGHT, entry, scheduled, start
from tests.leagues.files.services.scenes import load
from tests.leagues.mail.scenes import links_in, mail_on, sent
from tests.leagues.sign_ups.scenes import API, join, opened, playing, states
from tests.reading import words
from tests.tabs import Tab


@pytest.mark.django_db(transaction=True)
def test_twelve_racing_for_eight_places_give_eight_and_four(club):
    event, together = opened(start(club, "knockout", ()), places=8), Barrier(12)

    def sign_up(number):
        body = {"players": [f"North {number}", f"South {number}"]}
        together.wait()
        try:
            return APIClient().post(f"{API}sign-ups/", body).data["state"]
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        answers = sorted(pool.map(sign_up, range(12)))

    assert answers == ["in"] * 8 + ["waiting"] * 4
    assert list(states(event).values()) == answers
    assert len(playing(event)) == 8


def test_it_is_off_until_it_is_opened(club, api, api_as, owner):
    start(club, "knockout", ())
    body, organiser = {"players": ["Ida", "Jo"], "team_name": "Aces"}, api_as(owner)
    assert api.post(f"{API}sign-ups/", body).data["error"]["code"] == "sign_up_closed"

    organiser.patch(API, {"sign_up": {"open": True}})
    changed = organiser.patch(API, {"sign_up": {"places": 1}})
    answer = api.post(f"{API}sign-ups/", body)

    assert changed.data["sign_up"] == {"open": True, "places": 1, "closes_at": None}
    [listed] = organiser.get(f"{API}sign-ups/").data["results"]
    assert (answer.status_code, answer.data) == (201, {"state": "in", "key": listed["key"]})
    assert (listed["players"], listed["entries"]) == (["Ida", "Jo"], [1])
    assert "already on the list" in api.post(f"{API}sign-ups/", body).data["error"]["message"]


@pytest.mark.parametrize(
    "frees",
    [
        lambda event, first: services.withdraw_sign_up(first),
        lambda event, first: withdraw(entry(event, "Ann & Cal"), by=DESK),
        lambda event, first: remove_entry(entry(event, "Ida & Jo"), by=DESK),
        lambda event, first: opened(event, places=3),
    ],
    ids=["link", "withdrawn", "removed", "more places"],
)
def test_a_free_place_goes_to_the_next_in_line_who_is_told(event, settings, frees):
    mail_on(settings)
    first, second, _ = (join(event, each) for each in ("Ida & Jo", "Kit & Lou", "Max & Ned"))
    assert "number 2 on the waiting list" in sent()[2].body

    frees(event, first)

    [message] = sent()
    assert (message.to, message.subject) == (["kit@strangers.test"], "Winter: you have a place")
    assert links_in(message)[0].endswith(second.get_absolute_url())
    assert (playing(event)[-1], states(event)["Max & Ned"]) == ("Kit & Lou", "waiting")
    assert left_to_do(event) == []


@pytest.mark.parametrize("email", ["", "stopped@strangers.test"])
def test_whoever_email_does_not_reach_is_left_to_the_organiser(event, desk, settings, email):
    mail_on(settings)
    first, second = join(event, "Ida & Jo"), join(event, "Kit & Lou", email=email)
    sent()
    event.club.mailboxes.update(stopped=True)
    services.withdraw_sign_up(first)
    assert sent() == []

    assert "Not yet told of a change to their place: 1" in desk.get(event.url("manage")).text
    assert second.get_absolute_url() in desk.get(event.url("sign-ups")).text
    desk.post(event.url("sign-up-seen-to", second.pk))
    assert left_to_do(event) == []


def test_nobody_moves_up_while_the_director_is_over_the_cap(event):
    first, _ = join(event, "Ida & Jo"), join(event, "Kit & Lou")
    add_entries(event, [Roster(("Max", "Ned"))], by=DESK)

    services.withdraw_sign_up(first)
    assert states(event)["Kit & Lou"] == "waiting"
    withdraw(entry(event, "Max & Ned"), by=DESK)
    assert states(event)["Kit & Lou"] == "in"


def test_it_closes_on_the_clubs_clock_and_then_only_an_organiser_lets_in(event, desk, api, set_day):
    Club.objects.update(time_zone="America/Chicago")
    page = Tab(desk, event.url("sign-ups")).send("places", closes_at="2026-07-01T18:00")
    assert 'value="2026-07-01T18:00"' in page.response.text
    same = {"sign_up": {"closes_at": "2026-07-01T18:00"}}
    for answer in (desk.get(API), desk.patch(API, same, content_type="application/json")):
        assert answer.json()["sign_up"]["closes_at"] == "2026-07-01T23:00:00Z"
    set_day(date(2026, 7, 1), 22)
    first, second = join(event, "Ida & Jo"), join(event, "Kit & Lou")
    stale = Tab(api, event.url("sign-up-form"))

    set_day(date(2026, 7, 1), 23)
    assert api.delete(f"{API}sign-ups/{first.key}/").status_code == 204

    late = api.post(stale.address, {"name_1": "Max"}, format="multipart")
    assert "closed, so you were not added" in late.text
    assert states(event) == {"Ida & Jo": "withdrawn", "Kit & Lou": "waiting"}
    assert desk.post(f"{API}sign-ups/{second.key}/place/").json()["entries"] == [2]


def test_two_who_sign_up_for_singles_get_in_together_and_are_not_passed(club):
    event = opened(start(club, "social-night", ["Ann"]), places=3)
    first, _, _ = (join(event, each) for each in ("Ida", "Kit & Lou", "Max"))
    assert playing(event) == ["Ann", "Ida"]

    services.withdraw_sign_up(first)

    assert playing(event) == ["Ann", "Kit", "Lou"]


def test_two_singles_share_a_place_which_one_keeps_if_the_other_leaves(event, desk, client):
    ida, _, max_, ned = (join(event, each) for each in ("Ida", "Kit & Lou", "Max", "Ned"))
    assert list(states(event).values()) == ["in", "waiting", "in", "waiting"]
    partner = f"{API}sign-ups/{ida.key}/partner/"
    for other, status in ((ned, 400), (ida, 400), (max_, 200), (max_, 400)):
        assert desk.post(partner, {"key": other.key}, "application/json").status_code == status
    assert playing(event) == ["Ann & Cal", "Ida & Max"]
    assert "Your partner is Max" in client.get(ida.get_absolute_url()).text

    services.withdraw_sign_up(max_)

    assert list(states(event).values()) == ["in", "waiting", "withdrawn", "in"]
    assert "need a partner" in client.get(ida.get_absolute_url()).text
    services.pair(ida, ned, by=DESK)
    assert playing(event) == ["Ann & Cal", "Ida & Ned"]


def test_a_league_takes_sign_ups_until_play_and_then_a_link_only_asks(club, desk, api, set_day):
    set_day(FIRST_NIGHT - timedelta(days=3))
    league = opened(scheduled(start(club)), places=5)
    _, second, _ = (join(league, each) for each in ("Ida & Jo", "Kit & Lou", "Max & Ned"))
    page = Tab(desk, league.url("remove-entry", 5))
    assert "next in line gets it" in page.response.text
    page.send("asked").agreed()
    assert entry(league, "Kit & Lou").sides.count() == 5
    open_round(league.stages.get().rounds.first(), by=DESK)

    assert api.delete(f"{API}sign-ups/{second.key}/").status_code == 202

    assert "Kit & Lou" in playing(league)
    assert "Asking to withdraw: 1" in words(desk.get(league.url("manage-entries")))
    withdraw(entry(league, "Kit & Lou"), by=DESK)
    assert list(states(league).values()) == ["withdrawn", "withdrawn", "waiting"]
    assert left_to_do(league) == []
    assert api.post(f"{API}sign-ups/", {"players": ["Oz", "Pia"]}).status_code == 403


def test_an_entry_that_has_paid_is_withdrawn_and_keeps_its_payment(event):
    own = join(event, "Ida & Jo")
    Payment.objects.create(entry=entry(event, "Ida & Jo"), amount=5_00, date=FIRST_NIGHT)

    services.withdraw_sign_up(own)

    assert (playing(event), Payment.objects.count()) == (["Ann & Cal"], 1)


def test_a_link_cannot_withdraw_those_who_took_over_its_entry(event):
    own = join(event, "Ida & Jo")
    update_entry(entry(event, "Ida & Jo"), Roster(("Kit", "Lou")), by=DESK)

    services.withdraw_sign_up(own)

    assert playing(event) == ["Ann & Cal", "Kit & Lou"]


def test_the_sweep_fills_a_place_that_erasing_has_freed(event):
    join(event, "Ann Lee & Jo", email="")
    join(event, "Kit & Lou")
    ann = event.club.players.create(name="Ann Lee")
    erase_player(ann, replace=[match.id for match in matches_to_decide(ann)], by=DESK)

    serve_where_due()

    assert states(event) == {"Kit & Lou": "in"}


@pytest.mark.parametrize("places", [1, 3], ids=["waiting", "held"])
def test_typing_in_those_who_signed_up_counts_them_once(event, places):
    event.club.players.create(name="Ida")
    own = join(opened(event, places=places), "ida & Jo")

    add_entries(event, [Roster(("Ida", "Jo"))], by=DESK)

    assert (SignUpList(event).taken, states(event)) == (2, {"ida & Jo": "in"})
    assert SignUpList(event).of(own).entries == []
    assert services.settle_exact(event, [str(own.pk)], by=DESK) == {own: ""}
    assert SignUpList(event).of(own).entries == [entry(event, "Ida & Jo")]


def by_poster(event, *names):
    return services.sign_up(event, names, sees_the_club=False)


@pytest.mark.parametrize("names", [("ann", "Cal"), ("Cal",)])
def test_those_who_were_typed_in_and_then_sign_up_count_once(event, names):
    own = by_poster(event, *names)

    assert (SignUpList(event).taken, SignUpList(event).of(own).entries) == (1, [])
    assert join(event, "Ida & Jo").step == "entered"
    assert services.settle_exact(event, [str(own.pk)], by=DESK) == {own: ""}
    assert SignUpList(event).of(own).entries == [entry(event, "Ann & Cal")]


def test_those_who_were_typed_in_wait_like_anyone_and_then_take_no_place(event):
    leaving = join(event, "Ida & Jo")
    assert by_poster(event, "Ann", "Cal").step == "waiting"
    join(event, "Kit & Lou")

    services.withdraw_sign_up(leaving)

    assert playing(event) == ["Ann & Cal", "Kit & Lou"]
    assert SignUpList(event).taken == 2


def test_those_who_sign_up_twice_or_are_then_imported_count_once(event):
    event.club.players.create(name="Ida")
    opened(event, places=9)
    by_poster(event, "Ida", "Jo")
    by_poster(event, "Jo", "Ida")
    assert SignUpList(event).taken == 2

    load(event, "player 1,player 2\nIda,Jo\n", "roster")

    assert (playing(event), SignUpList(event).taken) == (["Ann & Cal", "Ida & Jo"], 2)


def test_a_second_sign_up_with_the_same_names_never_gets_the_entry(event):
    event.club.players.create(name="Ida")
    opened(event, places=9)
    both = [by_poster(event, "Ida", "Jo") for _ in range(2)]

    refusals = services.settle_exact(event, [str(each.pk) for each in both], by=DESK)

    assert ["entered twice" in why for why in refusals.values()] == [False, True]


def test_singles_who_are_swapped_between_entries_stay_in(event, client):
    opened(event, places=3)
    ida, max_, ned, oz = (join(event, each) for each in ("Ida", "Max", "Ned", "Oz"))
    services.pair(ida, max_, by=DESK)
    services.pair(ned, oz, by=DESK)

    update_entry(entry(event, "Ida & Max"), Roster(("Ida", "Spare")), by=DESK)
    update_entry(entry(event, "Ned & Oz"), Roster(("Max", "Oz")), by=DESK)
    update_entry(entry(event, "Ida & Spare"), Roster(("Ida", "Ned")), by=DESK)

    assert set(states(event).values()) == {"in"}
    assert "Your partner is Ida" in client.get(ned.get_absolute_url()).text
