"""An import is planned from reads, written out of sight, and published all at once."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from leagues.backups.archive.zip_file import Archive, write_archive
from leagues.backups.services.deleting import delete_club
from leagues.clubs.services.clubs import create_club
from leagues.clubs.services.players import is_removable, remove_player, update_player
from leagues.core.tonight import tonights_date
from leagues.core.writes import lock_club
from leagues.files.services import hidden, importing, sizes, undoing
from leagues.files.services.undoing import undo_import
from leagues.models import Club
from leagues.tasks import sweep
from scoring.engine import Refusal
from scoring.models import Game, Hand
from tests.cast import DESK
from tests.leagues.files.services.scenes import (
    HEADINGS,
    attempt,
    load,
    new,
    preview,
    row_counts,
    table,
)
from tests.leagues.scores import beat

TEXT = HEADINGS + "2026-01-06,Ann & Cal,11,Bea & Dov,7\n2026-03-03,Ann & Cal,11,Ivy & Jo,7\n"


class Killed(BaseException):
    pass


def before_publishing(monkeypatch, action):
    """Once, when the hidden rows have been written."""
    stage_plan = importing.stage_plan

    def staged_and_then(*arguments):
        monkeypatch.setattr(importing, "stage_plan", stage_plan)
        staged = stage_plan(*arguments)
        action()
        return staged

    monkeypatch.setattr(importing, "stage_plan", staged_and_then)


def killed_import(monkeypatch, where):
    def kill():
        raise Killed

    before_publishing(monkeypatch, kill)
    with pytest.raises(Killed):
        attempt(where, TEXT)


def test_a_preview_only_reads(league):
    with CaptureQueriesContext(connection) as captured:
        for where in (league, new(league.club, meetings=1)):
            assert preview(where, TEXT).changes == 2

    assert {query["sql"].split()[0] for query in captured} == {"SELECT"}
    assert not any(" FOR " in query["sql"] for query in captured)


@pytest.mark.drill
@pytest.mark.parametrize("into", ["new", "league"])
def test_what_a_killed_import_leaves_is_seen_nowhere_and_is_swept(
    desk, league, into, monkeypatch, set_day
):
    club, ann = league.club, league.club.players.get(name="Ann")
    pages = [
        *("/api/v1/clubs/", "/api/v1/clubs/elks/players/", "/api/v1/clubs/elks/competitions/"),
        *(reverse("player", args=[club.slug, ann.pk]), league.url("entry", 1) + "?live"),
    ]

    def seen():
        write_archive(file := BytesIO(), None)
        archive = Archive(file)
        stored = [list(archive.rows(each)) for each in archive.tables]
        texts = [desk.get(page).text for page in pages]
        return stored, [(text.count("Ivy"), text.count("Bea"), len(text)) for text in texts]

    sweep()
    before, counts = seen(), row_counts()
    killed_import(monkeypatch, league if into == "league" else new(club))

    sweep()
    for cache in caches.all():
        cache.clear()
    assert seen() == before
    assert row_counts() != counts
    set_day(tonights_date(club) + timedelta(days=1))
    sweep()
    assert (row_counts(), Club.with_hidden.count()) == (counts, 1)


def test_its_leftovers_keep_no_player_or_club_from_being_deleted(club, monkeypatch):
    load(club, "Ann\nBea", "roster")
    killed_import(monkeypatch, new(club))
    ann = club.players.get(name="Ann")

    assert is_removable(ann)
    remove_player(ann, by=DESK)
    delete_club(club)

    assert not Club.objects.exists()


def test_an_import_that_was_swept_publishes_nothing(league, monkeypatch, set_day):
    def swept():
        set_day(tonights_date(league.club) + timedelta(days=1))
        monkeypatch.setattr(hidden, "_ROWS_A_SWEEP", 1)
        sweep()

    before_publishing(monkeypatch, swept)

    with pytest.raises(Refusal, match="held up for too long"):
        attempt(league, TEXT)
    assert league.entries.count() == 4


def test_a_change_that_leaves_the_plan_as_it_is_does_not_stop_it(club, monkeypatch):
    season = load(new(club), HEADINGS + "2026-01-06,A,11,B,7").competition
    text = HEADINGS + "2026-01-06,A,11,B,7\n2026-01-13,A,11,B,7"
    before_publishing(monkeypatch, lambda: load(club, "Zed", "roster"))

    assert attempt(season, text, previewed=preview(season, text).digest).saved
    assert table(season, "won")[0] == ("A", 2)


@pytest.mark.parametrize("change", ["score", "rename"])
def test_if_the_plan_differs_by_then_the_new_one_is_shown(league, monkeypatch, change):
    cal = league.club.players.get(name="Cal")
    changes = {
        "score": lambda: beat(league, "Ann & Cal", "Bea & Dov"),
        "rename": lambda: update_player(
            cal, name="CAL", email="", phone="", retired=False, by=DESK
        ),
    }
    digest = preview(league, TEXT).digest
    before_publishing(monkeypatch, changes[change])

    report = attempt(league, TEXT, previewed=digest)

    assert (report.differs, report.saved, Club.with_hidden.count()) == (True, None, 1)
    assert report.digest == preview(league, TEXT).digest


def test_many_batches_join_the_nights_rounds_and_tables_that_are_there(club, monkeypatch):
    monkeypatch.setattr(hidden, "FIRST_BATCH", 1)
    headings = "date,round,table,side 1,score 1,side 2,score 2\n"
    season = load(new(club), headings + "2026-01-06,1,1,A,11,B,7").competition

    load(season, headings + "2026-01-06,1,2,C,11,D,7\n2026-01-13,2,1,A,11,C,7")

    placed = season.stages.get().matches.values_list("number", "round__number", "table__number")
    assert list(placed) == [(1, 1, 1), (2, 1, 2), (3, 2, 1)]
    assert (season.nights.count(), season.tables.count(), season.games.count()) == (2, 2, 3)


def test_an_undo_locks_the_club_for_only_a_few_players_at_a_time(club, monkeypatch):
    batch, left = load(club, "Ann\nBea\nCal\nDov\nEve", "roster"), []
    monkeypatch.setattr(hidden, "FIRST_BATCH", 2)
    monkeypatch.setattr(
        undoing, "lock_club", lambda club: left.append(club.players.count()) or lock_club(club)
    )

    undo_import(batch, by=DESK)

    assert left == [5, 3, 1, 0]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It is SQLite's setting.")
@pytest.mark.django_db(transaction=True)
def test_only_hidden_batches_are_not_synced_to_disk():
    def fail(batch):
        during.append(hidden._pragma("synchronous"))
        raise Killed

    during = []
    hidden._pragma("synchronous = FULL")
    with pytest.raises(Killed):
        hidden.in_batches([1], fail)
    after = hidden._pragma("synchronous")
    hidden._pragma("synchronous = OFF")

    assert (during, after) == ([1], 2)


def test_random_ids_and_keys_are_written_in_order(club, monkeypatch):
    monkeypatch.setattr(hidden, "FIRST_BATCH", 3)
    season = load(new(club), HEADINGS + "2026-01-06,A,11,B,7\n" * 12).competition

    for values in zip(*season.games.order_by("pk").values_list("game", "match__key"), strict=True):
        assert list(values) == sorted(set(values))


def corrected(club, count):
    """The import that corrects so many results."""
    text = HEADINGS + "".join(f"2026-01-06,A{n} of {count},11,B{n},7\n" for n in range(count))
    season = load(new(club, f"Of {count}"), text).competition
    return load(season, text.replace(",7", ",8"))


def test_undoing_corrections_takes_no_queries_for_each_row(db):
    def queries(count):
        batch = corrected(create_club(f"Of {count}", owner=None), count)
        with CaptureQueriesContext(connection) as captured:
            undo_import(batch, by=DESK)
        return len(captured)

    assert queries(2) == queries(6)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one lock for all.")
def test_many_matches_are_not_changed_while_a_game_is_being_scored(club, monkeypatch):
    monkeypatch.setattr(sizes, "MANY_MATCHES", 2)
    batch = corrected(club, 3)
    elsewhere = load(new(club, "Tonight"), HEADINGS + "2026-01-06,C,11,D,7").competition
    Game.objects.filter(link__competition=elsewhere).update(finished=False)

    for too_much in (lambda: corrected(club, 4), lambda: undo_import(batch, by=DESK)):
        with pytest.raises(Refusal, match="would hold up the games"):
            too_much()
    corrected(club, 2)
    Hand.objects.update(at=timezone.now() - timedelta(hours=1))
    undo_import(batch, by=DESK)
