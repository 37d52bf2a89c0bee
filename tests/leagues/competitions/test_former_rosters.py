"""What has been played keeps who played it, and under what name."""

import io
from datetime import timedelta

import pytest

from leagues.backups.archive.zip_file import write_archive
from leagues.backups.services.deleting import delete_club, delete_competition
from leagues.backups.services.restoring import restore_upload
from leagues.backups.services.undeleting import undelete_competition
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import merge_players, remove_player, update_player
from leagues.competitions.services.entries import replace_entry, update_entry, withdraw
from leagues.core.rosters import Roster
from leagues.files.exports.matches import results_sheet
from leagues.knockouts.queries import bracket_of
from leagues.matches.queries import list_matches
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score, postpone_match, reset_match
from leagues.models import Match, Seat
from leagues.standings.queries import night_standings, standings_for
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.scores import play_round
from tests.reading import words
from tests.tabs import Tab

WINTER = "/api/v1/clubs/elks/competitions/winter/"


@pytest.fixture
def played(league):
    play_round(league.stages.get(), 1)
    return league


def change(league, *players, team=""):
    update_entry(league.entries.get(number=1), Roster(players, team), by=DESK)


def names(league):
    """What entry 1 is called in each of its matches."""
    matches = list_matches(Match.objects.filter(stage__competition=league))
    return [entry.name for match in matches for entry in match.entries if entry.number == 1]


def log_of(league):
    return [str(line) for line in league.changes.order_by("pk")]


def test_a_new_player_is_in_no_earlier_result_or_log_line(desk, played):
    before = log_of(played)

    desk.post(played.url("manage-entry", 1), {"players": "Ann\nZed"})

    assert names(played) == ["Ann & Cal", "Ann & Zed", "Ann & Zed"]
    assert log_of(played)[: len(before)] == before
    match = played.entries.get(number=1).sides.get(match__round__number=1).match
    assert "Zed" not in desk.get(played.url("manage-match", 1, match.number)).text
    assert "Ann & Zed" in standings_for(played.stages.get()).names.values()


def test_each_change_holds_from_its_own_time_and_a_replay_takes_todays_name(played, set_day):
    set_day(FIRST_NIGHT + timedelta(weeks=1))
    change(played, "Ann", "Zed")
    play_round(played.stages.get(), 2)
    change(played, "Ann", "Zed", team="Aces")
    assert names(played) == ["Ann & Cal", "Ann & Zed", "Aces"]

    reset_match(played.entries.get(number=1).sides.get(match__round__number=2).match, by=DESK)

    assert names(played) == ["Ann & Cal", "Aces", "Aces"]


@pytest.fixture
def untyped(club, set_day):
    """Entry 1's first match, of three games, on the day after its night."""
    set_day(FIRST_NIGHT)
    scheduled(start(club, games=3))
    set_day(FIRST_NIGHT + timedelta(days=1))
    return Match.objects.get(sides__entries__number=1, round__number=1)


def who_plays_next(match):
    seated = enter_score(match, (11, 7), by=DESK).seats.values_list("player__name", flat=True)
    return set(seated) & {"Cal", "Zed"}


@pytest.mark.parametrize("typed", [0, 1])
def test_a_slip_typed_after_the_change_has_those_who_played(untyped, typed):
    league = untyped.stage.competition
    for _ in range(typed):
        enter_score(untyped, (11, 7), by=DESK)

    change(league, "Ann", "Zed")

    assert who_plays_next(untyped) == {"Cal"}
    assert names(league) == ["Ann & Cal", "Ann & Zed", "Ann & Zed"]


def test_last_weeks_result_can_be_reset_and_typed_again(untyped):
    enter_score(untyped, (11, 7), by=DESK)
    change(untyped.stage.competition, "Ann", "Zed")

    reset_match(untyped, by=DESK)

    assert who_plays_next(untyped) == {"Cal"}


@pytest.mark.parametrize(("typed", "name"), [(0, "Ann & Zed"), (1, "Ann & Cal")])
def test_a_match_that_is_put_off_after_all_is_for_the_new_player(untyped, set_day, typed, name):
    for _ in range(typed):
        enter_score(untyped, (11, 7), by=DESK)
    change(untyped.stage.competition, "Ann", "Zed")

    postpone_match(untyped, FIRST_NIGHT + timedelta(days=2), by=DESK)

    set_day(FIRST_NIGHT + timedelta(days=3))
    assert who_plays_next(untyped) == {"Zed"}
    assert names(untyped.stage.competition)[0] == name


def test_the_page_asks_who_played_it(desk, untyped):
    page = Tab(desk, untyped.stage.competition.url("manage-entry", 1))
    assert "Round 1, Jan 6: Ann & Cal v Gus & Hal has no result" in words(page.response)

    page.send("players", players="Ann\nZed", **{f"match_{untyped.number}": "not"})

    assert who_plays_next(untyped) == {"Zed"}


def test_the_api_takes_the_numbers_of_those_played(api_as, owner, untyped):
    def send(played):
        body = {"players": ["Ann", "Zed"], "played": played}
        return api_as(owner).patch(f"{WINTER}entries/1/", body, format="json").status_code

    assert (send([99]), send([])) == (400, 200)
    assert who_plays_next(untyped) == {"Zed"}


def test_a_postponed_match_keeps_its_names_in_the_table_of_its_own_night(league):
    match = Match.objects.get(sides__entries__number=1, round__number=1)
    postpone_match(match, FIRST_NIGHT + timedelta(days=2), by=DESK)
    play_round(league.stages.get(), 1)

    change(league, "Ann", "Zed")

    assert "Ann & Cal" in night_standings(league.stages.get(), match.night.date).names.values()


