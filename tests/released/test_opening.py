"""What each release stored opens whole. Each folder's README.md says how its files were made."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import psycopg
import pytest

from leagues.absences.rolls import roll_of
from leagues.absences.services import take_seat
from leagues.backups.archive.zip_file import Archive
from leagues.backups.services.restoring import restore_site, restore_upload
from leagues.competitions.services.entries import rejoin
from leagues.core.night_details import Timetable
from leagues.core.tonight import nights_with_states
from leagues.fees.queries import accounts_of, treasurers_sheet
from leagues.mail.services import reachable
from leagues.matches.services.lineups import take_back_substitute
from leagues.matches.services.table_queue import pause_tables
from leagues.models import Competition, Departure, Match, MatchGame, Substitution
from leagues.nights.services.leaving import seated_at, take_back_leaving
from leagues.sign_ups.queries import SignUpList
from leagues.sign_ups.services import withdraw_sign_up
from pitchleague.accounts.tokens import issue_token
from scoring.engine import Reason, resolve_rules
from scoring.models import Game
from scoring.sheets import sheet_of
from tests.cast import DESK
from tests.leagues.mail.scenes import mail_on, sent
from tests.released.answers import answers, doors

HERE = Path(__file__).parent
each_release = pytest.mark.parametrize("release", sorted(f.name for f in HERE.glob("*.*.*/")))


def unpacked(release, name):
    return gzip.decompress((HERE / release / name).read_bytes())


def expected_on(release, vendor):
    """What the release answered, with the setting and the table that are now given otherwise."""
    expected = json.loads(unpacked(release, f"{vendor}.json.gz"))
    if release not in {"1.0.0", "1.1.0"}:
        return expected
    # The cup keeps its 25 minutes a game. That is no longer the default, so an export names it.
    first = expected["answers"]["competitions/cup/exports/results.json"][0]
    first["pitchleague_data"] = first["pitchleague_data"].replace(
        '"knockout":{', '"knockout":{"game_minutes":25,'
    )
    if release != "1.0.0":
        return expected
    # Player 07 sat out the only round played, and now scores the average of those who played it.
    social = expected["answers"]["competitions/social-night/exports/standings.json"]
    sat_out = social.pop() | {"rank": 5, "points_for": 11.25, "points_against": 11.25}
    social[4:] = [sat_out, *(row | {"rank": row["rank"] + 1} for row in social[4:])]
    return expected


def steps_of_tie(words):
    """With whom each step was level, and its rule. Release 1.3.0 reworded the rest."""
    rules = "no tie-break|points difference|head-to-head"
    steps = re.split(r" (?=Still level)", re.sub(r" beat .* on ", " head-to-head ", words))
    return [(re.split("[:.]", s)[0], re.search(rules, s.lower())[0]) for s in steps if s]


def assert_says_the_same(now, then):
    """A later release may add columns. The databases order an object's keys differently."""

    readers = {
        "pitchleague_data": lambda cell: json.loads(cell or "{}"),
        "points": lambda cell: sorted(str(cell).split("; ")),
        "tie_break": steps_of_tie,
    }

    def cells(row, columns):
        return {name: readers.get(name, repr)(row[name]) for name in columns}

    assert now.keys() == then.keys()
    for path, rows in then.items():
        columns = rows[0].keys() if rows else ()
        assert [cells(r, columns) for r in now[path]] == [cells(r, columns) for r in rows], path


def assert_keys_work(found, expected):
    assert [path for path in expected["works"] if found[path] >= 400] == []
    assert [path for path in expected["revoked"] if found[path] != 404] == []


def rows_in(path):
    with path.open("rb") as file:
        archive = Archive(file)
        return {table.name: list(archive.rows(table)) for table in archive.tables}


def open_database(site, release, vendor, tmp_path):
    expected, backup = expected_on(release, vendor), tmp_path / "upgraded.zip"
    keys = {name: value for name, value in expected.items() if name != "answers"}
    code = f"from tests.released.answers import report; report({str(backup)!r}, {keys!r})"

    found = json.loads(site.run("shell", "--verbosity=0", "--command", code).stdout)

    # The migrations and the archive's upgrade steps must agree on every row.
    assert rows_in(backup) == rows_in(HERE / release / f"{vendor}.zip")
    assert_says_the_same(found.pop("answers"), expected["answers"])
    assert_keys_work(found.pop("doors"), expected)
    assert found == {"signs in": True, "invitations": 1, "import undone": True}


@pytest.mark.drill
@each_release
def test_its_sqlite_database(installation, release, tmp_path):
    installation.data_dir.mkdir()
    database = installation.data_dir / "pitchleague.sqlite3"
    database.write_bytes(unpacked(release, "pitchleague.sqlite3.gz"))
    # As 1.0.0 left it when it was killed between making these tables and recording that.
    with closing(sqlite3.connect(database)) as old, old:
        old.execute("DELETE FROM django_migrations WHERE app = 'sessions'")

    open_database(installation, release, "sqlite", tmp_path)

    assert len(list((installation.data_dir / "copies").glob("before-upgrade-*.sqlite3"))) == 1


