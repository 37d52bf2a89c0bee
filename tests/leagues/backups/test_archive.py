import hashlib
import io
import json
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from leagues.backups.archive.contents import TABLES
from leagues.backups.archive.zip_file import write_archive
from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_site, restore_upload
from leagues.matches.services.results import enter_score
from leagues.models import Club, Stage
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from scoring.models import Game
from scoring.sheets import sheet_of
from tests.cast import DESK, meeting, scheduled, start

FIXTURES = Path(__file__).parent
NOT_ARCHIVED = {"Invitation", "SafetyCopy", "Upload"} | {
    "GameSummary",
    "NightRatings",
    "RatingsSnapshot",
    "StandingsSnapshot",
}
AWKWARD = ["=1+1 & <b>Al</b>", "O'Neil, Jr. & José"]


def archive_of(club, **options):
    file = io.BytesIO()
    write_archive(file, club, **options)
    file.seek(0)
    return file


def rewritten(file, name, change, *, resign=False):
    with ZipFile(file) as old:
        members = {member: old.read(member) for member in old.namelist()}
    members[name] = change(members[name])
    if resign:
        manifest = json.loads(members["manifest.json"])
        manifest["tables"][Path(name).stem]["sha256"] = hashlib.sha256(members[name]).hexdigest()
        members["manifest.json"] = json.dumps(manifest)
    with ZipFile(out := io.BytesIO(), "w") as new:
        for member, content in members.items():
            new.writestr(member, content)
    out.seek(0)
    return out


def table_of(slug):
    table = standings_for(Stage.objects.get(competition__slug=slug))
    return [(table.names[row.entry], row.rank, row.tally.points_for) for row in table.rows]


@pytest.fixture
def season(club):
    league = scheduled(start(club, names=[*AWKWARD, "Ann & Cal", "Bea & Dov"]))
    enter_score(meeting(league, *AWKWARD), [11, -3], by=DESK)
    return league


def test_every_model_is_archived_or_known_to_be_disposable():
    ours = [apps.get_app_config(app) for app in ("accounts", "scoring", "leagues")]
    models = {model for app in ours for model in app.get_models(include_auto_created=True)}

    assert {model.__name__ for model in models - {table.model for table in TABLES}} == NOT_ARCHIVED


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("version-*.zip")), ids=lambda p: p.stem)
def test_an_archive_of_each_released_version_opens_whole(db, fixture):
    with fixture.open("rb") as file:
        restore_site(file, replace=False, by=DESK)

    expected = json.loads(fixture.with_suffix(".json").read_text(encoding="utf-8"))
    assert {slug: list(map(list, table_of(slug))) for slug in expected} == expected
    assert all(list(sheet_of(game).totals) == game.totals for game in Game.objects.all())


def test_a_club_moves_to_a_site_that_has_others(club, season, outsider):
    file, before, key = archive_of(club), table_of("winter"), season.tables.first().key
    delete_club(club)
    start(outsider.memberships.get().club, name="Theirs")

    [moved] = restore_upload(file, owner=outsider, replace=False).clubs

    assert table_of("winter") == before
    assert moved.competitions.get().tables.first().key == key
    assert moved.memberships.get(role="owner").user == outsider
    assert "Entered =1+1 & <b>Al</b>, O'Neil, Jr. & José" in " ".join(map(str, moved.changes.all()))


def test_a_game_with_no_score_comes_back_as_a_win_and_no_points(club, owner, season):
    enter_score(meeting(season, "Ann & Cal", "Bea & Dov"), (), winner=1, by=DESK)
    file, before = archive_of(club), [row.tally for row in standings_for(season.stages.get()).rows]
    delete_club(club)

    restore_upload(file, owner=owner, replace=False)

    after = [row.tally for row in standings_for(Stage.objects.get()).rows]
    assert after == before
    assert sorted((t.won, t.games) for t in after if t.games_without_score) == [(0, 0), (1, 0)]
    unscored = next(game for game in Game.objects.all() if not game.scored)
    assert sheet_of(unscored).outcome.winners == (1,)


def test_a_clubs_archive_holds_no_accounts_and_no_other_club(club, season, outsider):
    with ZipFile(archive_of(club)) as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode()

    assert "O'Neil" in text
    assert "example.org" not in text
    assert "Elsewhere" not in text


def test_nothing_is_overwritten_unless_asked(club, season, tmp_path):
    call_command("backup", path := tmp_path / "site.zip")
    before = table_of("winter")
    enter_score(meeting(season, "Ann & Cal", "Bea & Dov"), [11, 9], by=DESK)
    after = table_of("winter")

    with pytest.raises(CommandError, match=r"already has Elks.*--replace"):
        call_command("restore", path)
    assert table_of("winter") == after

    call_command("restore", path, "--replace")
    assert table_of("winter") == before
    assert Club.objects.get().memberships.get().user.name == "Olive"


