import pytest
from django.urls import reverse

from pitchleague.accounts.models import ApiToken
from pitchleague.accounts.tokens import find_token, issue_token
from tests.conftest import PASSWORD


@pytest.fixture
def ann(make_user, client):
    user = make_user("Ann")
    client.force_login(user)
    return user


@pytest.mark.parametrize(
    ("email", "password", "saved", "words"),
    [
        ("Ann@example.org", "", ("Ann Lee", "ann@example.org"), "are saved"),
        ("Lee@example.org", PASSWORD, ("Ann Lee", "lee@example.org"), "are saved"),
        ("lee@example.org", "", ("Ann", "ann@example.org"), "Type it to change your email"),
        ("lee@example.org", "wrong", ("Ann", "ann@example.org"), "That is not your password"),
        ("organiser@demo.invalid", PASSWORD, ("Ann", "ann@example.org"), "Use your own"),
    ],
)
def test_only_a_new_email_needs_the_password(client, ann, email, password, saved, words):
    details = {"name": "Ann Lee", "email": email, "password": password}

    assert words in client.post(reverse("account"), details, follow=True).text

    ann.refresh_from_db()
    assert (ann.name, ann.email) == saved
    assert ann.check_password(PASSWORD)


def test_the_account_page_is_no_place_to_guess_the_password(client, ann):
    guess = {"name": "Ann", "email": "lee@example.org", "password": "wrong"}

    # Enough to use up the tries even if the limit's period turns on the way.
    assert any(client.post(reverse("account"), guess).status_code == 429 for _ in range(62))


def test_a_token_is_shown_once_and_never_stored(client, ann):
    secret = client.post(reverse("new-token"), {"name": "Newsletter"}).context["secret"]

    assert find_token(secret).user == ann
    assert secret not in client.get(reverse("account")).text
    assert secret not in str(list(ApiToken.objects.values()))


def test_a_revoked_token_stops_working_at_once(client, api, ann):
    api.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(ann, 'Newsletter')}")
    assert api.get(reverse("api-schema")).wsgi_request.user == ann

    client.post(reverse("revoke-token", args=[ann.api_tokens.get().pk]))

    refused = api.get(reverse("api-schema"), HTTP_ACCEPT="application/json")
    assert (refused.status_code, refused.json()["error"]["code"]) == (401, "authentication_failed")


def test_nobody_revokes_anothers_token(client, ann, make_user):
    secret = issue_token(make_user("Bea"), "Newsletter")

    client.post(reverse("revoke-token", args=[find_token(secret).pk]))

    assert find_token(secret) is not None


def test_a_closed_accounts_token_is_dead(ann):
    secret = issue_token(ann, "Newsletter")
    ann.is_active = False
    ann.save()

    assert find_token(secret) is None
