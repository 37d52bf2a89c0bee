"""Deleting, replacing and getting back a club that has a row in every table."""

import io
import json
import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import DatabaseError
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leagues.backups.archive.comparing import KEY_COLUMNS
from leagues.backups.archive.contents import TABLES
from leagues.backups.archive.zip_file import rows_of, write_archive
from leagues.backups.services.deleting import KEPT_DAYS, delete_club, delete_competition
from leagues.backups.services.restoring import restore_site, restore_upload
from leagues.clubs.services import clubs, organisers
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import remove_player, update_player
from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.stages import adjust_points, set_night_total
from leagues.core.tonight import tonights_date
from leagues.management.commands.demo import Players
from leagues.matches.services.results import forfeit, open_games
from leagues.matches.services.table_cards import revoke_card
from leagues.models import Club, Competition, Match, Night, SafetyCopy, Table
from leagues.models.nights import new_code
from leagues.ratings.services import catch_up
from leagues.standings.queries import refresh_snapshots
from leagues.tasks import sweep
from pitchleague.accounts.models import ApiToken
from scoring.engine import PRESETS
from scoring.keys import new_key
from scoring.models import Game
from scoring.services import record_line, start_game
from scoring.services.access import admit, revoke_link
from tests.cast import DESK, scheduled, start
from tests.every_route import furnish
from tests.leagues.scores import beat

OF_A_CLUB = [
    model
    for app in ("scoring", "leagues")
    for model in apps.get_app_config(app).get_models(include_auto_created=True)
]


@pytest.fixture
def winter(club):
    furnish(club)
    return club.competitions.get(slug="winter")


def archive_of(club):
    write_archive(file := io.BytesIO(), club)
    file.seek(0)
    return file


def contents(club, without=("changes", "mentions")):
    """Every archived row, with each reference replaced by the row that it names."""
    rows, shown = {}, {}
    for table in (table for table in TABLES if table.club):
        rows[table.model] = {}
        for row in rows_of(table, club):
            values = {
                name: rows[column.related_model].get(row[name]) if column.is_relation else row[name]
                for name, column in table.columns.items()
                if name != "id" or table.model is Game
            }
            text = json.dumps(values, sort_keys=True, default=str)
            rows[table.model][row["id"]] = hash(text)
            shown.setdefault(table.name, []).append(text)
    return {name: sorted(values) for name, values in shown.items() if name not in without}


def keys():
    return {
        "link": list(Club.objects.values_list("link_key", "visibility", "listed")),
        "cards": set(Table.objects.values_list("competition__slug", "number", "key")),
        "codes": set(Night.objects.values_list("competition__slug", "date", "code")),
        "links": set(Match.objects.values_list("stage__competition__slug", "number", "key")),
        "games": set(Game.objects.values_list("pk", "key", "scorers__phone", "scorers__key")),
    }


def erase(player):
    erase_player(player, replace=[match.id for match in matches_to_decide(player)], by=DESK)


def confirm(client, page):
    seen = re.search(r'name="seen" value="(\w+)"', page.text)[1]
    return client.post(page.request["PATH_INFO"], {"seen": seen}, follow=True)


def newest_copy(client):
    listed = re.search(r'href="(/clubs/restore/\d+/)"', client.get(reverse("restore-club")).text)
    return client.get(listed[1])


def upload(client, file):
    body = {"file": SimpleUploadedFile("elks.zip", file.getvalue())}
    return client.post(reverse("restore-club"), body, follow=True)


def test_a_club_with_a_row_in_every_table_is_backed_up_replaced_deleted_and_restored(
    desk, owner, club, winter
):
    Players([str(player) for player in club.players.all()], seed=1).finish(
        winter.stages.get().matches.last()
    )
    refresh_snapshots(winter.pk)
    catch_up(club.pk)
    empty = [model.__name__ for model in OF_A_CLUB if not model.objects.exists()]
    assert empty == [], "Give the club a row of these, in tests/every_route.py"
    file, before = archive_of(club), contents(club, without=())

    [replaced] = restore_upload(file, owner=owner, replace=True).clubs
    desk.post(reverse("delete-club", args=[replaced.slug]), {"name": "Elks"})
    assert [model for model in OF_A_CLUB if model.objects.exists()] == [SafetyCopy]
    [restored] = restore_upload(file, owner=owner, replace=False).clubs

    restored.changes.first().delete()  # It says that the club was restored.
    assert contents(restored, without=()) == before
    assert not SafetyCopy.objects.filter(club=None).exists()


