import pytest
from django.urls import reverse

from pitchleague.accounts.models import User
from pitchleague.accounts.signup import first_organiser_path
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db

BEA = {"name": "Bea", "email": "Bea@Example.org", "password": PASSWORD}


def sign_in(client, email, password=PASSWORD, **extra):
    return client.post(reverse("sign-in"), {"username": email, "password": password}, **extra)


def signed_in_email(client):
    user = User.objects.filter(pk=client.session.get("_auth_user_id")).first()
    return user and user.email


def test_the_case_of_an_email_does_not_matter(client, make_user):
    make_user("Ann")

    sign_in(client, " ANN@example.org")

    assert signed_in_email(client) == "ann@example.org"


def test_a_wrong_password_says_what_to_check(client, make_user):
    make_user("Ann")

    assert "do not match" in sign_in(client, "ann@example.org", "wrong").text
    assert signed_in_email(client) is None


def test_guessing_locks_one_name_at_one_address_and_not_the_hall(client, make_user):
    make_user("Ann")
    make_user("Bea")
    for guess in range(8):
        sign_in(client, "ann@example.org" if guess % 2 else "Ann@example.org", "wrong")

    assert "too many wrong passwords" in sign_in(client, "ann@example.org").text
    assert signed_in_email(client) is None
    sign_in(client, "bea@example.org")
    assert signed_in_email(client) == "bea@example.org"
    sign_in(client, "ann@example.org", REMOTE_ADDR="10.0.0.9")
    assert signed_in_email(client) == "ann@example.org"


def test_sign_up_is_by_invitation_unless_opened(client, settings):
    assert "by invitation" in client.post(reverse("sign-up"), BEA).text
    assert not User.objects.exists()

    settings.SIGNUP_OPEN = True
    client.post(reverse("sign-up"), BEA)

    assert signed_in_email(client) == "bea@example.org"


@pytest.mark.parametrize("onward", ["https://elsewhere.test/", "//elsewhere.test/", "account"])
def test_sign_up_leads_only_to_a_path_of_this_site(client, settings, onward):
    settings.SIGNUP_OPEN = True

    assert client.post(reverse("sign-up"), BEA, query_params={"next": onward}).url == "/start/"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"email": "ANN@example.org"}, "already an account"),
        ({"password": "password"}, "too common"),
        ({"name": "B" * 101}, "at most 100"),
    ],
)
def test_a_bad_sign_up_is_explained(client, settings, make_user, change, message):
    settings.SIGNUP_OPEN = True
    make_user("Ann")

    assert message in client.post(reverse("sign-up"), BEA | change).text
    assert User.objects.count() == 1


def test_the_first_organisers_link_works_once(client):
    link = first_organiser_path()
    client.post(reverse("first-organiser", args=["0" * 32]), BEA)
    assert not User.objects.exists()

    client.post(link, BEA)
    again = client.post(link, {**BEA, "email": "second@example.org"})

    assert again.status_code == 404
    assert [user.name for user in User.objects.all()] == ["Bea"]
    assert first_organiser_path() is None
