import re
from datetime import timedelta
from html import unescape
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.competitions.services.attendance import check_out, walk_in
from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.pinning import pin
from leagues.core.rosters import read_players
from leagues.core.tonight import tonights_date
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import confirm_result, enter_score, open_games
from leagues.matches.services.rounds import close_round
from leagues.nights.services.open_play import start_open_game
from leagues.nights.services.options import options_of
from scoring.services import record_line
from tests.cast import DESK, entry, meeting, pairs, scheduled, start
from tests.leagues.nights.scenes import draw_round, gather, play_out, published

SCREEN = "/c/elks/winter/manage/"


def post(desk, path, **data):
    return desk.post(SCREEN + path, data, follow=True).text


def send_hand(game, taken, after=None):
    line = {"bidder": 0, "bid": 2, "taken": taken}
    record_line(game, line, line_id=uuid4(), after=after, by=DESK)


def test_an_empty_night_asks_for_names_and_checks_them_in(desk, club):
    start(club, "social-night", names=())
    assert "Type or paste the names" in desk.get(SCREEN).text

    page = post(desk, "walk-in/", names="Ann\n<i>Bea\nCal")

    assert "3 of 3" in page
    assert "&lt;i&gt;Bea" in page
    assert "<i>Bea" not in page


def test_a_walk_in_who_is_already_listed_is_checked_in_and_not_added(desk, club):
    gather(club, 4)

    assert "1 of 4" in post(desk, "walk-in/", names="  player 02", same_person="yes")


def test_checking_everyone_in_leaves_out_those_marked_away(desk, club):
    gather(club, 5)
    post(desk, "check-out/", entry=2)

    assert "4 of 5" in post(desk, "check-in/", everyone="yes")


def test_each_table_shows_its_score_and_hand_and_polls_for_more(desk, club):
    [link] = open_games(draw_round(gather(club, 4)).matches.get())
    before = desk.get(SCREEN + "live/")
    unchanged = {"If-None-Match": before["ETag"]}
    assert "Not started" in before.text
    assert desk.get(SCREEN + "live/", headers=unchanged).status_code == 304

    send_hand(link.game, [1, 3])

    after = desk.get(SCREEN + "live/", headers=unchanged).text
    assert all(shown in after for shown in ("Hand 2 of 8", "<b>−2</b>", "<b>3</b>"))
    assert "csrfmiddlewaretoken" not in after


def test_the_buttons_follow_a_round_and_its_clock(desk, club):
    def buttons_after(step):
        page = desk.post(f"{SCREEN}round/?step={step}", {"round": 1}, follow=True)
        offered = [*page.context["step"].buttons, *page.context["step"].clock]
        return ", ".join(button.label for button in offered)

    draw_round(gather(club, 4, "progressive-party"))
    usual = "Type slips, Close round 1"

    assert buttons_after("open") == f"{usual}, Start a 20 min clock, Call time"
    assert buttons_after("start-clock") == f"{usual}, Add 5 min, Stop the clock, Call time"
    assert buttons_after("call-time") == f"{usual}, Play on"
    assert buttons_after("close") == "Type slips, Reopen round 1, See the standings"


def test_a_draw_ticks_neither_side_as_on_the_public_card(desk, club):
    enter_score(draw_round(gather(club, 4)).matches.get(), (5, 5), by=DESK)

    page = desk.get(SCREEN + "live/").text

    assert ("Drawn" in page, "✓" in page) == (True, False)


def test_disputes_clashes_and_missing_results_need_attention(desk, club):
    round_ = draw_round(gather(club, 12, rounds=1))
    disputed, clashing, _ = round_.matches.all()
    enter_score(disputed, (9, 4), by=DESK)
    confirm_result(disputed, agreed=False, by=DESK)
    [link] = open_games(clashing)
    send_hand(link.game, [3, 1])
    send_hand(link.game, [2, 2])
    close_round(round_, by=DESK)

    page = desk.get(SCREEN).text

    assert "Disputed:</b> Round 1, Table 1" in page
    assert "Hands to settle:</b> Round 1, Table 2" in page
    assert "No result:</b> Round 1, Table 3" in page


