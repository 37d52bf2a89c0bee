"""Resetting a password at the laptop, and who cannot."""

import pytest
from django.test import Client

from leagues.core.log import read_log
from pitchleague.accounts.at_laptop import opening_path
from pitchleague.accounts.signup import first_organiser_path
from tests.conftest import PASSWORD

RESET, SIGN_IN, FORGOTTEN = "/laptop/password/", "/account/sign-in/", "/account/forgotten/"
NEW = "left-bower-2027"
ELSEWHERE = {
    "a phone": {"REMOTE_ADDR": "192.168.1.20", "HTTP_HOST": "localhost:8000"},
    "a name that another site points here": {"HTTP_HOST": "other.test:8000"},
    "a proxy": {"HTTP_X_FORWARDED_FOR": "192.168.1.20"},
}


def has_old_password(user):
    user.refresh_from_db()
    return user.check_password(PASSWORD)


def test_someone_locked_out_is_led_to_their_account_and_a_new_password(browser, club, owner):
    other_device = Client()
    other_device.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    for _ in range(8):
        locked = browser.post(SIGN_IN, {"username": owner.email, "password": "wrong"})
    assert locked.status_code == 429
    assert f'href="{FORGOTTEN}"' in locked.text
    assert owner.email in browser.get(FORGOTTEN, follow=True).text

    browser.post(RESET, {"account": owner.pk, "password": NEW})

    assert browser.get("/account/").status_code == 200
    assert other_device.get("/account/").status_code == 302
    assert str(read_log(club).first()) == "Reset the password of Olive."
    assert Client().post(SIGN_IN, {"username": owner.email, "password": NEW}).status_code == 302


def test_an_account_is_chosen_already_only_if_it_is_the_only_one(browser, owner):
    assert " checked" in browser.get(RESET).text
    type(owner).objects.create(email="helper@example.org", name="Helper")
    assert " checked" not in browser.get(RESET).text


def test_a_weak_password_is_refused(browser, owner):
    assert "too short" in browser.post(RESET, {"account": owner.pk, "password": "abc"}).text
    assert has_old_password(owner)


@pytest.mark.parametrize("where", ELSEWHERE)
def test_even_the_key_works_only_at_the_laptop(browser, desk, owner, where):
    sent = ELSEWHERE[where]

    assert browser.get(opening_path(), **sent).status_code == 404
    assert browser.get("/laptop/copies/", **sent).status_code == 403
    assert browser.post("/laptop/copies/any/", **sent).status_code == 403
    assert browser.post(RESET, {"account": owner.pk, "password": NEW}, **sent).status_code == 403
    assert has_old_password(owner)


@pytest.mark.parametrize("cookie", ["", "0" * 32])
def test_coming_from_this_computer_is_not_enough(join, owner, cookie):
    """A proxy need add no header."""
    client = Client(HTTP_HOST="127.0.0.1:8000", HTTP_COOKIE=f"laptop={cookie}")

    page = client.get(FORGOTTEN, follow=True)
    client.post(RESET, {"account": owner.pk, "password": NEW})

    assert "Do this at the laptop" in page.text
    assert owner.email not in page.text
    assert has_old_password(owner)


def test_another_sites_form_in_the_laptops_browser_is_refused(browser, owner):
    browser.handler.enforce_csrf_checks = True
    token = str(browser.get(RESET).context["csrf_token"])
    fields = {"account": owner.pk, "password": NEW}

    browser.post(RESET, fields)
    browser.post(RESET, fields | {"csrfmiddlewaretoken": token}, HTTP_ORIGIN="http://other.test")

    assert has_old_password(owner)


def test_only_the_laptop_is_led_to_the_first_account(browser):
    first, phone = first_organiser_path(), Client(REMOTE_ADDR="192.168.1.20")
    assert browser.get(opening_path()).url == browser.get(RESET).url == first

    for path in ("/", SIGN_IN, FORGOTTEN, "/account/sign-up/", "/laptop/", "/account/laptop/x/"):
        page = phone.get(path, follow=True)
        assert first not in page.text + str(page.redirect_chain)
        assert "Make my account" not in page.text