def test_every_column_of_keys_is_one_that_a_restore_keeps():
    found = {
        (table.name, name)
        for table in TABLES
        for name, column in table.columns.items()
        if column.default in (new_key, new_code)
    }

    by_kept_mail = {("personal_links", "key"), ("mailboxes", "key")}
    found.remove(("sign_ups", "key"))  # It cannot be replaced, so no old one can come back.
    assert found == {("clubs", "link_key"), *KEY_COLUMNS.items(), *by_kept_mail}


@pytest.mark.parametrize("scope", ["club", "site"])
def test_replacing_keeps_who_can_get_in_today(club, owner, winter, make_user, scope):
    helper = club.memberships.create(user=make_user("Hugo"))
    quick = start_game(PRESETS["smudge"].rules, (("Us",), ("Them",)), rules_name="Smudge")
    Club.objects.update(listed=True)
    file, old = archive_of(club if scope == "club" else None), keys()
    organisers.remove_organiser(helper, replace_cards=True, by=DESK)
    Club.objects.update(visibility="link", listed=False)
    revoke_link(quick, by=DESK)
    ApiToken.objects.all().delete()
    club.memberships.create(user=make_user("Nina"))
    invitation = organisers.invite_organiser(club, by=DESK)
    admit(winter.games.first().game, "a later phone", winter.tables.first().key)
    today = keys()
    assert all(today[kind] != old[kind] for kind in today)

    [restored] = restore_site(file, replace=True, by=DESK).clubs

    assert keys() == today
    assert [str(each) for each in restored.memberships.all()] == [
        "Olive (owner)",
        "Nina (organiser)",
    ]
    assert restored.invitations.get().key == invitation.key
    assert not ApiToken.objects.exists()


def test_a_card_that_was_revoked_stays_dead_when_its_competition_comes_back(club, owner, league):
    file, table = archive_of(club), league.tables.first()
    revoked = table.key
    revoke_card(table, by=DESK)
    delete_competition(league, by=DESK)

    restored = restore_upload(file, owner=owner, replace=True)

    assert restored.changes == [
        "Brought back: Winter.",
        "Print 2 new table cards for what comes back.",
    ]
    assert Client().get(f"/t/{revoked}/").status_code == 404


def test_the_owner_reads_what_a_restore_changes_and_can_take_it_back(desk, club, winter):
    file, backed_up = archive_of(club), contents(club)
    beat(
        scheduled(start(club, name="Spring", names=["Ida & Jo", "Bea & Dov"])),
        "Ida & Jo",
        "Bea & Dov",
    )
    winter.entries.last().payments.create(date=tonights_date(club), amount=500)

    asking = upload(desk, file)
    assert "Lost: Spring, 1 payment, 2 new players and what was scored in 1 game." in asking.text

    game = winter.games.get(game__finished=False).game
    record_line(game, {"adjust": [1, 0]}, line_id=uuid4(), after=game.last, by=DESK)
    today = contents(club)
    asking = confirm(desk, asking)
    assert "the club has changed" in asking.text
    assert "scored in 2 games" in asking.text
    assert contents(club) == today

    assert "Elks is restored" in confirm(desk, asking).text
    assert contents(Club.objects.get()) == backed_up

    confirm(desk, newest_copy(desk))
    assert contents(Club.objects.get()) == today


def with_typed_names(club):
    league = scheduled(start(club, name="Zarkov Cup", names=["Quentin Zarkov & Cal", "Bea & Dov"]))
    zarkov = club.players.get(name="Quentin Zarkov")
    club.players.filter(pk=zarkov.pk).update(email="qz@private.test")
    league.entries.filter(number=1).update(team_name="Zarkov's Aces", name="Zarkov's Aces")
    adjust_points(league.stages.get(), league.entries.last(), -1, "quentin zarkov warned", by=DESK)
    open_games(league.stages.get().matches.get())
    return league, club.players.get(pk=zarkov.pk)


