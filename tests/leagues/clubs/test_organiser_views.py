"""Invitations, and what is left to an organiser who has been removed."""

import pytest
from django.test import Client

from leagues.clubs.services import organisers
from leagues.matches.services.rounds import open_round
from leagues.models import Club
from leagues.nights.services.draws import take_back
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal
from tests.cast import DESK, scheduled, start
from tests.leagues.nights.scenes import draw_round
from tests.leagues.phones import Phone


def account(name):
    return {"name": name, "email": f"{name.lower()}@example.org", "password": "jack-of-trumps-11"}


def test_an_invitation_makes_one_account_which_joins_the_club(club):
    link = organisers.invite_organiser(club, by=DESK).get_absolute_url()
    first, second = Client(), Client()
    assert "Help run Elks" in second.get(link).text
    assert "sign-in/?next=%2Finvitation" in first.get(link).text

    assert "You are an organiser" in first.post(link, account("Bea"), follow=True).text

    assert second.post(link, account("Cal")).status_code == 404
    assert second.post("/account/sign-up/", account("Cal")).status_code == 403
    assert first.get("/c/elks/manage/organisers/").status_code == 200
    assert set(User.objects.values_list("name", flat=True)) == {"Olive", "Bea"}


def test_an_invitation_withdrawn_while_the_account_is_being_made_makes_none(club, monkeypatch):
    invitation = organisers.invite_organiser(club, by=DESK)
    monkeypatch.setattr(organisers, "lock_club", lambda club: club.invitations.all().delete())

    assert Client().post(invitation.get_absolute_url(), account("Bea")).status_code == 404
    assert User.objects.get().name == "Olive"


@pytest.mark.parametrize("cards", [False, True])
def test_removal_ends_every_way_back_in(club, league, desk, outsider, cards):
    Club.objects.filter(pk=club.pk).update(visibility=Club.Visibility.LINK)
    membership = club.memberships.create(user=outsider)
    elsewhere = scheduled(start(outsider.memberships.first().club)).stages.get().matches.first()
    match = league.stages.get().matches.first()
    open_round(match.round, by=DESK)
    social = start(club, "social-night", list("ABCD"), name="Social").stages.get()
    removed_link = Phone().open(f"/m/{draw_round(social).matches.get().key}/")
    take_back(social, by=DESK)
    by_link = Phone().open(f"/m/{match.key}/")
    by_code = Phone().open("/t/", code=match.night.code, table=1)
    by_card = Phone().open(card := f"/t/{match.table.key}/")
    addresses = [
        organisers.invite_organiser(club, by=Actor.of(outsider)).get_absolute_url(),
        organisers.invite_organiser(club, by=DESK).get_absolute_url(),
        f"/c/elks/?key={club.link_key}",
        f"/m/{match.key}/",
    ]
    removed = Client()
    removed.force_login(outsider)
    page = f"/c/elks/manage/organisers/{membership.pk}/remove/"
    assert "Replace the printed table cards" in desk.get(page).text

    desk.post(page, {"replace_cards": "on"} if cards else {})

    assert [removed.get(address).status_code for address in addresses] == [404] * 4
    assert [phone.send() for phone in (removed_link, by_link, by_code)] == [404] * 3
    assert (by_card.send(), removed.get(card).status_code) == ((404, 404) if cards else (201, 302))
    assert Client().get(f"/m/{elsewhere.key}/").status_code == 302
    with pytest.raises(Refusal, match="removed"):
        organisers.invite_organiser(club, by=Actor.of(outsider))
