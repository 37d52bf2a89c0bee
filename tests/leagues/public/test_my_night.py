import io
import re
from datetime import timedelta
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from leagues.backups.archive.zip_file import write_archive
from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_upload
from leagues.core.tonight import tonights_date
from leagues.matches.agenda import on_now
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score, forfeit, postpone_match
from leagues.matches.services.rounds import close_round, open_round
from leagues.models import Entry, Player
from leagues.nights.services.draws import draw_next_round
from leagues.public.whereabouts.queries import whereabouts
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, meeting, scheduled, start
from tests.leagues.pages import text_of
from tests.leagues.scores import beat, play_hand

ANN, BEA, EVE, GUS = PAIRS
WEEK = timedelta(weeks=1)


@pytest.fixture
def tonight(club):
    return scheduled(start(club), tonights_date(club))


def pick(client, competition, name):
    value = f"player-{Player.objects.get(name=name).stable_id}"
    return client.post(reverse("my-night", args=competition.address), {"me": value}, follow=True)


def test_a_name_is_picked_once_and_known_in_the_clubs_other_competitions(client, tonight):
    spring = start(tonight.club, name="Spring", names=["Bea & Eve", "Cal & Gus"])
    assert "Who are you?" in client.get(reverse("my-night", args=tonight.address)).text

    standings = pick(client, tonight, "Cal")

    assert f'data-me="{entry(tonight, ANN).pk}"' in standings.text
    assert "Cal & Gus No. 2" in text_of(client.get(reverse("my-night", args=spring.address)))


def test_two_phones_with_different_owners_share_one_fragment(client, tonight):
    fragments = []
    for name in ("Ann", "Bea"):
        pick(client, tonight, name)
        response = client.get(tonight.get_absolute_url(), {"live": 1})
        fragments.append((response["ETag"], response.text))

    assert fragments[0] == fragments[1]


@pytest.mark.parametrize("name", ["Bea", "The Aces"])
def test_a_phone_keeps_its_owner_when_a_restore_gives_every_row_a_new_id(client, club, owner, name):
    league = start(club)
    league.entries.create(number=5, team_name="The Aces", name="The Aces")
    address = reverse("my-night", args=league.address)
    [choice] = (
        value for value, shown in client.get(address).context["choices"].items() if shown == name
    )
    client.post(address, {"me": choice})
    write_archive(file := io.BytesIO(), club)
    delete_club(club)

    restore_upload(file, owner=owner, replace=False)

    assert client.get(address).context["me"] == Entry.objects.get(name__startswith=name).pk


def test_a_name_picked_under_the_first_release_is_known_after_the_upgrade(client, league):
    client.cookies["me-elks"] = f"player-{Player.objects.get(name='Bea').pk}"

    migration = import_module("leagues.migrations.0002_release_1_1")
    migration.keep_what_phones_know(apps, None)

    page = client.get(reverse("my-night", args=league.address))
    assert page.context["me"] == entry(league, BEA).pk


def test_a_name_can_be_forgotten(client, tonight):
    pick(client, tonight, "Ann")

    page = client.post(reverse("my-night", args=tonight.address), {"forget": "yes"}, follow=True)

    assert "Pick your name" in page.text


@pytest.mark.parametrize("value", ["player-99999", "team-99999", "player-" + "9" * 30, "Ann", ""])
def test_a_name_that_is_not_on_the_list_is_asked_for_again(client, tonight, value):
    client.cookies["me-elks"] = value

    page = client.post(reverse("my-night", args=tonight.address), {"me": value})

    assert "That name is no longer on the list" in page.text


def test_a_substitute_is_shown_the_seat_they_take(client, tonight):
    send_substitute(tonight.nights.first(), Player.objects.get(name="Cal"), "Sue", by=DESK)
    pick(client, tonight, "Sue")

    text = text_of(client.get(reverse("my-night", args=tonight.address)))

    assert f"{ANN} No. 1" in text
    assert "Sitting in: Sue for Cal" in text


def test_my_night_gives_the_table_the_opponents_and_the_next_date(tonight):
    match = tonight.stages.get().matches.first()
    home, away = (side.entries.get() for side in match.sides.all())

    told, next_week = whereabouts(tonight)[home.pk], match.night.date + WEEK
    assert (told.headline, told.opponents) == ("Table 1", away.name)
    assert [line.split(":")[0] for line in told.later] == [f"{next_week:%a, %b} {next_week.day}"]

    enter_score(match, (11, 4), by=DESK)
    assert whereabouts(tonight)[home.pk].when.endswith("Round 2")