def test_a_bye_keeps_its_name_only_once_its_round_has_begun(club):
    league = scheduled(start(club, names=pairs(3)), cycles=2)
    for number in (1, 2, 3):
        play_round(league.stages.get(), number)

    change(league, "North 1", "Zed")

    assert names(league) == ["North 1 & South 1"] * 3 + ["North 1 & Zed"] * 3


def test_a_partners_substitute_does_not_seat_the_new_player_in_an_old_game(club, played):
    change(played, "Ann", "Zed")

    ann = club.players.get(name="Ann")
    send_substitute(played.nights.first(), ann, "Ida", whole_night=True, by=DESK)

    seated = set(Seat.objects.values_list("player__name", flat=True))
    assert seated & {"Ann", "Cal", "Ida", "Zed"} == {"Cal", "Ida"}


def test_a_change_during_playoffs_leaves_the_seasons_table_and_played_boxes(api, owner, played):
    api.force_authenticate(owner)
    api.post(f"{WINTER}bracket/", {"seeds": [1, 2, 3, 4]}, format="json")
    season, playoffs = played.stages.all()
    enter_score(playoffs.matches.get(sides__entries__number=1), [11, 2], by=DESK)
    table = standings_for(season)

    answer = api.patch(f"{WINTER}entries/1/", {"players": ["Ann", "Zed"]}, format="json")

    assert answer.json()["name"] == "Ann & Zed"
    assert standings_for(season) == table
    drawn = api.get(f"{WINTER}bracket.svg").getvalue().decode()
    assert "Ann &amp; Cal" in drawn
    assert "Ann &amp; Zed" in drawn
    assert "Ann & Zed" in bracket_of(playoffs).names.values()


def test_renaming_merging_and_erasing_a_player_reach_back(club, played):
    change(played, "Ann", "Zed")
    cal = club.players.get(name="Cal")

    update_player(cal, name="Col", email="", phone="", retired=False, by=DESK)
    assert names(played)[0] == "Ann & Col"

    merge_players(cal, into=club.players.get(name="Zed"), by=DESK)
    assert names(played)[0] == "Ann & Zed"

    change(played, "Ann", "Zed", team="Zed's Aces")
    play_round(played.stages.get(), 2)
    change(played, "Ann", "Ida")
    zed = club.players.get(name="Zed")
    erase_player(zed, replace=[m.id for m in matches_to_decide(zed) if m.likely], by=DESK)
    assert names(played) == ["Ann & Former player 1", "Former player 1's Aces", "Ann & Ida"]
    assert "Zed" not in " ".join(log_of(played))


def test_mending_a_teams_spelling_reaches_back(api, owner, league):
    api.force_authenticate(owner)
    change(league, "Ann", "Cal", team="Acse")
    play_round(league.stages.get(), 1)
    change(league, "Ann", "Zed", team="Acse")
    play_round(league.stages.get(), 2)

    mend = {"team_name": "Aces", "mends_spelling": True}
    answer = api.patch(f"{WINTER}entries/1/", mend, format="json").json()

    assert [player["name"] for player in answer["players"]] == ["Ann", "Zed"]
    assert names(league) == ["Aces"] * 3


def test_someone_changed_before_playing_can_be_removed_but_not_after(club, league):
    change(league, "Ann", "Zed")
    remove_player(club.players.get(name="Cal"), by=DESK)

    play_round(league.stages.get(), 1)
    change(league, "Ann", "Ida")
    with pytest.raises(Refusal, match="has played"):
        remove_player(club.players.get(name="Zed"), by=DESK)


def test_an_export_has_one_name_for_the_pair_and_says_who_sat(played):
    change(played, "Ann", "Zed")

    sheet = results_sheet(played)

    rows = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
    sides = [(row[f"side_{n}"], row[f"players_{n}"]) for row in rows for n in (1, 2)]
    assert [side for side in sides if "Ann" in str(side)] == [("Ann & Zed", "Ann & Cal")]


def test_former_names_come_back_from_a_safety_copy_and_a_backup(club, owner, played):
    change(played, "Ann", "Zed")
    before, file = (names(played), log_of(played)), io.BytesIO()

    delete_competition(played, by=DESK)
    undelete_competition(club.safety_copies.get(), club, by=DESK)
    write_archive(file, club)
    delete_club(club)
    file.seek(0)
    [restored] = restore_upload(file, owner=owner, replace=False).clubs

    league = restored.competitions.get()
    assert (names(league), log_of(league)[: len(before[1])]) == before


def test_a_misspelt_partner_in_a_replacing_pair_can_be_merged(club, played):
    new = replace_entry(played.entries.get(number=1), Roster(("Anne", "Zed")), by=DESK)

    merge_players(club.players.get(name="Anne"), into=club.players.get(name="Ann"), by=DESK)

    new.refresh_from_db()
    assert new.name == "Ann & Zed"


def test_two_who_were_in_the_season_at_once_stay_two_people(club, played):
    withdraw(played.entries.get(number=1), by=DESK)

    with pytest.raises(Refusal, match="both entered"):
        merge_players(club.players.get(name="Eve"), into=club.players.get(name="Ann"), by=DESK)


def test_only_organisers_read_the_log_through_the_api(api, owner, played):
    assert api.get(f"{WINTER}log/").status_code == 401
    api.force_authenticate(owner)
    change(played, "Ann", "Zed")

    lines = api.get(f"{WINTER}log/").json()["results"]

    assert [line["text"] for line in lines] == log_of(played)[::-1]
    assert lines[0]["text"] == "Changed a roster from Ann, Cal to Ann, Zed."