@pytest.mark.parametrize("ticked", ["Zarkov Cup", "Zarkov's Aces"])
def test_an_erased_player_stays_erased_in_the_places_that_the_owner_chose(desk, club, ticked):
    _, zarkov = with_typed_names(club)
    file, matches = archive_of(club), matches_to_decide(zarkov)
    chosen = {match.id for match in matches if ticked in match.found + match.after}
    assert chosen
    erase_player(zarkov, replace=chosen, keep={match.id for match in matches} - chosen, by=DESK)
    today = contents(club)

    asking = upload(desk, file)
    confirm(desk, asking)

    assert "erased since stay erased: Former player 1." in asking.text
    assert "Quentin" not in asking.text
    assert contents(Club.objects.get()) == today
    assert Club.objects.get().pk != club.pk


@pytest.mark.parametrize("source", ["backup", "safety copy"])
def test_a_player_erased_while_a_competition_was_deleted_does_not_come_back_with_it(
    desk, club, source
):
    league, zarkov = with_typed_names(club)
    file = archive_of(club)
    delete_competition(league, by=DESK)
    erase_player(zarkov, keep=[match.id for match in matches_to_decide(zarkov)], by=DESK)

    confirm(desk, upload(desk, file) if source == "backup" else newest_copy(desk))

    back = Competition.objects.get()
    assert back.entries.first().name == "Former player 1's Aces"
    assert back.stages.get().adjustments.get().reason == "Former player 1 warned"
    assert back.name == "Zarkov Cup"
    assert not re.search("quentin|qz@", str(contents(back.club)), re.IGNORECASE)


def test_nobody_is_erased_for_having_the_id_of_someone_else_on_another_site(club, owner, league):
    file, players = archive_of(club), list(club.players.all())
    for player, other in zip(players, players[1:] + players[:1], strict=True):
        club.players.filter(pk=player.pk).update(stable_id=other.stable_id)
    erase(club.players.get(name="Ann"))

    restored = restore_upload(file, owner=owner, replace=True)

    assert restored.changes == ["Names that the club no longer has come back: Ann."]
    assert list(map(str, restored.clubs[0].players.all())) == list(map(str, players))


def test_a_deleted_competition_comes_back_and_later_play_in_the_club_stays(desk, club, winter):
    before, log = contents(club), list(map(str, winter.changes.all()))

    desk.post(reverse("delete-competition", args=winter.address), {"name": "Winter"})
    assert not club.competitions.filter(slug="winter").exists()
    later = scheduled(start(club, name="Spring"))
    beat(later, "Ann & Cal", "Bea & Dov")
    page = confirm(desk, newest_copy(desk))

    assert "Winter is back" in page.text
    assert list(map(str, club.competitions.get(slug="winter").changes.all()))[1:] == log
    assert later.games.get().game.finished
    delete_competition(later, by=DESK)
    assert contents(club) == before


def test_a_competition_comes_back_to_a_club_that_has_moved_on(desk, club, league, make_user):
    beat(league, "Ann & Cal", "Bea & Dov")
    cards = set(league.tables.values_list("key", flat=True))
    delete_competition(league, by=DESK)
    erase(club.players.get(name="Ann"))
    remove_player(club.players.get(name="Bea"), by=DESK)
    scheduled(start(club, names=["W & X", "Y & Z"]))
    organisers.remove_organiser(club.memberships.create(user=make_user("Hugo")), by=DESK)

    asking = newest_copy(desk)
    confirm(desk, asking)

    assert "removed or merged since come back: Bea." in asking.text
    assert "needs new table cards" in asking.text
    back = club.competitions.get(slug="winter-2")
    assert set(back.games.get().game.side_names) == {"Former player 1 & Cal", "Bea & Dov"}
    assert all(entry.partnership for entry in back.entries.all())
    assert not club.players.filter(name="Ann").exists()
    assert not Table.objects.filter(key__in=cards).exists()


def test_a_competition_comes_back_after_its_players_names_have_passed_to_others(desk, club, league):
    erase(club.players.get(name="Dov"))
    delete_competition(league, by=DESK)
    for name in ("Ann", "Bea", "Former player 1"):
        remove_player(club.players.get(name=name), by=DESK)
    cal = club.players.get(name="Cal")
    update_player(cal, name="Ann", email="", phone="", retired=False, by=DESK)
    club.players.create(name="BEA")
    erase(club.players.create(name="Zed"))

    asking = newest_copy(desk)
    confirm(desk, asking)

    names = [entry.name for entry in Competition.objects.get().entries.all()[:2]]
    assert names == ["Ann 2 & Ann", "BEA & Former player 2"]
    assert "come back: Ann 2 and Former player 2." in asking.text


