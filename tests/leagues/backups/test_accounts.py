"""Restoring a site's archive on a site that has accounts."""

from django.core.management import call_command

from leagues.backups.services.deleting import delete_club
from leagues.clubs.services import organisers
from leagues.models import Club
from pitchleague.accounts.models import User
from pitchleague.accounts.tokens import issue_token


def test_another_sites_archive_gives_nothing_to_accounts_with_the_same_emails(
    club, owner, make_user, tmp_path, capsys, api
):
    club.memberships.create(user=(hugo := make_user("Hugo")))
    tokens = [issue_token(user, "theirs") for user in (owner, hugo)]
    call_command("backup", path := tmp_path / "site.zip")
    Club.objects.all().delete()
    User.objects.all().delete()
    ours = make_user("Olive")

    call_command("restore", path)

    answers = [api.get("/api/v1/clubs/", HTTP_AUTHORIZATION=f"Bearer {each}") for each in tokens]
    assert [answer.status_code for answer in answers] == [401, 200]
    assert not ours.memberships.exists()
    printed, invitation = capsys.readouterr().out, Club.objects.get().invitations.get()
    assert "olive@example.org is a different account" in printed
    assert invitation.key in printed
    organisers.accept_invitation(invitation, ours)
    assert ours.memberships.get().role == "owner"


def test_an_account_that_changed_its_email_is_not_made_again_with_its_old_password(
    club, owner, tmp_path
):
    call_command("backup", path := tmp_path / "site.zip")
    User.objects.update(email="new@example.org")
    delete_club(club)

    call_command("restore", path)

    assert User.objects.get() == Club.objects.get().memberships.get().user == owner