@pytest.mark.drill
def test_its_postgresql_database(installation, postgres, tmp_path):
    installation.environment["DATABASE_URL"] = url = postgres.create_database()
    with psycopg.connect(url) as old:
        # Without the lines that only psql reads.
        old.execute(
            re.sub(rb"(?m)^\\(un)?restrict .*", b"", unpacked("1.0.0", "postgresql.sql.gz"))
        )

    open_database(installation, "1.0.0", "postgresql", tmp_path)


def restore(release):
    with (HERE / release / "sqlite.zip").open("rb") as file:
        restore_site(file, replace=False, by=DESK)


@each_release
def test_its_archive_of_a_site(db, release):
    expected = expected_on(release, "sqlite")

    restore(release)

    assert_says_the_same(answers(expected["token"]), expected["answers"])
    assert_keys_work(doors(expected), expected)


def test_its_archive_of_a_club(outsider):
    with (HERE / "1.0.0/club.zip").open("rb") as file:
        restore_upload(file, owner=outsider, replace=False)

    expected = expected_on("1.0.0", "sqlite")
    assert_says_the_same(answers(issue_token(outsider, "tests")), expected["answers"])


def test_what_release_1_1_added_keeps_its_meaning(db, set_day):
    restore("1.1.0")
    set_day(date(2026, 6, 10), hour=20)
    spring = Competition.objects.get(slug="spring")
    stage, (changed, *_, gone) = spring.stages.get(), spring.entries.all()

    nights = nights_with_states(spring).values_list("date__day", "state", "reason")
    assert list(nights) == [
        (27, "over", ""),
        (3, "called_off", "Flood"),
        (10, "over", ""),
        (17, "to_come", ""),
    ]
    assert [side.name for side in changed.sides.order_by("match__number")] == [
        "North 1 & South 1",
        *["North 1 & Zed"] * 2,
    ]
    assert [account.owes for account in accounts_of(spring.purse)] == [10_00 + 2_00 + 3_00] * 4
    rejoin(gone, by=DESK)
    assert not stage.matches.filter(sides__state="withdrawn").exists()
    assert not stage.matches.filter(round__number=3, status="finished").exists()
    substitution = Substitution.objects.get(night__competition=spring)
    take_back_substitute(substitution.night, substitution.absent, substitution.player, by=DESK)
    assert not spring.club.players.filter(name="Sub").exists()


def test_what_release_1_2_added_keeps_its_meaning(db, set_day):
    restore("1.2.0")
    set_day(date(2026, 6, 10), hour=20)
    spring, shield = (Competition.objects.get(slug=slug) for slug in ("spring", "shield"))

    night = spring.nights.get(date=date(2026, 6, 17))
    assert f"{night.starts_at} {night.place}: {night.notice}" == "18:30:00 The annex: Bring a chair"
    assert night.matches.get(table_by_hand=True).table.number == 5
    copy = MatchGame.objects.get(competition__slug="2025")
    assert copy.copy_of == MatchGame.objects.get(competition__slug="copied").game_id
    called = Match.objects.filter(stage__competition=shield).exclude(table=None)
    assert not called.exists()
    pause_tables(shield, paused=False, by=DESK)
    assert {match.stage.format for match in called} == {"single_elimination", "consolation"}
    departure = Departure.objects.exclude(replacement=None).get()
    table = departure.round.matches.get(sides__entries=departure.replacement)
    take_back_leaving(departure.round, departure.leaver.number, by=DESK)
    assert departure.leaver in seated_at(table)


def test_what_release_1_3_added_keeps_its_meaning(db, set_day, settings):
    restore("1.3.0")
    set_day(date(2026, 6, 10), hour=20)
    spring, summer = (Competition.objects.get(slug=slug) for slug in ("spring", "summer"))
    club, day, timetable = spring.club, date(2026, 6, 24), Timetable(spring)

    assert timetable.on(date(2026, 6, 17)).reason == "Flood"
    assert (timetable.on(day).place, timetable.notices) == ("The annex", ["Bring a chair"])
    take_seat(spring, day, club.players.get(name="Wes"), by=DESK)
    seats = {str(away.player): str(away.substitute) for away in roll_of(spring, day).aways}
    assert seats == {"North 1": "Una", "North 2": "Wes"}

    withdraw_sign_up(summer.sign_ups.get(people__name="Kit"))
    states = [each.state for each in SignUpList(summer).all]
    assert states == ["withdrawn", "withdrawn", "in", "in", "in"]
    assert [entry.name for entry in summer.entries.all()] == ["Oz & Pia", "Late Comers"]

    books = treasurers_sheet(spring.purse)
    assert (books.paid_in, books.rolling_pot) == (18_00, 1_00 + 2_00)
    assert [each.paid for each in books.payouts if each.reason == "Best pie"] == [4_00]
    assert [line.amount for line in treasurers_sheet(summer.purse).lines] == [6_00]

    mail_on(settings)
    assert sent() == []  # What waited when the backup was made may have gone since.
    south = club.players.filter(name__in=["South 3", "South 4"])
    assert [player.name for player in reachable(club, south)] == ["South 3"]

    assert resolve_rules(club.house_rules.get(name="Two sets").rules).jokers_rank == "lowest"
    game = Game.objects.get(reason=Reason.BUST)
    assert (list(sheet_of(game).totals), game.winners) == ([-8, 2], [1])
