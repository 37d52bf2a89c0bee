"""Going back to a copy of the laptop's database."""

import gzip
import sqlite3
from contextlib import closing
from datetime import timedelta
from unittest.mock import patch
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from leagues.clubs.services.clubs import create_club
from leagues.core.log import read_log
from leagues.laptop.queries import list_copies
from leagues.mail.services import mailbox_of, set_stopped
from leagues.matches.services.results import enter_score, open_games, reset_match
from leagues.models import Club, Email, Mailbox, MatchGame, Membership
from pitchleague.accounts.models import User
from pitchleague.plumbing.copies import KEPT, copies_folder, copy_database
from pitchleague.tasks import cleanup
from scoring.models import Game
from scoring.services import record_line
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.page_forms import button_on
from tests.requirements import ROOT

BACKEND = "django.contrib.auth.backends.ModelBackend"

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.sqlite_only,
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has these copies."),
]


@pytest.fixture
def league(club, browser, desk):
    return scheduled(start(club))


@pytest.fixture
def go_back(browser, desk, clock):
    def go_back(path):
        clock.behind -= timedelta(minutes=1)
        button = button_on(desk.get(f"/laptop/copies/{path.stem}/"), "laptop-restore", "")
        return desk.post(button.address, button.fields, follow=True)

    return go_back


def score(league, number, totals=(11, 3)):
    enter_score(league.stages.get().matches.get(number=number), totals, by=DESK)


def results():
    return MatchGame.objects.filter(counted=True).count()


def hand(game, bid, after):
    line, line_id = {"bidder": game.sides[0][0], "bid": bid, "taken": [3, 1]}, uuid4()
    game.refresh_from_db()
    record_line(game, line, line_id=line_id, after=after, by=DESK, queued=True)
    return line_id


def test_a_result_that_was_reset_is_not_counted_among_the_games(league, desk):
    score(league, 1)
    reset_match(league.stages.get().matches.get(number=1), by=DESK)

    assert "Elks: 8 players, 0 finished games" in desk.get("/laptop/copies/").text


def test_a_copy_is_described_restored_and_undone(league, desk, go_back):
    score(league, 1)
    copy = copy_database("daily")
    score(league, 2)
    listed = desk.get("/laptop/copies/").text
    assert "Wednesday, Jun 10, 2026 at 12:0" in listed
    assert "Elks: 8 players, 1 finished game and 0 payments" in listed

    go_back(copy)
    assert results() == 1
    assert str(read_log(league.club).first()).startswith("Went back")

    go_back(list_copies()[0].path)
    assert results() == 2
    assert {path.suffix for path in copies_folder().iterdir()} == {".sqlite3"}