def test_an_absent_pair_needs_attention_until_a_substitute_sits_in(desk, club):
    league = scheduled(start(club), tonights_date(club))
    ann = club.players.get(name="Ann")
    assert "Not here:</b> Ann &amp; Cal" in post(desk, "check-out/", entry=1)

    page = post(desk, "substitute/", absent=ann.pk, name="Zed")
    assert ("Zed for Ann" in page, "Not here" in page) == (True, False)

    assert "Zed for Ann" not in post(desk, "substitute/end/", absent=ann.pk)
    assert not league.nights.first().substitutions.exists()


def test_comings_and_goings_put_a_blank_round_out_of_date(desk, club):
    stage = gather(club, 5, rounds=1)
    draw_round(stage)
    assert "out of date" not in desk.get(SCREEN).text

    walk_in(stage.competition, tonights_date(club), read_players("Late"), by=DESK)
    check_out(entry(stage.competition, "Player 03"), tonights_date(club), by=DESK)

    page = desk.get(SCREEN).text
    assert "Here, but not in it: Late." in page
    assert "In it, but not here: Player 03." in page


def test_a_swap_that_repeats_a_partner_or_breaks_a_pin_is_flagged(desk, club):
    stage = gather(club, 8, rounds=2)
    draw_round(stage)
    (one, mate), _ = published(stage)[0].tables[0]
    pin(stage, stage.competition.entries.get(pk=mate), 2, by=DESK)
    preview = desk.get(SCREEN + "draw/").context["preview"]
    [side] = [side for table in preview.proposal.draw.tables for side in table if one in side]
    swap = {"draw": preview.draw_json, "number": 2}
    assert preview.warnings == []

    partners = post(desk, "draw/", **swap, entry=[*set(side) - {one}, mate])
    tables = post(desk, "draw/", **swap, table=[0, 1])

    assert "have already been partners tonight" in partners
    assert "is not at their own table, number 2" in tables


def test_the_settings_change_the_rules_and_keep_what_was_typed_when_refused(desk, club):
    stage = gather(club, 8, "progressive-party")
    typed = {"rounds": 4, "table": "two-pairs", "minutes": 12, "with_head_table": "on"}
    typed |= {"spare": "sit_out", "keep_pairs": "nobody"}

    refused = post(desk, "night-options/", **typed)
    assert "Give it a score to play to" in refused
    assert 'value="12"' in refused

    post(desk, "night-options/", **typed, hands=5)
    stage.refresh_from_db()
    assert (stage.rule_set.hands, options_of(stage).minutes) == (5, 12)


def test_a_swiss_round_is_previewed_with_its_bye_and_waits_for_results(desk, club):
    stage = start(club, "open-tournament", pairs(5), format="swiss").stages.first()
    post(desk, "tables/", count=2)
    shown = desk.get(SCREEN + "draw/")
    assert ">Bye<" in shown.text

    page = post(desk, "draw/publish/", draw=shown.context["preview"].draw_json, number=1)
    assert ("2 of 2 matches still" in page, "Draw round 2" in page) == (True, False)

    play_out(stage.matches)
    assert "Draw round 2" in desk.get(SCREEN).text


def test_one_walk_in_before_anyone_is_ticked_does_not_leave_the_desk_guessing(desk, club):
    gather(club, 8)
    post(desk, "walk-in/", names="Early Bird")

    assert "Check more people in" in desk.get(SCREEN + "draw/", follow=True).text


def test_open_play_starts_a_game_with_any_players(desk, club):
    stage = gather(club, 5, "open-play")
    seats = {"seat_1": 1, "seat_2": 4, "seat_6": 5}

    assert "same number of players" in post(desk, "game/", side_size=2, **seats)
    assert "They play at table 1" in post(desk, "game/", side_size=1, **seats)
    assert stage.matches.get().sides.count() == 3


def test_a_league_opens_on_its_next_night_and_lists_last_weeks_missing_result(desk, club):
    league = scheduled(start(club), tonights_date(club) - timedelta(days=3))
    enter_score(meeting(league, "Ann & Cal", "Gus & Hal"), (11, 2), by=DESK)

    page = desk.get(SCREEN).text

    assert "Open round 2" in page
    assert page.count("No result:") == 1


