import re
from html import unescape

import pytest
from django.urls import reverse

from leagues.competitions.services.entries import replace_entry, set_divisions
from leagues.competitions.services.stages import adjust_points, set_ranking
from leagues.core.rosters import read_rosters
from leagues.ranking.settings import Measure, RankingSettings
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, meeting, scheduled, start
from tests.leagues.knockouts import scenes
from tests.leagues.pages import text_of
from tests.leagues.scores import beat, play_hand, play_round

ANN, BEA, EVE, GUS = PAIRS


def names_in_order(response):
    return [unescape(name) for name in re.findall(r'"row-\d+"><summary><b>([^<]+)', response.text)]


def test_the_rows_are_in_the_page_with_each_tie_explained(client, league):
    beat(league, GUS, ANN, (11, 2))
    beat(league, BEA, EVE, (11, 9))

    response = client.get(league.get_absolute_url())

    assert names_in_order(response) == [GUS, BEA, EVE, ANN]
    why = f"Level on wins with {BEA}. {GUS} had the better points difference: +9 to +2."
    assert why in text_of(response)


def test_before_any_result_nobody_has_a_place_or_a_tie(client, league):
    text = text_of(client.get(league.get_absolute_url()))

    assert "No results yet" in text
    assert "Level on" not in text


def test_the_table_gives_the_reason_for_an_adjustment(client, league):
    adjust_points(league.stages.get(), entry(league, EVE), -1, "Late twice", by=DESK)

    assert f"{EVE} −1: Late twice" in text_of(client.get(league.get_absolute_url()))


def test_every_cell_of_the_table_is_escaped(client, league, monkeypatch):
    monkeypatch.setattr("leagues.standings.table.Column.text", lambda column, row, leader: "<i>")

    page = client.get(league.get_absolute_url()).text

    assert '<td class="ranked">&lt;i&gt;</td>' in page
    assert "<i>" not in page


def test_names_reasons_and_ties_in_the_table_are_escaped(client, league):
    stage, marked = league.stages.get(), entry(league, GUS)
    beat(league, GUS, ANN, (11, 2))
    beat(league, BEA, EVE, (11, 9))
    adjust_points(stage, entry(league, EVE), -1, "<u>Late", by=DESK)
    league.entries.filter(pk=marked.pk).update(name="<u>Gus")

    page = client.get(league.get_absolute_url()).text

    assert all(f"{before}&lt;u&gt;" in page for before in ("<b>", "−1: ", "Level on wins with "))
    assert "<u>" not in page


def test_a_changed_page_takes_at_most_ten_queries_and_an_unchanged_one_takes_one(
    client, league, django_assert_max_num_queries, django_assert_num_queries
):
    beat(league, GUS, ANN)

    with django_assert_max_num_queries(10):
        changed = client.get(league.get_absolute_url())
    with django_assert_num_queries(1):
        unchanged = client.get(league.get_absolute_url())

    assert unchanged.text == changed.text


def test_a_poll_is_answered_in_full_only_when_the_table_can_have_changed(client, league):
    url = f"{league.get_absolute_url()}?live=1"
    play_hand(meeting(league, ANN, GUS))
    seen = {"If-None-Match": client.get(url)["ETag"]}

    play_hand(meeting(league, ANN, GUS))
    assert client.get(url, headers=seen).status_code == 304

    beat(league, BEA, EVE)
    assert names_in_order(client.get(url, headers=seen))[0] == BEA


def test_what_an_organiser_sees_is_never_shared_with_strangers(desk, league):
    url = league.get_absolute_url()
    assert "Decide a tie by hand" in desk.get(url).text
    fragment = desk.get(url, {"live": 1}).text

    desk.logout()

    assert "manage" not in desk.get(url).text + fragment


def test_a_stranger_s_page_is_never_served_to_an_organiser(client, owner, league):
    strangers = client.get(league.get_absolute_url())
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")

    own = client.get(league.get_absolute_url(), headers={"If-None-Match": strangers["ETag"]})

    assert "Decide a tie by hand" in own.text


@pytest.fixture
def turned_around(league):
    """Ann's pair wins the first night by a mile, and loses the other two."""
    stage = league.stages.get()
    set_ranking(stage, RankingSettings(halves=True), by=DESK)
    for number, match in enumerate(stage.matches.filter(sides__entries__name=ANN), start=1):
        rival = match.sides.exclude(entries__name=ANN).get().name
        beat(league, *((ANN, rival, (11, -9)) if number == 1 else (rival, ANN, (11, -9))))
        play_round(stage, number)
    return league


def test_the_table_can_be_seen_as_of_a_round_and_for_each_half(client, turned_around):
    def page(**query):
        return client.get(turned_around.get_absolute_url(), query)

    assert names_in_order(page(round=1))[0] == ANN
    assert names_in_order(page(half=2))[-1] == ANN
    assert "Won 1, lost 1" in text_of(page(half=1))
    assert 'aria-label="down' in page(round=2).text


def test_by_night_marks_the_winner_and_strikes_out_dropped_nights(client, turned_around):
    ranking = RankingSettings(measure=Measure.TOTAL_POINTS, drop_worst=1)
    set_ranking(turned_around.stages.get(), ranking, by=DESK)

    text = text_of(client.get(reverse("by-night", args=turned_around.address)))

    assert f"{ANN} 2 11 ★ −9 dropped −9" in text


def test_the_cross_table_reads_along_each_row(client, league):
    beat(league, GUS, ANN, (11, -2))

    text = text_of(client.get(reverse("cross-table", args=league.address)))

    assert re.search(rf"1 {GUS} R\d R\d 11 to −2 ✓ 2 ", text)
    assert f"4 {ANN} −2 to 11" in text


def test_a_replacement_shows_in_both_the_table_and_the_schedule(client, league, set_day):
    set_day(FIRST_NIGHT)
    play_round(league.stages.get(), 1)

    replace_entry(entry(league, ANN), read_rosters("Ivy & Jon")[0], by=DESK)

    standings = client.get(league.get_absolute_url())
    schedule = text_of(client.get(reverse("schedule", args=league.address)))
    assert "Ivy & Jon" in names_in_order(standings)
    assert f"{ANN} † Withdrew · Place taken by Ivy & Jon" in text_of(standings)
    assert (schedule.count(ANN), schedule.count("Ivy & Jon")) == (1, 2)


def test_a_knockout_shows_its_bracket_which_follows_every_hand(client, club):
    stage = scenes.started(club, 4, tables=2)
    play_hand(scenes.match(stage, 1))
    pages = [stage.competition.get_absolute_url(), reverse("tv", args=stage.competition.address)]
    before = [client.get(page, {"live": 1}).text for page in pages]

    play_hand(scenes.match(stage, 1))

    for page, earlier in zip(pages, before, strict=True):
        assert "Semi-finals" in earlier
        assert client.get(page, {"live": 1}).text != earlier


def test_a_cross_table_of_many_divisions_comes_in_pages(client, club, monkeypatch):
    monkeypatch.setattr("leagues.standings.grids.CROSS_TABLE_ROWS", 2)
    league = start(club)
    divisions = dict(zip(league.entries.all(), ["East", "East", "West", "West"], strict=True))
    set_divisions(league.stages.get(), divisions, by=DESK)
    beat(scheduled(league), GUS, EVE, (11, -2))
    address = reverse("cross-table", args=league.address)

    east, west = client.get(address), text_of(client.get(address, {"page": 2}))

    assert (ANN in text_of(east), GUS in text_of(east), ANN in west) == (True, False, False)
    assert 'page=2">West</a>' in east.text
    assert f"1 {GUS} 11 to −2 ✓" in west
