import re

import pytest

from leagues import tasks
from leagues.competitions.services.entries import set_divisions, withdraw
from leagues.competitions.services.stages import adjust_points, set_ranking
from leagues.fees.queries import treasurers_sheet
from leagues.fees.services import set_fees
from leagues.knockouts.forms import KnockoutForm
from leagues.knockouts.queries import KnockoutSettings, field_of, knockout_of
from leagues.knockouts.services import set_knockout, set_seeds, start_bracket
from leagues.matches.services.results import (
    confirm_result,
    enter_score,
    forfeit,
    postpone_match,
    reset_match,
)
from leagues.race import services
from leagues.ranking.prizes import Stake
from leagues.ranking.race.outlook import Need, Outlook, Prospect, Status
from leagues.ranking.race.season import is_modelled
from leagues.ranking.settings import Measure, RankingSettings
from tests.cast import DESK, PAIRS, entry, meeting, pairs, scheduled, start
from tests.leagues.pages import text_of
from tests.leagues.ranking.seasons import night
from tests.leagues.scores import beat, play_round

ANN, BEA, EVE, GUS = PAIRS
API = "/api/v1/clubs/elks/competitions/winter/"


@pytest.fixture
def race(league):
    """Two places. Ann has won three, Gus has lost three, and Bea and Eve have still to meet."""
    services.set_race(league.stages.first(), places=2, enabled=True, by=DESK)
    for winner, loser in ((ANN, BEA), (ANN, EVE), (ANN, GUS), (BEA, GUS), (EVE, GUS)):
        beat(league, winner, loser)
    return league


def correct(league, winner, loser, *score):
    reset_match(meeting(league, winner, loser), by=DESK)
    beat(league, winner, loser, *score)


def outlook(client, query=""):
    rows = client.get(f"{API}outlook/{query}").json()["results"]
    return {row["name"]: (row["status"], row["chance"]) for row in rows}


def statuses(client, query=""):
    return [outlook(client, query)[name][0] for name in PAIRS]


def marks(client, league):
    page = client.get(league.get_absolute_url()).text
    return re.findall(r'<td class="odds[^"]*">([^<]*)', page)


def told(client, league, name):
    return text_of(client.get(league.url("entry", entry(league, name).number)))


def test_the_api_gives_proofs_and_chances_with_no_worker(client, race):
    found = outlook(client)

    assert (found[ANN], found[GUS]) == (("in", 1), ("out", 0))
    assert found[BEA][0] == found[EVE][0] == "open"
    assert found[BEA][1] == pytest.approx(1 - found[EVE][1], abs=0.002)
    assert found[BEA][1] == pytest.approx(0.5, abs=0.05)
    assert statuses(client, "?places=1") == ["in", "out", "out", "out"]
    assert statuses(client, "?places=9") == ["in"] * 4
    assert client.get(f"{API}outlook/?places=0").status_code == 400


def test_a_postponed_match_is_open_and_moves_no_chance(client, race):
    before = outlook(client)

    postpone_match(meeting(race, BEA, EVE), night(9), by=DESK)

    assert outlook(client) == before


def test_a_page_shows_the_line_at_once_and_the_race_when_it_is_stored(client, race):
    waiting = client.get(race.get_absolute_url() + "?live")
    assert marks(client, race) == ["…"] * 4
    assert waiting.text.count('class="cut"') == 1

    tasks.refresh_standings(race.pk)

    polled = client.get(race.get_absolute_url() + "?live", HTTP_IF_NONE_MATCH=waiting["ETag"])
    assert "Win your last match and you are in." in polled.text
    assert marks(client, race)[::3] == ["In", "Out"]
    assert "Win your last match and you are in." in told(client, race, BEA)
    assert "You can no longer make the playoffs." in told(client, race, GUS)


def test_the_race_adds_no_query_to_the_standings(client, race, django_assert_max_num_queries):
    tasks.refresh_standings(race.pk)

    with django_assert_max_num_queries(5):
        assert "In" in marks(client, race)


def test_a_correction_hides_every_claim_until_they_are_worked_out_again(client, race):
    tasks.refresh_standings(race.pk)
    assert "You are in the playoffs." in told(client, race, ANN)

    correct(race, BEA, ANN)
    correct(race, EVE, ANN)

    assert marks(client, race) == ["…"] * 4
    assert "You are in" not in told(client, race, ANN)
    assert outlook(client)[ANN] == ("out", 0)


def test_a_double_forfeit_at_once_withdraws_the_claim_that_it_makes_false(client, race):
    stage = race.stages.first()
    set_ranking(stage, RankingSettings(tie_breaks=()), by=DESK)
    adjust_points(stage, entry(race, GUS), 1, "Hosting", by=DESK)
    tasks.refresh_standings(race.pk)
    assert "You can no longer" in told(client, race, GUS)

    forfeit(meeting(race, BEA, EVE), [0, 1], by=DESK)

    assert "You can no longer" not in told(client, race, GUS)
    assert "Out" not in marks(client, race)
    assert statuses(client) == ["in", "open", "open", "open"]