def test_a_file_left_in_use_is_not_reported_as_a_failure(league, go_back, monkeypatch, tmp_path):
    copy = copy_database("daily")
    score(league, 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    with patch("os.rmdir", side_effect=OSError("A virus scanner has it open")):
        assert "Everything is as it was" in go_back(copy).text


def test_a_double_press_restores_once(league, desk, clock):
    copy = copy_database("daily")
    score(league, 1)
    button = button_on(desk.get(f"/laptop/copies/{copy.stem}/"), "laptop-restore", "")

    for _ in range(2):
        clock.behind -= timedelta(seconds=2)
        assert desk.post(button.address, button.fields)["Location"] == "/laptop/copies/"

    assert [each.contents.games for each in list_copies()] == [1, 0]


def test_a_result_saved_after_the_question_stops_it(league, desk):
    copy = copy_database("daily")
    button = button_on(desk.get(f"/laptop/copies/{copy.stem}/"), "laptop-restore", "")
    score(league, 1)

    assert "more has been saved" in desk.post(button.address, button.fields, follow=True).text
    assert results() == 1


def test_another_history_with_as_many_changes_is_never_served_from_a_cache(league, desk, go_back):
    game = open_games(league.stages.get().matches.get(number=2))[0].game
    copy = copy_database("daily")
    hand(game, 2, None)
    score(league, 1, (11, 3))
    polls = [f"{league.get_absolute_url()}?live", f"/g/{game.pk}/pad/state/"]
    before = {path: desk.get(path) for path in polls}

    go_back(copy)
    hand(game, 3, None)
    score(league, 1, (2, 11))

    for path, old in before.items():
        new = desk.get(path, headers={"If-None-Match": old["ETag"]})
        assert new.status_code == 200
        assert new.content != old.content


def test_a_pads_unsent_hand_that_follows_a_lost_one_is_held(league, desk, go_back):
    game = open_games(league.stages.get().matches.first())[0].game
    first = hand(game, 2, None)
    copy = copy_database("daily")
    lost = hand(game, 3, first)
    assert "being scored now" in desk.get(f"/laptop/copies/{copy.stem}/").text

    go_back(copy)
    hand(game, 2, lost)

    assert Game.objects.values_list("hands_played", "held").get() == (1, 1)


def test_accounts_stay_ids_are_not_reused_and_no_email_goes_again(
    club, owner, desk, go_back, make_user
):
    mailing = club.mailings.create(subject="Snow")
    Email.objects.create(mailing=mailing, address="ann@example.org", due_at=timezone.now())
    copy = copy_database("daily")
    set_stopped(mailbox_of(club, "ann@example.org"), stopped=True)
    later = create_club("Moose", owner=make_user("Mo"))
    User.objects.filter(pk=owner.pk).update(email="new@example.org")

    go_back(copy)

    assert {user.email for user in User.objects.all()} == {"new@example.org", "mo@example.org"}
    assert Membership.objects.get().user == owner
    assert create_club("Lions", owner=owner).pk > later.pk
    assert (Email.objects.get().due_at, Mailbox.objects.get().stopped) == (None, True)


@pytest.mark.drill
def test_a_copy_from_the_first_release_is_upgraded_and_brings_its_accounts(owner, desk, go_back):
    copies_folder().mkdir()
    copy = copies_folder() / "before-upgrade-2026-01-01-120000.sqlite3"
    stored = gzip.decompress((ROOT / "tests/released/1.0.0/pitchleague.sqlite3.gz").read_bytes())
    copy.write_bytes(stored)
    [listed] = list_copies()
    User.objects.update(email="new@example.org")

    go_back(copy)

    finished = Game.objects.filter(finished=True).exclude(link__detached=True)
    assert finished.count() == listed.contents.games > 0
    assert Membership.objects.exists()
    assert not owner.memberships.exists()
    desk.force_login(Club.objects.first().memberships.first().user, BACKEND)
    assert desk.get(Club.objects.first().competitions.first().get_absolute_url()).status_code == 200
    assert copy.read_bytes() == stored


def spoil_a_table(path):
    with closing(sqlite3.connect(path)) as copy:
        [[page]] = copy.execute("SELECT rootpage FROM sqlite_master WHERE name = 'leagues_match'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def running(statement):
    def run(path):
        with closing(sqlite3.connect(path)) as copy, copy:
            copy.execute(statement)

    return run


def test_a_copy_that_cannot_be_used_changes_nothing(league, go_back):
    score(league, 1)
    newer = "INSERT INTO django_migrations VALUES (999, 'leagues', '9999_later', '2030-01-01')"
    for spoil, said in [
        (spoil_a_table, "damaged"),
        (running(newer), "newer Pitchleague"),
        (running("DELETE FROM leagues_stage"), "could not be done"),
    ]:
        spoil(copy := copy_database("daily"))

        assert said in go_back(copy).text
        assert (results(), league.stages.count()) == (1, 1)


def test_only_an_attempt_that_works_takes_the_place_of_an_older_copy(league, go_back):
    def kept():
        return sorted(copies_folder().glob("before-restore-*"))

    good, bad = copy_database("daily"), copy_database("hourly")
    running("DELETE FROM leagues_stage")(bad)
    for day in range(1, KEPT + 1):
        good.with_name(f"before-restore-2001-01-0{day}-000000.sqlite3").touch()
    before = kept()

    assert "could not be done" in go_back(bad).text
    assert kept() == before

    go_back(good)
    assert kept()[:-1] == before[1:]


def test_unreadable_and_missing_copies_are_not_offered(browser, desk):
    copy = copy_database("daily")
    copy.with_name("daily-kept by Olive.sqlite3").touch()
    for content in (b"", b"not a database" * 100):
        copy.write_bytes(content)
        assert "Go back to this copy" not in desk.get("/laptop/copies/").text
        assert "That copy is damaged" in desk.post(f"/laptop/copies/{copy.stem}/", follow=True).text

    assert "no longer kept" in desk.post("/laptop/copies/daily-0/", follow=True).text


def test_a_laptop_keeps_its_last_few_hours(join, set_day):
    for hour in (12, 12, 13, 14, 15, 16, 17, 18, 18):
        set_day(FIRST_NIGHT, hour)
        cleanup()

    assert [copy.taken.hour for copy in list_copies()] == [*range(18, 18 - KEPT, -1), 12]
