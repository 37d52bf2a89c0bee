"""Walks every form of the URL configuration, so that a new one cannot be forgotten."""

import inspect
import os
import re
import sqlite3
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.conf import settings
from django.core import mail
from django.core.cache import caches
from django.db import OperationalError, connection, transaction
from django.test import Client, override_settings
from django.urls import resolve

from leagues.models import Club
from scoring.engine import Refusal
from tests.every_form import FORMS, Upload
from tests.every_route import furnish, routes
from tests.page_forms import button_on, buttons_on

WRITE = re.compile(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(?!pitchleague_sentform)(\w+)"')
# Furnishing a club for each form would be slow, so one test walks them all. To rerun a few:
# FORMS="pin slips" pytest tests/test_every_form.py
CHOSEN = os.environ.get("FORMS", "").split() or list(FORMS)


@pytest.fixture
def furnished(club):
    return furnish(club)


def pages(furnished):
    """The route and view of each address outside the API, by name."""
    found = {route: resolve(furnished.address(route)) for route in routes()}
    return {m.url_name: (route, m.func) for route, m in found.items() if route[:4] != "api/"}


@pytest.mark.drill
def test_every_route_that_takes_a_form_is_in_the_walk(desk, furnished):
    takes_a_form = set()
    for name, (route, view) in pages(furnished).items():
        code = getattr(view, "view_class", None) or inspect.unwrap(view)
        page = desk.get(furnished.address(route))
        takes_no_get = page.status_code == 302 and page.wsgi_request.path.startswith(page.url)
        reads_a_post = re.search(r"POST|confirmed\(", inspect.getsource(code))
        if hasattr(code, "post") or reads_a_post or takes_no_get:
            takes_a_form.add(name)
        if page.status_code == 200 and "html" in page["Content-Type"]:
            takes_a_form |= {button.route for button in buttons_on(page)}

    assert takes_a_form - set(FORMS) == set(), "Say how to fill these in, in tests/every_form.py."


@pytest.mark.drill
def test_refused_it_can_be_sent_again_and_sent_twice_it_acts_once(
    owner, furnished, subtests, monkeypatch
):
    # Nothing is sent at the same moment here, so a send that would wait has already failed.
    monkeypatch.setattr("pitchleague.sent_once.WAIT_SECONDS", 0)
    known = pages(furnished)
    for name in CHOSEN:
        with subtests.test(form=name), new_scene(owner, furnished) as scene:
            client, form = scene.client, FORMS[name]
            page, typed = open_form(scene, name, furnished, known)
            if form.can_be_refused:
                page = be_refused(client, page, name, typed)
            if form.asks:
                page, typed = send(client, page, button_on(page, name, form.label), typed), {}
                assert 'name="agreed"' in page.text
            send_twice(client, page, name, typed)


@contextmanager
def new_scene(owner, furnished):
    """The furnished club with its owner signed in. What one scene does never reaches the next."""
    with (
        transaction.atomic(),
        pytest.MonkeyPatch.context() as patch,
        override_settings(),
        TemporaryDirectory() as folder,
    ):
        for cache in caches.all():
            cache.clear()
        client, club = Client(enforce_csrf_checks=True), Club.objects.get()
        client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
        league = club.competitions.get(slug="winter")
        scene = SimpleNamespace(client=client, club=club, owner=owner, league=league)
        scene.values, scene.settings, scene.monkeypatch = furnished.values, settings, patch
        scene.folder = Path(folder)
        yield scene
        transaction.set_rollback(True)


def open_form(scene, name, furnished, known):
    """Returns its page, and what to type there."""
    form = FORMS[name]
    values = form.scene(scene) or {}
    typed = form.typed | values.pop("typed", {})
    query = values.pop("query", form.query)
    address = furnished.address(known[form.on or name][0], **values) + query
    return scene.client.get(address, follow=True), typed


def send_wrongly(client, page, name, typed):
    form, button = FORMS[name], button_on(page, name, FORMS[name].label)
    with nullcontext() if form.wrong else first_write_failing(button.address):
        return send(client, page, button, typed | form.wrong)


def be_refused(client, page, name, typed):
    """Returns the page to send it again from."""
    form, button = FORMS[name], button_on(page, name, FORMS[name].label)
    answer = send_wrongly(client, page, name, typed)
    if answer.status_code == 503 and not form.wrong:
        return page  # The very same request must then work.
    refused = followed(client, answer)

    assert refused.status_code == 200
    assert shows_an_error(refused)
    assert client.get(refused.wsgi_request.get_full_path(), follow=True).status_code == 200
    shown = button_on(refused, name, form.label).fields
    for field, value in (typed | form.wrong).items():
        is_typed_in = field not in {"me", "confirmed"} and not isinstance(value, Upload)
        if is_typed_in and "password" not in field and value not in ("", []):
            expected = value if isinstance(value, list) else [value]
            assert shown[field] == [str(each) for each in expected], f"{field} was not kept"
    # What was wrong is put back as it was.
    typed |= {field: button.fields.get(field, []) for field in form.wrong if field not in typed}
    return refused


def send_twice(client, page, name, typed):
    button, mail.outbox = button_on(page, name, FORMS[name].label), []
    with writes() as written:
        first = send(client, page, button, typed)
    effects = [*written, *mail.outbox, *(set(first.cookies) - {"csrftoken", "messages"})]
    repeats_itself = not getattr(resolve(first.wsgi_request.path).func, "once_within", True)
    before, mail.outbox = row_counts() if repeats_itself else None, []
    with writes() as written_again:
        second = send(client, page, button, typed)

    assert bool(effects) == FORMS[name].acts
    assert row_counts() == before if repeats_itself else written_again + mail.outbox == []
    assert (second.status_code, second.get("Location")) == (
        first.status_code,
        first.get("Location"),
    )
    assert second.text == first.text or not FORMS[name].acts
    after = followed(client, second)
    assert after.status_code == 200
    assert not shows_an_error(after)


def send(client, page, button, typed):
    files = {field: each.opened() for field, each in typed.items() if isinstance(each, Upload)}
    came_from = {"Referer": page.wsgi_request.build_absolute_uri()}
    return client.post(button.address, button.fields | typed | files, headers=came_from)


def followed(client, answer):
    return client.get(answer["Location"], follow=True) if answer.status_code == 302 else answer


def shows_an_error(page):
    marks = r'class="(notice error|field-error)[^>]*(?<!hidden)>|data-state="(wrong|refused)"'
    return re.findall(marks, page.text)


def row_counts():
    return [model._default_manager.count() for model in apps.get_models()]


@contextmanager
def writes():
    tables = []

    def note(execute, sql, *rest):
        tables.extend(WRITE.findall(sql))
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield tables


@contextmanager
def first_write_failing(address):
    """An organiser's page meets a service's refusal, and any other a database that is busy."""
    failures = [Refusal("Not this time.") if "/manage/" in address else OperationalError()]
    if isinstance(failures[0], OperationalError):
        failures[0].__cause__ = sqlite3.OperationalError()
        failures[0].__cause__.sqlite_errorcode = sqlite3.SQLITE_BUSY

    def fail(execute, sql, *rest):
        if failures and WRITE.search(sql):
            raise failures.pop()
        return execute(sql, *rest)

    # The view gets a savepoint, or the failure would spoil the test's own transaction.
    with connection.execute_wrapper(fail), pytest.MonkeyPatch.context() as patch:
        patch.setitem(connection.settings_dict, "ATOMIC_REQUESTS", True)
        yield