@pytest.mark.parametrize(
    ("places", "scores", "ann", "bea"),
    [
        (2, (12, 3), "8 points above the line", "9 points above the line"),
        (None, (12, 3), "1 point off the lead", "1 point in the lead"),
        (None, (11, 3), "Level for the lead", "Level for the lead"),
    ],
)
def test_a_league_of_points_is_told_its_gap(client, league, places, scores, ann, bea):
    stage = league.stages.get()
    set_ranking(stage, RankingSettings(measure=Measure.TOTAL_POINTS), by=DESK)
    services.set_race(stage, places=places, enabled=True, by=DESK)
    beat(league, ANN, GUS, (11, 2))
    beat(league, BEA, EVE, scores)
    tasks.refresh_standings(league.pk)

    assert f"{ann}, 2 matches left. Your chance to" in told(client, league, ANN)
    assert f"<b>{bea}, 2 matches left.</b>" in client.get(league.get_absolute_url() + "?live").text
    assert ("9 points below the line" in told(client, league, GUS)) is bool(places)


def test_an_outlook_that_a_correction_overtakes_is_not_stored(client, race, monkeypatch):
    compute = services.compute_outlook

    def overtaken(stage, goal):
        found = compute(stage, goal)
        correct(race, BEA, ANN)
        tasks.refresh_snapshots(race.pk)
        return found

    monkeypatch.setattr(services, "compute_outlook", overtaken)
    tasks.refresh_standings(race.pk)

    assert marks(client, race) == ["…"] * 4


def test_the_sweep_finds_an_outlook_that_was_lost(client, race, django_capture_on_commit_callbacks):
    tasks.refresh_snapshots(race.pk)

    with django_capture_on_commit_callbacks(execute=True):
        tasks.sweep()

    assert "In" in marks(client, race)
    assert services.outlooks_behind() == []


def test_a_disputed_result_is_open_again(client, race):
    last = beat(race, BEA, EVE)
    assert statuses(client) == ["in", "in", "out", "out"]

    confirm_result(last, agreed=False, by=DESK)
    tasks.refresh_standings(race.pk)

    assert statuses(client) == ["in", "open", "open", "out"]
    assert "counting what is disputed, and you are in." in told(client, race, EVE)


def test_at_the_end_tie_breaks_decide_as_they_do_for_the_bracket(client, race):
    correct(race, BEA, ANN, (11, 0))
    beat(race, EVE, BEA, (11, 10))

    assert statuses(client) == ["out", "in", "in", "out"]
    assert {each.name for each in field_of(knockout_of(race))} == {BEA, EVE}


def test_a_tie_that_waits_for_the_organiser_is_open(client, race):
    correct(race, BEA, ANN)
    beat(race, EVE, BEA)

    assert outlook(client) == dict.fromkeys((ANN, BEA, EVE), ("open", 0.667)) | {GUS: ("out", 0)}


def test_a_season_that_has_its_champions_shows_no_odds(client, league):
    for winner, loser in ((ANN, BEA), (BEA, EVE), (EVE, ANN), (ANN, GUS), (BEA, GUS), (EVE, GUS)):
        beat(league, winner, loser)
    tasks.refresh_standings(league.pk)

    assert "Joint champions" in text_of(client.get(league.get_absolute_url()))
    assert outlook(client) == dict.fromkeys((ANN, BEA, EVE), ("in", 1)) | {GUS: ("out", 0)}
    assert marks(client, league) == []
    assert "finish first" not in told(client, league, ANN) + told(client, league, GUS)


def test_the_odds_outlast_the_night_of_a_round_that_was_all_postponed(client, league, set_day):
    stage = league.stages.get()
    set_day(night(1))
    play_round(stage, 1)
    for match in stage.matches.filter(round__number=2):
        postpone_match(match, night(9), by=DESK)
    tasks.refresh_standings(league.pk)
    before = marks(client, league)

    set_day(night(3))

    assert marks(client, league) == before != ["…"] * 4


def test_someone_who_withdraws_gives_up_their_place_in_the_playoffs(client, race):
    withdraw(entry(race, ANN), void_results=False, by=DESK)

    assert statuses(client) == ["out", "in", "in", "out"]


@pytest.mark.parametrize(("void", "champion"), [(False, ANN), (True, BEA)])
def test_the_race_the_title_and_the_prize_agree_on_a_leader_who_withdraws(
    client, league, void, champion
):
    terms = {"symbol": "$", "entry_fee": 0, "night_fee": 0, "stakes": {1: Stake(50_00)}}
    purse = set_fees(league, by=DESK, **terms)
    for winner, loser in ((ANN, BEA), (ANN, EVE), (ANN, GUS), (BEA, EVE), (BEA, GUS)):
        beat(league, winner, loser)
    withdraw(entry(league, ANN), void_results=void, by=DESK)
    proved = ["in" if name == champion else "out" for name in PAIRS]
    assert statuses(client) == proved

    beat(league, EVE, GUS)

    assert statuses(client) == proved
    title = f"Champion: {champion}" + " (withdrew)" * (not void)
    assert title in text_of(client.get(league.get_absolute_url()))
    assert [payout.entry.name for payout in treasurers_sheet(purse).payouts] == [champion]