@pytest.mark.parametrize(
    ("path", "data", "message"),
    [
        ("check-in/", {"entry": "99"}, "Choose someone who is on the list"),
        ("check-out/", {"entry": "9" * 40}, "Choose someone who is on the list"),
        ("walk-in/", {"names": " "}, "Type the name"),
        ("walk-in/", {"names": "Player 05", "same_person": "yes"}, "has withdrawn"),
        ("substitute/", {"name": "Zed"}, "Choose the player who is missing"),
        ("draw/publish/", {"draw": "[", "number": 2}, "could not be read"),
        ("draw/publish/", {"draw": '{"tables": []}', "number": 2}, "Who is here has changed"),
        ("draw/", {"draw": '{"tables": [[[0]]]}', "number": 2}, "no longer on the list"),
        ("round/?step=open", {"round": 7}, "no longer in the draw"),
        ("round/?step=fly", {"round": 1}, "A round can be told to open"),
        ("let-stand/", {"results": "["}, "could not be read"),
        ("let-stand/", {"results": '{"99999999999999999999": ""}'}, "no longer in the draw"),
        ("pin/", {"entry": 1, "table": "-1"}, "numbered from 1"),
        ("move-table/", {"from": 9, "to": 1}, "Nobody is at that table"),
        ("game/", {"side_size": 1, "seat_1": 1, "seat_2": 2}, "is not open play"),
        ("game/cancel/", {"match": 1}, "Only a game of open play"),
        ("check-in/?night=soon", {"entry": 1}, "Give the night as a date"),
    ],
)
def test_bad_input_says_what_to_change(desk, club, path, data, message):
    stage = gather(club, 5, rounds=1)
    withdraw(entry(stage.competition, "Player 05"), by=DESK)
    draw_round(stage)

    answer = desk.post(SCREEN + path, data, follow=True, headers={"Referer": SCREEN})

    assert message in answer.text


def a_social_night(club, tables):
    stage = gather(club, 4 * tables + 1, rounds=1)
    draw_round(stage)
    return stage


def a_league_night(club, tables):
    return scheduled(start(club, names=pairs(2 * tables)), tonights_date(club)).stages.get()


def an_open_night(club, tables):
    stage = gather(club, 2 * tables, "open-play")
    players = list(stage.competition.entries.all())
    for one, other in zip(players[::2], players[1::2], strict=True):
        start_open_game(stage, tonights_date(club), [[one], [other]], by=DESK)
    return stage


@pytest.mark.parametrize(
    ("scene", "pages"),
    [
        (a_social_night, ["", "slips/", "draw/"]),
        (a_league_night, ["", "slips/"]),
        (an_open_night, ["", "slips/"]),
    ],
)
def test_the_queries_do_not_grow_with_the_hall(desk, club, scene, pages):
    def queries(tables):
        stage = scene(club, tables)
        for match in stage.matches.filter(night__date=tonights_date(club)).exclude(table=None):
            absent = match.sides.first().entries.first().players[0]
            send_substitute(match.night, absent, f"Spare {match.number}", by=DESK)
            enter_score(match, (11, 4), by=DESK)
            confirm_result(match, agreed=False, by=DESK)
        counts = []
        for page in pages:
            with CaptureQueriesContext(connection) as made:
                shown = desk.get(f"{stage.competition.get_absolute_url()}manage/{page}")
            assert f"Table {tables}" in shown.text
            counts.append(len(made))
        return counts

    assert queries(1) == queries(3)


@pytest.mark.parametrize("redraw", ["", "?redraw"])
def test_a_double_click_on_publish_makes_each_round_once(desk, club, redraw):
    stage = gather(club, 5, rounds=3)
    play_out(draw_round(stage).matches)
    shown = desk.get(SCREEN + "draw/" + redraw)
    preview = shown.context["preview"]
    [address] = set(re.findall(r'formaction="([^"]*/publish/[^"]*)"', shown.text))
    sent = {"draw": preview.draw_json, "number": 2, "whole_night": "yes"}

    pages = [desk.post(unescape(address), sent, follow=True).text for _ in range(2)]

    assert unescape(address).endswith("&redraw") == bool(redraw)
    assert not any('class="notice error" role' in page for page in pages)
    assert list(stage.rounds.values_list("status", flat=True)) == ["closed", "open", "scheduled"]