def test_a_restore_says_that_results_with_no_score_sheet_are_lost(desk, club, league):
    file, stage, entry = archive_of(club), league.stages.get(), league.entries.first()
    forfeit(stage.matches.first(), [0], by=DESK)
    adjust_points(stage, entry, -1, "Late", by=DESK)
    set_night_total(stage, entry, tonights_date(club), 9, by=DESK)
    withdraw(league.entries.last(), by=DESK)
    records = "1 points adjustment, 1 night total, 1 withdrawal and 1 forfeit."

    asking = upload(desk, file)
    confirm(desk, asking)

    assert f"Lost: {records}" in asking.text
    assert f"Brought back: {records}" in newest_copy(desk).text


def test_a_stale_page_that_brings_a_club_back_does_not_replace_it(desk, club, league):
    desk.post(reverse("delete-club", args=[club.slug]), {"name": "Elks"})
    asking = newest_copy(desk)
    confirm(desk, asking)
    Competition.objects.update(name="Renamed since")

    again = confirm(desk, asking)

    assert Competition.objects.get().name == "Renamed since"
    assert "Replace Elks?" in again.text


def test_a_deleted_club_comes_back_even_if_its_address_was_taken(desk, club, league, outsider):
    card = league.tables.first().key
    desk.post(reverse("delete-club", args=[club.slug]), {"name": "Elks"})
    theirs = clubs.create_club("Elks", owner=outsider)

    asking = newest_copy(desk)
    assert not Competition.objects.exists()
    confirm(desk, asking)

    back = Table.objects.get(key=card).competition.club
    assert (back.slug, back.memberships.get().user.name) == ("elks-2", "Olive")
    assert Club.objects.get(slug="elks") == theirs


def test_a_safety_copy_is_only_for_todays_owner(desk, club, league, make_user):
    helper = club.memberships.create(user=make_user("Hugo"))
    (theirs := Client()).force_login(helper.user, "django.contrib.auth.backends.ModelBackend")
    delete_competition(league, by=DESK)
    address = SafetyCopy.objects.get().get_absolute_url()

    def statuses(client):
        return {client.get(address + end).status_code for end in ("", "download/", "delete/")}

    assert (statuses(desk), statuses(theirs)) == ({200}, {404})
    assert theirs.post(address).status_code == 404
    organisers.hand_over(helper, by=DESK)
    assert (statuses(desk), statuses(theirs)) == ({404}, {200})

    downloaded = io.BytesIO(theirs.get(address + "download/").getvalue())
    delete_club(club)
    assert statuses(theirs) == {404}
    theirs.post(SafetyCopy.objects.first().get_absolute_url() + "delete/")
    assert not SafetyCopy.objects.exists()
    [restored] = restore_upload(downloaded, owner=helper.user, replace=False).clubs
    assert restored.competitions.get().name == "Winter"


def test_nothing_is_deleted_if_the_copy_cannot_be_saved(club, league, monkeypatch):
    def full(*arguments, **options):
        raise DatabaseError("disk is full")

    monkeypatch.setattr(SafetyCopy, "save", full)

    for delete in (lambda: delete_competition(league, by=DESK), lambda: delete_club(club)):
        with pytest.raises(DatabaseError):
            delete()
    assert Competition.objects.get().entries.count() == 4


def test_old_copies_go_but_not_for_one_evening_with_the_clock_a_year_ahead(club, monkeypatch):
    delete_club(club)
    now = timezone.now()

    def kept_at(**later):
        monkeypatch.setattr(timezone, "now", lambda: now + timedelta(**later))
        sweep()
        return SafetyCopy.objects.exists()

    assert kept_at(days=365)
    assert kept_at(days=365, hours=5)
    assert kept_at(days=KEPT_DAYS + 1)
    assert not kept_at(days=KEPT_DAYS + 3)


def test_the_command_says_what_it_would_lose_and_leaves_a_backup_of_it(
    club, league, settings, tmp_path, capsys
):
    settings.DATA_DIR = tmp_path
    call_command("backup", path := tmp_path / "site.zip")
    beat(league, "Ann & Cal", "Bea & Dov")
    with pytest.raises(CommandError, match="Lost: what was scored in 1 game"):
        call_command("restore", path)
    call_command("restore", path, "--replace")

    assert not Game.objects.exists()
    copy = re.search(r"as it was is (.+)", capsys.readouterr().out)[1]
    call_command("restore", copy, "--replace")
    assert Game.objects.get().totals in ([11, 7], [7, 11])