def test_the_gap_to_first_place_counts_a_leader_who_has_withdrawn(client, league):
    set_ranking(league.stages.get(), RankingSettings(measure=Measure.TOTAL_POINTS), by=DESK)
    beat(league, ANN, GUS)
    beat(league, BEA, EVE)
    adjust_points(league.stages.get(), entry(league, ANN), 40, "Hosting", by=DESK)
    withdraw(entry(league, ANN), by=DESK)
    tasks.refresh_standings(league.pk)

    assert "40 points off the lead" in told(client, league, BEA)


def test_finished_games_of_an_open_match_count(client, club):
    league = scheduled(start(club, names=PAIRS[:2], games=3, decided_by="games"))
    set_ranking(league.stages.get(), RankingSettings(wins_count="games"), by=DESK)
    match = meeting(league, ANN, BEA)
    first, second = (side.name for side in match.sides.all())
    enter_score(match, (11, 5), by=DESK)
    tasks.refresh_standings(league.pk)

    assert "Win your last 2 games and you finish first." in told(client, league, second)
    assert 0.7 < outlook(client)[first][1] < 0.9


@pytest.mark.parametrize("template", ["weekly-league", "points-league"])
def test_the_chances_over_divisions_add_up_to_the_places(client, club, template):
    league = start(club, template, pairs(7), playoff_places=3)
    stage = league.stages.first()
    set_divisions(stage, {e: "AB"[e.number % 2] for e in league.entries.all()}, by=DESK)
    play_round(scheduled(league).stages.first(), 1)

    chances = [chance for _, chance in outlook(client).values()]

    assert sum(chances) == pytest.approx(3, abs=0.01)
    assert all(0 < chance < 1 for chance in chances)
    assert "and 1 more of those who come next" in text_of(client.get(league.get_absolute_url()))


@pytest.mark.parametrize(
    "unmodelled",
    [
        lambda season, _: set_ranking(season, RankingSettings(drop_worst=1), by=DESK),
        lambda season, _: set_ranking(season, RankingSettings(minimum_games=9), by=DESK),
        lambda season, _: set_ranking(season, RankingSettings(measure=Measure.AVERAGE), by=DESK),
        lambda _, playoffs: set_knockout(playoffs, KnockoutSettings(half_winners=True), by=DESK),
        lambda _, playoffs: set_seeds(playoffs, list(playoffs.competition.entries.all()), by=DESK),
    ],
)
def test_nothing_is_claimed_under_what_is_not_modelled(client, race, unmodelled):
    set_ranking(race.stages.first(), RankingSettings(halves=True), by=DESK)
    unmodelled(*race.stages.all())
    tasks.refresh_standings(race.pk)

    assert set(outlook(client).values()) == {("open", None)}
    assert marks(client, race) == []


def test_a_new_setting_is_not_modelled():
    class Newer(RankingSettings):
        bonus: int = 0

    assert is_modelled(Newer())
    assert not is_modelled(Newer(bonus=1))


def test_an_organiser_turns_the_race_off_and_the_line_stays(desk, race):
    tasks.refresh_standings(race.pk)

    desk.post(race.url("manage-race"), {"places": 3})
    tasks.refresh_standings(race.pk)

    assert marks(desk, race) == []
    assert "The top 3 go through" in text_of(desk.get(race.get_absolute_url()))
    assert desk.get(f"{API}outlook/").status_code == 404
    assert KnockoutForm(None, stage=knockout_of(race))["qualifiers"].initial == 3


def test_a_new_league_says_how_many_make_the_playoffs(desk, club):
    typed = {"name": "Winter", "entry_kind": "partnership", "rules": "four-point", "games": 1}
    typed |= {"first_night": "2026-01-06", "cycles": 1, "rounds_a_night": 1, "playoff_places": 6}

    desk.post(club.url("new-competition", "weekly-league"), typed)

    assert desk.get(f"{API}race/").json() == {"places": 6, "enabled": True}


def test_the_api_removes_playoffs_only_before_they_start(api, owner, league):
    api.force_authenticate(owner)

    def patch(**body):
        return api.patch(f"{API}race/", body, format="json")

    assert patch(places=4).json() == {"places": 4, "enabled": True}
    assert patch(places=None).json() == {"places": None, "enabled": True}
    assert knockout_of(league) is None
    patch(places=4)
    start_bracket(knockout_of(league), by=DESK)
    assert "has started" in patch(places=2).text


@pytest.mark.parametrize(
    ("chance", "need", "said"),
    [
        (1.0, None, "Your chance to make the playoffs is over 99%."),
        (0.0, None, "Your chance to make the playoffs is under 1%."),
        (0.5, Need(2, 3), "Win 2 of your last 3 and you are in."),
        (0.5, Need(1, None, in_games=True), "Win 1 more game and you are in."),
    ],
)
def test_an_open_entry_is_never_told_that_it_is_certain(chance, need, said):
    prospect = Prospect.of(Status.OPEN, chance, need)

    assert 0 < prospect.chance < 1
    assert Outlook(has_playoffs=True, prospects={1: prospect}).sentence(1) == said
