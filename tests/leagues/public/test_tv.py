"""The hall's screen. How it looks and turns is in tests/browser/test_following.py."""

import json
import re
from html import unescape
from itertools import pairwise

import pytest

from leagues.core.tonight import tonights_date
from leagues.matches.services.rounds import open_round
from leagues.nights.services.clock import call_time
from leagues.public.slides import running_order, seating_slides
from tests.cast import DESK, scheduled, start
from tests.leagues.knockouts.scenes import match, pools, win, with_consolation
from tests.leagues.nights.scenes import draw_round, gather
from tests.leagues.pages import text_of
from tests.leagues.scores import play_hand, play_round
from tests.tabs import Tab


def longest_wait(order, slide):
    """From the worst moment, the seconds until the slide has been up for a whole turn."""
    starts, now = [], 0
    for shown, seconds in order * 2:
        starts += [now] * (shown == slide)
        now += seconds
    return max(later - earlier for earlier, later in pairwise(starts))


def tv(client, stage):
    return text_of(client.get(stage.competition.url("tv")))


def plan_and_slides(client, stage):
    page = client.get(stage.competition.url("tv")).text
    slides = re.findall(r'<section class="slide" id="([^"]+)">(.*?)</section>', page, re.S)
    words = {id_: " ".join(unescape(re.sub("<[^>]*>", " ", html)).split()) for id_, html in slides}
    return json.loads(unescape(re.search('data-plan="([^"]+)"', page)[1])), words


@pytest.mark.parametrize(
    ("pairs", "pool_count", "tables"), [(13, 3, 6), (64, 16, 16), (96, 24, 48)]
)
def test_anyone_finds_their_table_within_20_seconds(client, club, pairs, pool_count, tables):
    stage = pools(club, pairs, pool_count, tables)
    win(stage, 1)
    play_hand(match(stage, 2))

    plan, slides = plan_and_slides(client, stage)

    seats = stage.matches.exclude(table=None).values_list("sides__entries__name", "table__number")
    assert len(seats) >= 2 * tables - 2
    for name, table in seats:
        [slide] = (
            at for at in slides if "seating" in at and f" {name} {table} " in f"{slides[at]} "
        )
        assert max(longest_wait(plan[order], slide) for order in ("usual", "moving")) <= 20
    assert {slide for slide, _ in plan["usual"]} == slides.keys()
    assert sum("standings" in slide for slide in slides) <= -(-pool_count // 6)
    assert pairs > 64 or sum(seconds for _, seconds in plan["usual"]) <= 60


def test_that_holds_for_up_to_240_names_however_many_other_slides_there_are():
    for names in range(1, 241):
        seating = [slide.id for slide in seating_slides(range(names))]
        for others in (0, 1, 4, 5, 12):
            order = running_order(seating, [f"other-{number}" for number in range(others)])

            assert max(longest_wait(order, slide) for slide in seating) <= 20
            assert len(dict(order)) == len(seating) + others
            assert min(seconds for _, seconds in order) >= 5


def test_a_match_that_is_called_is_named_under_every_slide(client, club):
    main, consolation = with_consolation(club, 8, tables=3)
    first = plan_and_slides(client, main)[0]

    win(main, 1)

    assert "Go to table 1 North 3 & South 3 North 6 & South 6" in tv(client, consolation)
    assert len(first["unannounced"]) == 1
    assert set(plan_and_slides(client, main)[0]["unannounced"]) <= set(first["called"])


def test_a_social_night_lists_partners_and_those_who_sit_out(client, club):
    stage = gather(club, 18)
    draw_round(stage)

    text = tv(client, stage)

    assert (text.count(" with Player "), text.count(" no game")) == (16, 2)


def test_live_tables_and_standings_are_added_as_play_goes_on(client, league):
    stage = league.stages.get()
    assert "Live tables" not in tv(client, stage)

    play_round(stage, 1)
    play_hand(stage.matches.filter(round__number=2).first())

    assert all(words in tv(client, stage) for words in ("Round 2", "Table 1 Hand 2", "Standings"))


def test_time_comes_down_when_its_round_has_been_played(client, club):
    stage = scheduled(start(club), tonights_date(club)).stages.get()
    open_round(stage.rounds.first(), by=DESK)
    call_time(stage.rounds.first(), by=DESK)
    assert "Time!" in tv(client, stage)

    play_round(stage, 1)

    assert "Round 2" in tv(client, stage)
    assert "Time!" not in tv(client, stage)


def test_the_notice_goes_from_the_desk_to_the_tv_and_to_a_pair_that_is_out(desk, club):
    main, _ = with_consolation(club, 4)
    cup, today = main.competition, tonights_date(club)
    link = re.search(r'href="([^"]+)">Put up a notice', desk.get(cup.url("manage")).text)[1]

    Tab(desk, link).send("place", notice="Lunch <b>at one")
    for stage, number in ((main, 1), (main, 2), (_, 1)):
        win(stage, number)

    pages = [cup.url("tv"), *(cup.url("entry", number) for number in range(1, 5))]
    assert all("Lunch &lt;b&gt;at one" in desk.get(page).text for page in pages)
    night = f"/api/v1/clubs/elks/competitions/cup/nights/{today}/"
    desk.patch(night, {"notice": ""}, content_type="application/json")
    assert "Lunch" not in tv(desk, main)
