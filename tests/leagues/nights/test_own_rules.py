"""Tables that play by rules of their own: table 1's target, and called partners among five."""

import pytest

from leagues.competitions.services.pinning import move_to_table
from leagues.competitions.services.stages import set_rules
from leagues.core.tonight import tonights_date
from leagues.formats.draw import Spare
from leagues.nights.services.draws import propose, publish
from leagues.standings.queries import standings_for
from scoring.engine import Refusal, resolve_rules
from tests.cast import DESK
from tests.leagues.knockouts.scenes import started
from tests.leagues.nights.scenes import arrange, draw_round, gather, play_out
from tests.tabs import Tab

API = "/api/v1/clubs/elks/competitions/winter/stages/1/"
TO_15 = {"with_head_table": True, "head_table_target": 15}


@pytest.fixture
def party(club):
    return gather(club, 8, "progressive-party", **TO_15)


def targets(round_):
    return [match.rule_set.target for match in round_.matches.order_by("table__number")]


def test_table_1s_slip_can_say_that_time_was_called_before_its_target(party, desk):
    head = draw_round(party).matches.first()
    grid = Tab(desk, party.competition.url("slips"))

    assert ["time" in fields for _, fields in grid.forms if "row" in fields] == [True, False]
    grid.send("row", score_0=9, score_1=4, time="on")

    assert head.games.get().game.reason == "time"


def test_table_1s_target_shows_wherever_its_game_is_scored_or_printed(party, desk):
    draw_round(party)
    url = party.competition.url

    for page in (url("print-slips"), url("print-seating"), url("slips"), url("manage-match", 1, 1)):
        assert desk.get(page).text.count("Plays to 15.") == 1, page
    assert "Plays to 15." in desk.get(url("match", 1, 1)).text
    head, second = (desk.get(f"{API}matches/{number}/").json() for number in (1, 2))
    assert (head["own_rules"]["target"], second["own_rules"]) == (15, None)


def test_rounds_drawn_ahead_have_the_target_before_they_are_opened(club):
    stage = gather(club, 8, rounds=2, **TO_15)
    publish(stage, propose(stage, tonights_date(club)), whole_night=True, by=DESK)
    assert targets(stage.rounds.last()) == [15, None]

    arrange(stage, head_table_target=21)

    assert targets(stage.rounds.last()) == [21, None]


def test_the_target_stays_at_table_1_when_its_players_move(party):
    round_ = draw_round(party)

    move_to_table(round_.matches.first(), 2, by=DESK)

    assert targets(round_) == [15, None]


def test_table_1_follows_a_change_of_rules(party):
    round_ = draw_round(party)

    set_rules(party, resolve_rules(party.rule_set, {"min_bid": 3}), by=DESK)

    head = round_.matches.first().rule_set
    assert (head.min_bid, head.target) == (3, 15)


def test_a_final_with_its_own_target_follows_a_change_of_rules_and_prints_it(club, desk):
    cup = started(club, 2, final_target=21)

    set_rules(cup, resolve_rules(cup.rule_set, {"min_bid": 3}), by=DESK)

    final = cup.matches.get().rule_set
    assert (final.min_bid, final.target) == (3, 21)
    assert "Plays to 21." in desk.get(cup.competition.url("print-slips")).text


def test_a_party_of_nine_seats_a_table_of_five_that_calls_partners(club, desk):
    stage = gather(club, 9, "progressive-party")
    screen = Tab(desk, stage.competition.url("manage"))
    screen.send("spare", spare="five_handed", fives_call_partners="on", keep_pairs="head_table")
    stage.refresh_from_db()

    for seed in range(2):
        round_ = draw_round(stage)
        assert [match.rule_set.partners for match in round_.matches.all()] == ["fixed", "called"]
        assert "The bidder calls a partner." in desk.get(stage.competition.url("print-slips")).text
        play_out(round_.matches, seed)

    assert {row.tally.played for row in standings_for(stage).rows} == {2}


def test_partners_cannot_be_called_in_a_game_with_no_bidding(club):
    stage = gather(club, 9, "progressive-party", spare=Spare.FIVE_HANDED)
    no_bids = {"min_bid": None, "going_out": "high_score", "moon": None}
    set_rules(stage, resolve_rules(stage.rule_set, no_bids), by=DESK)

    with pytest.raises(Refusal, match="no bidder to call a partner"):
        arrange(stage, fives_call_partners=True)


def test_the_api_changes_only_the_options_that_it_is_given(party, desk):
    party.options["night"]["keep_pairs"] = True  # As releases before 1.2.0 stored it.
    party.save()

    def patch(**body):
        return desk.patch(f"{API}night-options/", body, content_type="application/json")

    changed = patch(spare="five_handed", hands=6).json()

    assert (changed["spare"], changed["hands"]) == ("five_handed", 6)
    assert (changed["keep_pairs"], changed["head_table_target"]) == ("everyone", 15)
    assert patch(table={"sides": 7, "paired": True}).status_code == 400
    assert desk.get(f"{API}night-options/").json() == changed
