import pytest
from django.urls import reverse

from pitchleague.accounts.models import ApiToken
from pitchleague.accounts.tokens import find_token, issue_token


@pytest.fixture
def ann(make_user, client):
    user = make_user("Ann")
    client.force_login(user)
    return user


def test_details_can_be_changed(client, ann):
    client.post(reverse("account"), {"name": "Ann Lee", "email": "Lee@example.org"})

    ann.refresh_from_db()
    assert (ann.name, ann.email) == ("Ann Lee", "lee@example.org")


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
