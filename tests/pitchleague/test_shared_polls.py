import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.test import RequestFactory

from leagues.core.access import link_cookie
from pitchleague import shared_polls
from pitchleague.shared_polls import FRESH_SECONDS, OLDEST_SECONDS, SharedPolls
from tests.leagues.phones import Phone
from tests.leagues.scores import beat

POLL = "/c/elks/winter/?live=1"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(shared_polls, "time", clock)
    return clock


def get(application, path=POLL, **headers):
    got = SimpleNamespace()

    def start_response(status, fields):
        got.status, got.etag = int(status[:3]), dict(fields).get("ETag")

    environ = RequestFactory().get(path, headers=headers).environ
    got.text = b"".join(application(environ, start_response)).decode()
    return got


@pytest.fixture
def site(transactional_db, league):
    def django(environ, start_response):
        return list(WSGIHandler()(environ, start_response))

    return SharedPolls(django)


def test_polls_share_an_answer_for_a_moment_but_a_page_is_never_behind(site, league, clock):
    before = get(site)
    beat(league, "Ann & Cal", "Bea & Dov")

    assert get(site).text == before.text
    assert get(site, if_none_match=before.etag).status == 304
    assert "Won 1" in get(site, league.get_absolute_url()).text
    clock.now += FRESH_SECONDS
    assert "Won 1" in get(site, if_none_match=before.etag).text


def test_phones_with_and_without_a_name_share_one_answer(site, django_assert_num_queries):
    get(site)

    with django_assert_num_queries(0):
        assert "My night" in get(site, cookie="me-elks=player-1").text


def test_a_private_clubs_answer_never_reaches_a_stranger(site, club, desk):
    club.visibility = club.Visibility.LINK
    club.save()

    assert "Ann" in get(site, cookie=f"sessionid={desk.cookies['sessionid'].value}").text
    assert get(site).status == 404
    assert "Ann" in get(site, cookie=f"{link_cookie(club)}={club.link_key}").text
    assert get(site).status == 404
    assert get(site, cookie=f"{link_cookie(club)}=guess").status == 404


def test_nor_does_the_answer_given_to_one_of_its_scorers(site, club, league):
    club.visibility = club.Visibility.LINK
    club.save()
    phone = Phone().open(f"/m/{league.stages.get().matches.first().key}/")

    assert "Ann" in get(site, cookie=f"phone={phone.cookies['phone'].value}").text
    assert get(site).status == 404


def test_while_one_phone_waits_for_a_new_answer_the_others_get_the_last(clock):
    drawing, done, texts = threading.Event(), threading.Event(), iter([b"first", b"second"])

    def slow(environ, start_response):
        if clock.now:
            drawing.set()
            done.wait(30)
        start_response("200 OK", [("ETag", str(clock.now))])
        return [next(texts)]

    site = SharedPolls(slow)
    get(site)
    clock.now = FRESH_SECONDS
    with ThreadPoolExecutor() as phones:
        asking = phones.submit(get, site)
        drawing.wait(30)
        assert get(site).text == "first"
        clock.now = OLDEST_SECONDS
        too_late = phones.submit(get, site)
        done.set()

    assert (asking.result().text, too_late.result().text) == ("second", "second")
