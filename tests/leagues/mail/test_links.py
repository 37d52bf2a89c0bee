"""Personal links and stop links, and what backups and erasing do to them."""

import pytest
from django.test import Client

from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_upload
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.organisers import remove_organiser
from leagues.clubs.services.players import merge_players
from leagues.mail.links import personal_path, replace_link
from leagues.mail.sending import sweep_mail
from leagues.mail.services import Addressee, queue_mail
from leagues.models import Club, Email, PersonalLink
from tests.cast import DESK
from tests.leagues.backups.test_archive import archive_of
from tests.leagues.mail.scenes import give_addresses, links_in, mail_on, sent

ONE_CLICK = {"List-Unsubscribe": "One-Click"}


@pytest.fixture
def ann(club, league, settings):
    mail_on(settings)
    return give_addresses(club)[0]


@pytest.fixture
def stranger():
    return Client(enforce_csrf_checks=True)


def write_to(*recipients):
    queue_mail(Club.objects.get(slug="elks"), recipients, "Snow", "Ann says no cards.")
    return sent()


def test_one_click_stops_the_clubs_email_to_that_address_until_it_is_resumed(
    ann, outsider, stranger
):
    [message] = write_to(ann)
    stop = message.extra_headers["List-Unsubscribe"].strip("<>")
    assert stop in links_in(message)
    assert "Stop the email" in stranger.get(stop).text
    assert write_to(ann)

    assert stranger.post(stop, ONE_CLICK).status_code == 200

    assert write_to(ann, Addressee("Her husband", ann.email.upper())) == []
    queue_mail(outsider.memberships.get().club, [Addressee("Ann", ann.email)], "Elsewhere")
    assert sent()
    stranger.post(stop, {"resume": "yes"})
    assert write_to(ann)


def test_a_link_is_replaced_alone(club, ann, desk, stranger):
    bea = club.players.get(name="Bea")
    old, other = personal_path(ann), personal_path(bea)
    assert old in desk.get(club.url("personal-links")).text

    new = desk.post(f"/api/v1/clubs/elks/players/{ann.pk}/link/").json()["link"]

    assert [stranger.get(link).status_code for link in (old, new, other)] == [404, 200, 200]
    assert new in desk.get(club.url("personal-link", ann.pk)).text


def test_a_key_opens_its_own_page_and_nothing_else_of_a_private_club(club, league, ann, stranger):
    Club.objects.update(visibility=Club.Visibility.LINK)
    write_to(ann)
    link, mailbox = ann.links.get(), club.mailboxes.get()

    for row in (link, mailbox):
        page = stranger.get(row.get_absolute_url())
        assert (page.status_code, page["X-Robots-Tag"]) == (200, "noindex")
        assert "no-store" in page["Cache-Control"]
        assert not any(secret in page.text for secret in (club.link_key, ann.email, "Bea"))
        assert stranger.get(f"{league.get_absolute_url()}?key={row.key}").status_code == 404
    assert "Ann" not in page.text
    assert stranger.get(f"/me/{mailbox.key}/").status_code == 404
    assert stranger.post(f"/stop/{link.key}/", ONE_CLICK).status_code == 404


def test_both_links_of_a_merged_player_work(club, ann, stranger):
    anne = club.players.create(name="Anne")
    links = [personal_path(ann), personal_path(anne)]

    merge_players(anne, into=ann, by=DESK)

    assert ["<h1>Ann</h1>" in stranger.get(link).text for link in links] == [True, True]


@pytest.mark.parametrize(("replace", "status"), [(True, 404), (False, 200)])
def test_links_can_end_with_an_organiser(club, ann, make_user, stranger, replace, status):
    link = personal_path(ann)

    remove_organiser(club.memberships.create(user=make_user("Ida")), replace_cards=replace, by=DESK)

    assert stranger.get(link).status_code == status


def test_erasing_reaches_links_and_mail(club, ann):
    write_to(ann, Addressee("A. N.", ann.email))
    queue_mail(club, [ann, club.players.get(name="Bea")], "Snow", "Ann says no cards.")

    erase_player(ann, replace=[match.id for match in matches_to_decide(ann)], by=DESK)

    assert [str(email) for email in Email.objects.all()] == ["Bea"]
    assert not PersonalLink.objects.exists()
    assert sent()[0].body.startswith("Former player 1 says")


def test_a_restored_backup_keeps_links_and_sends_no_old_mail(club, ann, owner, stranger):
    [message] = write_to(ann)
    queue_mail(club, [ann], "Still waiting")
    backup = archive_of(club)
    delete_club(club)

    restore_upload(backup, owner=owner, replace=False)

    assert sent() == []
    sweep_mail()
    assert [(str(e), e.state) for e in Email.objects.all()] == [("Ann", "sent"), ("Ann", "dropped")]
    assert [stranger.get(link).status_code for link in links_in(message)] == [200, 200]


def test_a_restore_undoes_no_stop_and_no_replaced_link(club, ann, owner, stranger):
    old, backup = personal_path(ann), archive_of(club)
    replace_link(ann, by=DESK)
    new, stop = links_in(write_to(ann)[0])
    stranger.post(stop, ONE_CLICK)

    [club] = restore_upload(backup, owner=owner, replace=True).clubs

    assert [stranger.get(link).status_code for link in (old, new, stop)] == [404, 200, 200]
    assert write_to(club.players.get(name="Ann")) == []