def test_a_backup_replaces_a_file_only_when_asked_and_never_with_an_empty_site(club, tmp_path):
    (path := tmp_path / "site.zip").write_bytes(b"older")

    with pytest.raises(CommandError, match=r"already exists.*--replace"):
        call_command("backup", path)
    assert path.read_bytes() == b"older"

    call_command("backup", path, "--replace")
    Club.objects.all().delete()
    with pytest.raises(CommandError, match="no clubs and no games"):
        call_command("backup", path, "--replace")
    with ZipFile(path) as kept:
        assert b"Elks" in kept.read("clubs.jsonl")


def test_only_its_owner_can_replace_a_club(club, season, outsider):
    with pytest.raises(Refusal, match="someone else's club"):
        restore_upload(archive_of(club), owner=outsider, replace=True)


def test_the_command_prints_a_link_that_claims_a_restored_club(club, tmp_path, capsys):
    call_command("backup", path := tmp_path / "elks.zip", "--club", "elks")
    delete_club(club)

    call_command("restore", path)

    assert Club.objects.get().invitations.get().key in capsys.readouterr().out


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: io.BytesIO(file.read()[:-200]), "not a Pitchleague backup"),
        (lambda file: io.BytesIO(b"name,score"), "not a Pitchleague backup"),
        (
            lambda file: rewritten(file, "hands.jsonl", lambda data: data.replace(b"11", b"12")),
            "hands.jsonl is missing or does not match",
        ),
        (
            lambda file: rewritten(
                file, "manifest.json", lambda data: json.dumps(json.loads(data) | {"version": 99})
            ),
            "version 99.*Upgrade",
        ),
        (
            lambda file: rewritten(file, "players.jsonl", lambda data: b"", resign=True),
            "partnerships.jsonl, line 1",
        ),
        (
            lambda file: rewritten(file, "players.jsonl", lambda data: data * 2, resign=True),
            "players.jsonl, line 9, repeats an id",
        ),
    ],
)
def test_a_bad_archive_changes_nothing_even_when_replacing(club, season, owner, spoil, message):
    file, before = spoil(archive_of(club)), table_of("winter")

    with pytest.raises(Refusal, match=message):
        restore_upload(file, owner=owner, replace=True)

    assert Club.objects.get() == club
    assert table_of("winter") == before


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("clubs", {"time_zone": "Mars/Olympus"}),
        ("players", {"name": "x" * 101}),
        ("players", {"club": 10**9}),
        ("stages", {"rules": {"target": "far"}}),
        ("matches", {"status": "lost"}),
        ("matches", {"number": [1]}),
        ("games", {"sides": [["Ann"]]}),
        ("hands", {"line": None}),
    ],
)
def test_a_bad_value_is_refused_by_its_line_and_nothing_stays(club, season, owner, table, change):
    file = archive_of(club)
    *good, last = ZipFile(file).read(f"{table}.jsonl").splitlines(keepends=True)
    spoilt = b"".join([*good, json.dumps(json.loads(last) | change).encode()])
    file = rewritten(file, f"{table}.jsonl", lambda _: spoilt, resign=True)
    delete_club(club)

    with pytest.raises(Refusal, match=rf"damaged \({table}.jsonl, line {len(good) + 1}\)"):
        restore_upload(file, owner=owner, replace=False)

    assert (Club.with_hidden.count(), Game.objects.count()) == (0, 0)


def test_a_backup_is_of_one_moment_and_holds_up_no_scorer(transactional_db, club, season, owner):
    before = table_of("winter")

    def score():
        enter_score(meeting(season, "Ann & Cal", "Bea & Dov"), [11, 9], by=DESK)
        connection.close()

    def score_between_tables(table, rows):
        if table == "games":
            (scorer := Thread(target=score)).start()
            scorer.join()

    file = archive_of(club, progress=score_between_tables)

    assert table_of("winter") != before
    restore_upload(file, owner=owner, replace=True)
    assert table_of("winter") == before


def test_an_organiser_downloads_and_restores_through_the_pages(desk, club, season):
    before = table_of("winter")
    content = desk.get(reverse("club-backup", args=[club.slug])).getvalue()
    desk.post(reverse("delete-club", args=[club.slug]), {"name": "elks"})
    assert not Club.objects.exists()

    page = desk.post(
        reverse("restore-club"), {"file": SimpleUploadedFile("elks.zip", content)}, follow=True
    )

    assert "Elks is restored" in page.text
    assert table_of("winter") == before


def test_the_api_restores_what_it_backed_up(api_as, owner, club, season):
    api = api_as(owner)
    content = api.get("/api/v1/clubs/elks/backup/").getvalue()

    def restore(**more):
        body = {"file": SimpleUploadedFile("elks.zip", content), **more}
        return api.post("/api/v1/restore/", body, format="multipart")

    assert restore().json()["error"]["code"] == "conflict"
    enter_score(meeting(season, "Ann & Cal", "Bea & Dov"), [11, 9], by=DESK)
    assert "Lost: what was scored in 1 game." in restore().json()["error"]["message"]
    restored = restore(replace=True).json()
    assert (restored["slug"], restored["changes"]) == ("elks", ["Lost: what was scored in 1 game."])