def test_at_a_social_night_it_names_the_partner_or_says_to_sit_out(club):
    social = start(club, "social-night", names=["Ann", "Bea", "Cal", "Dov", "Eve"])
    round_ = draw_next_round(social.stages.get(), tonights_date(club), by=DESK)
    seated, resting = (match.sides.first().entries.all() for match in round_.matches.all())

    ahead = whereabouts(social)

    assert ahead[seated[0].pk].partners == seated[1].name
    assert ahead[resting[0].pk].headline == "No game this round"


def test_a_bye_or_a_forfeit_is_forgotten_once_its_round_is_played(club):
    league = scheduled(start(club, names=PAIRS[:3]), tonights_date(club))
    match = league.stages.get().matches.first()

    forfeit(match, [0], by=DESK)

    assert all(told.when.endswith("Round 2") for told in whereabouts(league).values())


@pytest.mark.parametrize("opened", [False, True])
def test_a_result_missing_from_last_week_does_not_hide_tonight(club, opened):
    league = scheduled(start(club), tonights_date(club) - WEEK)
    if opened:
        open_round(league.stages.get().rounds.first(), by=DESK)

    assert whereabouts(league)[entry(league, ANN).pk].when.endswith("Round 2")
    assert {match.round for match in on_now(league)} == {2}


def test_a_round_that_runs_past_midnight_is_still_on(club):
    league = scheduled(start(club), tonights_date(club) - timedelta(days=1))
    open_round(league.stages.get().rounds.first(), by=DESK)

    assert {match.round for match in on_now(league)} == {1}


def test_a_postponed_match_is_played_beside_the_round_of_its_new_night(club):
    league = scheduled(start(club), tonights_date(club) - WEEK)
    stage = league.stages.get()
    played, moved = stage.rounds.first().matches.all()
    enter_score(played, (11, 4), by=DESK)
    postpone_match(moved, tonights_date(club), by=DESK)
    close_round(played.round, by=DESK)

    assert [match.round for match in on_now(league)] == [1, 2, 2]


def test_a_players_page_lists_the_games_they_sat_in(client, league):
    cal = Player.objects.get(name="Cal")
    send_substitute(meeting(league, ANN, GUS).night, cal, "Sue", by=DESK)
    beat(league, GUS, ANN, (11, 4))
    beat(league, ANN, BEA, (12, 9))

    def page(name):
        return text_of(
            client.get(reverse("player", args=["elks", Player.objects.get(name=name).pk]))
        )

    assert f"With Ann, against {GUS} (sitting in for Cal) Winter Lost 4–11" in page("Sue")
    assert "Won 12–9" in page("Cal")
    assert "Lost 4–11" not in page("Cal")


def test_a_pairs_page_lists_only_the_games_they_played_as_partners(client, league):
    beat(league, ANN, BEA, (12, 9))

    def page(*names):
        ids = [Player.objects.get(name=name).pk for name in names]
        return text_of(client.get(reverse("partnership", args=["elks", *ids])))

    assert f"Against {BEA} Winter Won 12–9" in page("Cal", "Ann")
    assert "No games yet" in page("Ann", "Bea")


def test_a_strangers_page_has_nobodys_night_and_is_as_new_as_a_poll(client, tonight):
    page = client.get(tonight.get_absolute_url()).text
    seen = {"If-None-Match": unescape(re.search(r'data-etag="([^"]+)"', page)[1])}

    assert "data-only-for" not in page
    assert client.get(tonight.get_absolute_url(), {"live": 1}, headers=seen).status_code == 304


def test_it_says_how_to_keep_score_on_the_night_and_gives_no_key(client, league, set_day):
    match = meeting(league, ANN, GUS)
    url = league.url("entry", entry(league, ANN).number)
    set_day(FIRST_NIGHT - timedelta(days=1))
    assert "To keep score" not in text_of(client.get(url))

    set_day(FIRST_NIGHT)
    assert "once the round starts" in text_of(client.get(url))

    open_round(match.round, by=DESK)
    game = play_hand(match)
    page = client.get(url)

    assert "To keep score, scan the card on your table, or type tonight’s code." in text_of(page)
    assert f'href="{game.get_absolute_url()}">Open the game' in page.text
    keys = (match.key, match.table.key, match.night.code)
    assert not any(key in page.text for key in keys)
