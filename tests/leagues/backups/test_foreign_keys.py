"""When PostgreSQL checks a restore's references, and that its keys outlast every restore."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test import Client

from leagues.backups.archive import foreign_keys
from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_site, restore_upload
from leagues.models import Club, Player, Seat
from scoring.engine import Refusal, resolve_rules
from scoring.services.games import start_game
from tests.cast import DESK
from tests.every_route import furnish
from tests.leagues.backups.test_archive import archive_of, rewritten
from tests.leagues.backups.test_replacing import contents

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite's keys are never dropped"),
    pytest.mark.django_db(transaction=True),
]


def keys():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'"
        )
        return dict(cursor.fetchall())


def elsewhere(work):
    """On another connection, which fails if it must wait for a lock."""

    def run():
        try:
            connection.cursor().execute("SET lock_timeout = '5s'")
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def play_a_quick_game():
    game = start_game(
        resolve_rules("four-point"), [["Ann"], ["Bea"]], rules_name="Four-point Pitch"
    )
    phone = Client()
    assert phone.get(game.get_scoring_url(), follow=True).status_code == 200
    line = {"id": str(uuid4()), "after": None, "line": {"final": [11, 4]}}
    saved = phone.post(f"/api/v1/games/{game.pk}/hands/", line, "application/json")
    assert saved.status_code == 201, saved.text


def keys_missing_during(restore):
    usual, missing = keys(), set()
    restore(lambda table, rows: missing.update(usual.keys() - keys().keys()))
    assert keys() == usual
    return missing


@pytest.fixture
def backup(club, monkeypatch):
    furnish(club, in_the_cup=2)
    monkeypatch.setattr(foreign_keys, "MANY_MATCHES", 1)
    return archive_of(club)


def test_an_empty_site_checks_in_bulk_while_quick_games_go_on(club, backup):
    before = contents(club)
    delete_club(club)

    def restore(watch):
        def progress(table, rows):
            watch(table, rows)
            if table == "hands":
                elsewhere(play_a_quick_game)

        restore_site(backup, replace=False, by=DESK, progress=progress)

    assert keys_missing_during(restore)
    assert contents(Club.objects.get()) == before


def test_a_refused_restore_leaves_the_keys_and_no_rows(club, backup):
    def clashing(seats):
        return seats.replace(b'"position": 1', b'"position": 0')

    file, usual = rewritten(backup, "seats.jsonl", clashing, resign=True), keys()
    delete_club(club)

    with pytest.raises(Refusal, match="seats in this backup clash"):
        restore_site(file, replace=False, by=DESK)

    assert keys() == usual
    assert not Club.with_hidden.exists()


def test_a_site_with_a_club_keeps_its_keys(backup):
    assert not keys_missing_during(
        lambda watch: restore_site(backup, replace=True, by=DESK, progress=watch)
    )


def test_an_upload_keeps_the_keys(club, owner, backup, monkeypatch):
    delete_club(club)
    monkeypatch.delattr(foreign_keys, "_drop_keys")

    assert restore_upload(backup, owner=owner, replace=False).clubs


def test_a_table_that_is_being_read_keeps_the_keys(club, backup):
    delete_club(club)

    def restore(watch):
        restore_site(backup, replace=False, by=DESK, progress=watch)

    with transaction.atomic():
        assert not Player.objects.exists()
        assert not elsewhere(lambda: keys_missing_during(restore))
    assert Seat.objects.exists()
