import re
from datetime import timedelta

from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_site
from leagues.competitions.services.schedule import move_round
from leagues.competitions.services.stages import consolation_of
from leagues.core.tonight import tonights_date
from leagues.knockouts.consolation.services import set_left_out
from leagues.knockouts.queries import knockout_of, left_out
from leagues.knockouts.services import start_bracket
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Competition
from leagues.nights.queries import nights_of
from tests.cast import DESK
from tests.leagues.backups.test_archive import archive_of
from tests.leagues.knockouts.scenes import (
    after_pools,
    numbers,
    pair,
    planned,
    play,
    sides,
    with_consolation,
)
from tests.leagues.knockouts.views.test_director import WRONG_WINNER, hidden_fields
from tests.leagues.pages import addresses, text_of

API = "/api/v1/clubs/elks/competitions/cup"


def test_the_preview_shows_it_and_counts_it_or_says_why_it_cannot_be(desk, club):
    cup = planned(club, 4, tables=1, consolation="first_losers").competition

    text = text_of(desk.get(cup.url("manage-bracket"), follow=True))
    assert "Loser of main match 1" in text
    assert "sure of 2 games" in text
    assert "Started now, it will end between 1:" in text

    cup.entries.last().delete()
    assert "at least 4" in text_of(desk.get(cup.url("manage-bracket"), follow=True))


def test_every_public_page_opens_and_the_front_page_names_both_winners(client, club):
    main, consolation = with_consolation(club, 4)
    cup = main.competition
    play(main)

    assert all(client.get(address).status_code == 200 for address in addresses(cup).values())
    for page in ("tv", "live-tables", "print-seating"):
        assert "Consolation final" in text_of(client.get(cup.url(page)))
    play(consolation)

    for page in ("competition", "embed-bracket"):
        text = text_of(client.get(cup.url(page)))
        assert "Champion: North 1 & South 1" in text
        assert "Consolation winner: North 3 & South 3" in text


def test_one_question_lists_what_a_correction_clears_in_both_brackets(desk, club):
    main, consolation = with_consolation(club, 8)
    play(main, until=5)
    play(consolation)
    address = main.competition.url("manage-match", 1, 1)

    question = desk.post(address, WRONG_WINNER)
    assert "Reset 3 matches?" in text_of(question)
    assert "Match 3, Consolation final" in text_of(question)
    desk.post(address, hidden_fields(question))

    assert (sides(main, 5), sides(consolation, 1)) == ((8, 4), (1, 5))
    assert (numbers(main, "finished"), numbers(consolation, "finished")) == ([1, 2, 3, 4], [2])


def test_the_slips_tell_apart_two_matches_with_one_number(desk, club):
    main = after_pools(club, 4, 1, consolation="missed_cut")
    start_bracket(main, by=DESK)

    ids = re.findall(r'\sid="(slip-.*?)"', desk.get(main.competition.url("slips")).text)

    assert len(set(ids)) == len(ids) > 0


def test_the_desk_follows_a_consolation_that_is_moved_to_another_night(desk, club):
    main, consolation = with_consolation(club, 4)
    next_week = tonights_date(club) + timedelta(days=7)
    move_round(consolation.rounds.get(), next_week, by=DESK)
    play(main)

    schedule = desk.get(main.competition.url("manage-schedule"))
    assert main.competition.url("move-round", 2, 1) in schedule.text
    assert next_week in nights_of(main)
    assert "Consolation final:" in text_of(desk.get(main.competition.url("manage")))


def test_leaving_a_pair_out_leads_back_to_where_the_director_was(desk, club):
    main = after_pools(club, 6, 2, consolation="missed_cut")
    url = main.competition.url

    def save():
        shown = hidden_fields(desk.get(url("consolation-bracket")))
        return desk.post(url("consolation-bracket"), shown | {"out_6": "on"})

    assert save().url == url("manage-bracket")
    start_bracket(main, by=DESK)
    assert save().url == url("manage")


def test_a_tournaments_pages_speak_of_pools_and_the_queue(desk, club):
    competition = after_pools(club, 6, 2).competition
    set_table_count(competition, 3, by=DESK)

    assert "in each pool" in text_of(desk.get(competition.get_absolute_url()))
    assert "the match that is called to" in text_of(desk.get(competition.url("table-cards")))


def test_a_stale_page_lets_nobody_back_in(desk, club):
    main, _ = with_consolation(club, 4)
    address = main.competition.url("consolation-bracket")
    shown = hidden_fields(desk.get(address))
    set_left_out(main, [pair(main, 4)], by=DESK)

    desk.post(address, shown | {"out_3": "on"})

    main.refresh_from_db()
    assert left_out(main) == [3, 4]


def test_the_api_starts_one_leaves_pairs_out_and_gives_its_places(api_as, owner, club):
    main, api = planned(club, 4), api_as(owner)

    assert api.post(f"{API}/bracket/", {"consolation": True}, format="json").status_code == 201
    play(main)
    assert api.patch(f"{API}/consolation/", {"left_out": [9]}, format="json").status_code == 400
    api.patch(f"{API}/consolation/", {"left_out": [3]}, format="json")

    assert api.get(f"{API}/consolation/").json() == {
        "stage": 2,
        "takes": "first_losers",
        "left_out": [3],
        "places": [{"place": 1, "number": 4}],
    }
    assert len(api.get(f"{API}/bracket.json").json()["stage"]) == 2
    assert api.patch(f"{API}/consolation/", {"takes": None}, format="json").json()["stage"] is None


def test_after_pools_the_api_starts_one_for_those_who_miss_the_cut(api_as, owner, club):
    after_pools(club, 4, 1)

    api_as(owner).post(f"{API}/bracket/", {"consolation": True}, format="json")

    assert api_as(owner).get(f"{API}/consolation/").json()["takes"] == "missed_cut"


def test_a_restored_backup_plays_on(club):
    main, _ = with_consolation(club, 4)
    set_left_out(main, [pair(main, 3)], by=DESK)
    archive = archive_of(club)
    delete_club(club)

    restore_site(archive, replace=False, by=DESK)
    cup = Competition.objects.get()
    play(knockout_of(cup))

    assert consolation_of(cup).status == "finished"
