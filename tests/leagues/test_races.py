"""A write that waits for another sees what that one did. Real threads, on either database."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from uuid import uuid4

import pytest
from django.db import connection, connections
from django.urls import reverse

from leagues.backups.archive.zip_file import write_archive
from leagues.backups.services.deleting import delete_club, delete_competition
from leagues.backups.services.restoring import restore_upload
from leagues.clubs.services.organisers import remove_organiser
from leagues.clubs.services.players import add_to_club, merge_players
from leagues.competitions.services.entries import add_entries
from leagues.core.rosters import Roster
from leagues.core.writes import locked
from leagues.matches.services.matches import score_line
from leagues.matches.services.results import enter_score, open_games
from leagues.models import Club, Competition, Match, NightRatings, Player
from tests.cast import DESK, FIRST_NIGHT
from tests.races import race
from tests.reading import words
from tests.tabs import Tab

pytestmark = pytest.mark.django_db(transaction=True)

CLUB = "/api/v1/clubs/elks/"
LEAGUE = f"{CLUB}competitions/winter/"
MATCH = f"{LEAGUE}stages/1/matches/1/"
SCORE = {"game-0-1-total_0": 5, "game-0-1-total_1": 11}


def match_page(desk, league):
    return Tab(desk, reverse("manage-match", args=[*league.address, 1, 1]))


def test_two_patches_to_different_fields_both_hold(league, api_as, owner):
    one, other = api_as(owner), api_as(owner)
    player = f"{CLUB}players/{Player.objects.get(name='Ann').pk}/"

    for address, first, second in [
        (CLUB, {"visibility": "link"}, {"name": "Moose"}),
        (LEAGUE, {"archived": True}, {"name": "Spring"}),
        (player, {"phone": "555"}, {"name": "Anne"}),
    ]:
        answer = race(
            lambda: one.patch(address, first),  # noqa: B023
            lambda: other.patch(address, second),  # noqa: B023
        )
        assert (first | second).items() <= answer.data.items()
        assert one.get(address).data == answer.data


def test_of_two_scores_at_once_the_second_is_shown_the_first(league, desk):
    page, match = match_page(desk, league), Match.objects.get(number=1)

    answer = race(lambda: enter_score(match, (11, 7), by=DESK), lambda: page.send("game", **SCORE))

    assert "Your score, 5–11, was not saved." in words(answer.response)
    assert score_line(match) == "11–7"


def test_a_score_that_races_a_redraw_goes_to_nobody_else(league, desk):
    page = match_page(desk, league)
    late = [Roster(("Ivy", "Jon")), Roster(("Kay", "Len"))]

    answer = race(lambda: add_entries(league, late, by=DESK), lambda: page.send("game", **SCORE))

    assert "The match changed while you had it open" in words(answer.response)
    assert not Match.objects.filter(status="finished").exists()


def test_a_match_link_that_races_a_redraw_is_opened_again(league, client):
    match, late = Match.objects.get(number=1), [Roster(("Ivy", "Jon"))]
    link = reverse("match-link", args=[match.key])

    answer = race(lambda: add_entries(league, late, by=DESK), lambda: client.get(link))

    assert answer["Location"] == link


def test_a_change_to_a_player_being_merged_away_is_not_found(league, api_as, owner):
    [twin] = add_to_club(league.club, [Roster(("Annie",))], by=DESK)
    api, address = api_as(owner), f"{CLUB}players/{twin.pk}/"

    answer = race(
        lambda: merge_players(twin, into=Player.objects.get(name="Ann"), by=DESK),
        lambda: api.patch(address, {"phone": "555"}),
    )

    assert answer.status_code == 404
    assert not Player.objects.filter(phone="555").exists()


def test_an_organiser_being_removed_changes_nothing_more(club, api_as, outsider):
    membership, api = club.memberships.create(user=outsider), api_as(outsider)

    answer = race(
        lambda: remove_organiser(membership, by=DESK), lambda: api.patch(CLUB, {"name": "Mine"})
    )

    assert answer.status_code in {403, 404}
    assert Club.objects.get(pk=club.pk).name == "Elks"


@pytest.mark.parametrize(
    ("removal", "write"),
    [
        ("competition", "score"),
        ("competition", "hand"),
        ("competition", "import"),
        ("competition", "page"),
        ("club", "players"),
        ("club", "import"),
        ("restore", "score"),
        ("restore", "players"),
    ],
)
def test_a_write_that_races_a_delete_or_a_restore_is_a_404_that_says_so(
    league, api_as, desk, owner, removal, write
):
    api, backup = api_as(owner), BytesIO()
    game = open_games(Match.objects.get(number=1))[0].game
    write_archive(backup, league.club)
    hand = {"id": uuid4(), "after": None, "line": {"bidder": "Ann", "bid": 2, "taken": [3, 1]}}
    roster = {"kind": "roster", "competition": "winter", "text": "Ivy & Jon"}
    removals = {
        "competition": lambda: delete_competition(league, by=DESK),
        "club": lambda: delete_club(league.club),
        "restore": lambda: restore_upload(backup, owner=owner, replace=True),
    }
    writes = {
        "score": lambda: api.post(f"{MATCH}score/", {"totals": [11, 7]}),
        "hand": lambda: api.post(f"/api/v1/games/{game.pk}/hands/", hand),
        "import": lambda: api.post(f"{CLUB}imports/", roster),
        "page": lambda: desk.post(
            reverse("manage-settings", args=["elks", "winter"]), {"name": "Spring"}
        ),
        "players": lambda: api.post(f"{CLUB}players/", {"names": ["Ivy"]}),
    }

    answer = race(removals[removal], writes[write])

    assert (answer.status_code, "has just been deleted" in answer.text) == (404, True)
    assert Competition.objects.count() == (removal == "restore")
    assert not Player.objects.filter(name="Ivy").exists()


def test_a_write_in_one_competition_does_not_hold_up_another(league, api_as, owner):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one lock for everything.")
    api = api_as(owner)
    api.post(f"{CLUB}competitions/", {"name": "Other", "template": "weekly-league"})

    with ThreadPoolExecutor(1) as pool, locked(league):
        answer = pool.submit(api.patch, f"{CLUB}competitions/other/", {"archived": True})
        pool.submit(connections.close_all)
        assert answer.result(timeout=60).data["archived"]


def test_a_delete_crossed_by_background_work_asks_to_be_sent_again(club, desk):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one lock for everything.")
    address = reverse("delete-club", args=["elks"])

    def store_ratings_first(execute, sql, *rest):
        if sql.startswith('DELETE FROM "leagues_club"'):
            with ThreadPoolExecutor(1) as pool:
                stored = pool.submit(NightRatings.objects.create, club=club, date=FIRST_NIGHT)
                pool.submit(connections.close_all)
                stored.result(timeout=60)
        return execute(sql, *rest)

    with connection.execute_wrapper(store_ratings_first):
        answer = desk.post(address, {"name": "Elks"})

    assert (answer.status_code, "at the same moment" in answer.text) == (503, True)
    assert desk.post(address, {"name": "Elks"}).status_code == 302
    assert not Club.objects.exists()
