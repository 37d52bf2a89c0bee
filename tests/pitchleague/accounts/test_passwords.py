import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from pitchleague.accounts.tokens import find_token, issue_token
from tests.conftest import PASSWORD

NEW = "left-bower-1908"
NEW_TWICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def ann(make_user):
    return make_user("Ann")


def reset_at(client, text):
    path = re.search(r"/account/reset/\S+", text)[0]
    return client.post(client.get(path, follow=True).request["PATH_INFO"], NEW_TWICE)


def test_an_emailed_link_sets_a_new_password_once(client, ann, settings, mailoutbox):
    settings.EMAIL_ENABLED = True
    settings.PUBLIC_URL = "https://pitch.example.org"
    client.post(reverse("forgotten-password"), {"email": "Ann@example.org"})
    [email] = mailoutbox

    reset_at(client, email.body)

    ann.refresh_from_db()
    assert ann.check_password(NEW)
    assert "https://pitch.example.org/account/reset/" in email.body
    assert "has been used" in reset_at(client, email.body).text


def test_an_unknown_email_gets_the_same_answer_and_no_mail(client, ann, settings, mailoutbox):
    settings.EMAIL_ENABLED = True

    page = client.post(reverse("forgotten-password"), {"email": "zed@example.org"}, follow=True)

    assert "If that email has an account" in page.text
    assert mailoutbox == []


def test_with_no_email_the_page_names_the_command(client):
    assert "pitchleague reset_password" in client.get(reverse("forgotten-password")).text


def test_the_commands_link_sets_a_password_and_ends_a_lock_out(client, ann):
    for _ in range(8):
        client.post(reverse("sign-in"), {"username": ann.email, "password": "wrong"})
    output = io.StringIO()
    call_command("reset_password", "ANN@example.org", stdout=output)

    reset_at(client, output.getvalue())
    client.logout()
    client.post(reverse("sign-in"), {"username": ann.email, "password": NEW})

    assert client.session["_auth_user_id"] == str(ann.pk)


def test_the_command_refuses_an_unknown_email(db):
    with pytest.raises(CommandError, match="No account has the email zed@"):
        call_command("reset_password", "zed@example.org")


def test_changing_a_password_needs_the_old_one(client, ann):
    client.force_login(ann)

    for old, now in (("wrong", PASSWORD), (PASSWORD, NEW)):
        client.post(reverse("change-password"), {"old_password": old, **NEW_TWICE})
        ann.refresh_from_db()
        assert ann.check_password(now)


def test_a_changed_or_reset_password_revokes_that_accounts_tokens(client, ann, make_user):
    beas, anns = issue_token(make_user("Bea"), "Newsletter"), issue_token(ann, "Newsletter")
    client.force_login(ann)
    change = {"old_password": PASSWORD, **NEW_TWICE}
    assert "tokens are revoked" in client.post(reverse("change-password"), change, follow=True).text
    assert find_token(anns) is None

    anns, output = issue_token(ann, "Newsletter"), io.StringIO()
    call_command("reset_password", ann.email, stdout=output)
    assert find_token(anns)
    reset_at(client, output.getvalue())

    assert find_token(anns) is None
    assert find_token(beas)


def test_a_rehashed_password_keeps_its_tokens(ann, settings):
    secret, old_hash = issue_token(ann, "Newsletter"), ann.password
    newer = "django.contrib.auth.hashers.ScryptPasswordHasher"
    settings.PASSWORD_HASHERS = [newer, *settings.PASSWORD_HASHERS]

    assert ann.check_password(PASSWORD)

    assert find_token(secret).user.password != old_hash
