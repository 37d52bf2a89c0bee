"""When a form counts as sent again. tests/test_every_form.py sends each form twice."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from pitchleague import sent_once
from pitchleague.accounts import tokens
from pitchleague.models import SentForm
from tests.page_forms import button_on
from tests.reading import words

ORGANISERS = "/c/elks/manage/organisers/"


def opened(client, page=ORGANISERS, route="invite", **typed):
    """Opens the page, and returns a function that sends its form."""
    button = button_on(client.get(page), route)
    return lambda by=client: by.post(button.address, button.fields | typed)


def grow_older(**age):
    SentForm.objects.update(updated_at=F("updated_at") - timedelta(**age))


def test_a_late_repeat_says_so_and_a_newly_opened_page_acts_again(desk, club):
    send = opened(desk)
    send()
    grow_older(minutes=5)

    assert "nothing was done twice" in words(desk.get(send()["Location"]))
    assert club.invitations.count() == 1

    opened(desk)()
    assert club.invitations.count() == 2


def test_a_form_is_no_repeat_once_another_from_its_page_has_acted(desk, club):
    opened(desk)()
    page = desk.get(ORGANISERS)

    for route in ("invite", "revoke-invitation", "invite"):
        button = button_on(page, route)
        desk.post(button.address, button.fields)

    assert club.invitations.count() == 2


def test_an_answer_is_unreadable_in_the_database_and_goes_to_no_other_session(desk, owner):
    send = opened(desk, "/account/tokens/new/", "new-token", name="Sheets")
    secret = send().context["secret"]
    stranger = Client()
    stranger.cookies["csrftoken"] = desk.cookies["csrftoken"].value

    assert secret in send().text
    assert secret.encode() not in bytes(SentForm.objects.get().answer)
    assert secret not in send(by=Client(enforce_csrf_checks=True)).text
    assert "sign-in" in send(by=stranger)["Location"]
    assert owner.api_tokens.count() == 1


def test_a_send_that_was_cut_off_is_not_done_again_unasked(desk, club, monkeypatch):
    monkeypatch.setattr(sent_once, "WAIT_SECONDS", 0)
    send = opened(desk)
    send()
    SentForm.objects.update(answer=None)

    answer = send()

    assert (answer.status_code, "check whether it was saved" in words(answer)) == (503, True)
    assert club.invitations.count() == 1


def test_sends_are_forgotten_after_a_day(desk, club):
    opened(desk)()
    grow_older(hours=25)
    opened(desk)()

    sent_once.forget_old_forms()

    assert SentForm.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_second_click_while_the_first_is_running_waits_for_its_answer(desk, owner, monkeypatch):
    send, other = opened(desk, "/account/tokens/new/", "new-token", name="Sheets"), Client()
    other.cookies.update(desk.cookies)
    waiting, wait_for, issue_token, second = Event(), sent_once._wait_for, tokens.issue_token, []

    def click_again():
        try:
            return send(by=other)
        finally:
            waiting.set()
            connection.close()

    def wait_and_say_so(*arguments):
        waiting.set()
        return wait_for(*arguments)

    def issue_slowly(*arguments):
        if not second:
            second.append(pool.submit(click_again))
            waiting.wait()
        return issue_token(*arguments)

    monkeypatch.setattr(sent_once, "_wait_for", wait_and_say_so)
    monkeypatch.setattr(tokens, "issue_token", issue_slowly)
    with ThreadPoolExecutor(1) as pool:
        first = send()

    assert second[0].result().text == first.text
    assert owner.api_tokens.count() == 1
