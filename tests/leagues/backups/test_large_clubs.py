"""The limits of the pages, and what keeps a large restore from holding up other clubs."""

import io
from datetime import timedelta
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from leagues.backups.archive import loading, zip_file
from leagues.backups.services.deleting import delete_club, delete_competition
from leagues.backups.services.restoring import AlreadyHere, restore_site, restore_upload
from leagues.files.services import hidden, sizes
from leagues.models import Club, Round
from leagues.tasks import sweep
from pitchleague.plumbing import own_process
from pitchleague.plumbing.limits import MAX_UPLOAD_BYTES, MEGABYTE
from scoring.engine import Refusal
from scoring.models import Game
from tests.cast import DESK
from tests.every_route import furnish
from tests.leagues.backups.test_archive import archive_of, rewritten
from tests.leagues.backups.test_replacing import contents
from tests.leagues.files.services.scenes import row_counts

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only its writers take turns")


class Killed(BaseException):
    """Nothing in the product catches it, so what was saved before it stays."""


def upload(client, content, path="/clubs/restore/"):
    body = {"file": SimpleUploadedFile("elks.zip", content)}
    return client.post(path, body, format="multipart", follow=True)


@pytest.mark.parametrize(
    ("limit", "measure"),
    [
        ("MAX_BACKUP_BYTES", lambda file: len(file.getvalue())),
        ("MOST_UNPACKED", lambda file: sum(m.file_size for m in ZipFile(file).infolist())),
        ("MOST_ROWS", lambda file: zip_file.Archive(file).counts.total()),
    ],
)
def test_the_page_gives_a_backup_only_if_it_would_take_it(
    desk, club, league, monkeypatch, limit, measure
):
    address, file = reverse("club-backup", args=[club.slug]), archive_of(club)

    monkeypatch.setattr(zip_file, limit, measure(file) * 0.9)
    assert "too large to download or upload" in desk.get(address, follow=True).text
    assert "too large to download or upload" in upload(desk, file.getvalue()).text
    assert restore_site(file, replace=True, by=DESK).clubs

    monkeypatch.setattr(zip_file, limit, measure(archive_of(Club.objects.get())) * 1.1)
    assert "Replace Elks?" in upload(desk, desk.get(address).getvalue()).text


def test_a_backup_can_be_larger_than_any_other_upload(desk, api_as, owner, club):
    with ZipFile(file := archive_of(club), "a") as archive:
        archive.writestr("filler", bytes(MAX_UPLOAD_BYTES + MEGABYTE))

    assert upload(api_as(owner), file.getvalue(), "/api/v1/restore/").status_code == 409
    assert "Replace Elks?" in upload(desk, file.getvalue()).text


def test_a_zip_bomb_is_refused_before_it_is_unpacked(club, owner, monkeypatch):
    with ZipFile(file := archive_of(club), "a", ZIP_DEFLATED) as archive:
        archive.writestr("bomb", b"")
        archive.getinfo("bomb").file_size = 101 * MEGABYTE
    monkeypatch.delattr(zip_file.Archive, "_verify")

    with pytest.raises(Refusal, match="too large"):
        restore_upload(file, owner=owner, replace=True)


def test_huge_lines_are_refused_before_they_are_parsed(club, owner, monkeypatch):
    file = rewritten(archive_of(club), "hands.jsonl", lambda _: b"[]," * 100_000, resign=True)
    monkeypatch.setattr(zip_file, "MOST_IN_LONG_LINES", 200_000)

    with pytest.raises(Refusal, match="too large"):
        restore_upload(file, owner=owner, replace=True)


def test_a_large_backup_or_restore_leaves_the_servers_process(club, owner, monkeypatch):
    furnish(club, in_the_cup=2)
    with own_process.offered():
        file = archive_of(club)
        monkeypatch.setattr(zip_file, "_MANY_GAMES", 1)
        monkeypatch.setattr(zip_file, "_MANY_BYTES", 1000)
        for work in (lambda: archive_of(club), lambda: zip_file.Archive(file)):
            with pytest.raises(own_process.OwnProcessWanted):
                work()


@on_sqlite
def test_a_killed_restore_shows_nothing_and_is_swept_or_tried_again(club, owner, monkeypatch):
    furnish(club, in_the_cup=2)
    Round.objects.filter(status="open").update(clock_ends_at=club.created_at)
    link = Game.objects.filter(finished=False).first().link
    doors = [f"/t/{link.table.key}/", f"/m/{link.match.key}/", club.get_absolute_url()]
    sheet = f"/api/v1/games/{link.game_id}/"
    file, before = archive_of(club), contents(club)
    delete_club(club)
    empty = row_counts()
    monkeypatch.setattr(loading, "BATCH", 1)

    def kill_after(last):
        def progress(table, rows):
            if table == last:
                raise Killed

        with pytest.raises(Killed):
            restore_site(file, replace=False, by=DESK, progress=progress)

    for table in ("games", "match_games", "hands"):
        kill_after(table)
    sweep()

    assert Game.objects.exists()
    assert Round.objects.exclude(clock_ends_at=None).exists()
    assert {Client().get(path).status_code for path in doors} == {404}
    assert Client().get(sheet).status_code in {403, 404}
    assert not any(zip_file.Archive(archive_of(None)).counts[t] for t in ("clubs", "games"))
    with monkeypatch.context() as later:
        later.setattr(hidden, "ABANDONED_AFTER", timedelta(0))
        sweep()
    assert row_counts() == empty

    kill_after("hands")
    [restored] = restore_site(file, replace=False, by=DESK).clubs

    assert contents(restored) == before
    assert Club.with_hidden.get() == restored


@on_sqlite
def test_of_two_restores_at_once_the_later_wins(club, league, owner):
    file, before = archive_of(club), contents(club)
    delete_club(club)

    def overtake(table, rows):
        if table == "matches":
            restore_upload(io.BytesIO(file.getvalue()), owner=owner, replace=False)

    with pytest.raises(Refusal, match="nothing was saved"):
        restore_site(file, replace=False, by=DESK, progress=overtake)

    assert contents(Club.with_hidden.get()) == before


@on_sqlite
def test_work_that_takes_one_long_transaction_waits_for_the_tables(
    club, league, owner, outsider, monkeypatch
):
    furnish(outsider.memberships.get().club, in_the_cup=2)
    file = archive_of(club)
    monkeypatch.setattr(sizes, "MANY_MATCHES", 5)

    with pytest.raises(AlreadyHere):
        restore_upload(file, owner=owner, replace=False)
    for work in (
        lambda: restore_upload(file, owner=owner, replace=True),
        lambda: delete_competition(league, by=DESK),
        lambda: delete_club(club),
    ):
        with pytest.raises(Refusal, match="would hold up the games"):
            work()

    club.delete()
    assert restore_upload(file, owner=owner, replace=False).clubs


@on_sqlite
def test_a_replacement_that_must_wait_says_until_when_and_keeps_the_upload(desk, club, monkeypatch):
    furnish(club, in_the_cup=2)
    monkeypatch.setattr(sizes, "MANY_MATCHES", 5)
    asked = upload(desk, archive_of(club).getvalue())

    refused = desk.post(asked.request["PATH_INFO"], {"seen": asked.context["seen"]}, follow=True)

    assert "or have had no hand for 10 minutes" in refused.text
    assert "Replace Elks?" in refused.text
