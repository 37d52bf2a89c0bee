import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from leagues.matches.services.lineups import send_substitute
from leagues.ratings.services import catch_up
from tests.cast import DESK, PAIRS, meeting
from tests.leagues.ratings.past_games import add_sheets
from tests.leagues.ratings.statistics.small_season import SEASON
from tests.leagues.scores import beat
from tests.reading import words

ANN_CAL, BEA_DOV, EVE_FAY, GUS_HAL = PAIRS
LAGGING = "still being added to the ratings"


def ids(club, *names):
    return [club.players.get(name=name).pk for name in names]


def match_page(client, match):
    address = match.stage.competition.address
    return words(client.get(reverse("match", args=[*address, match.stage.number, match.number])))


@pytest.fixture
def rated(club, league):
    beat(league, ANN_CAL, BEA_DOV, (11, 3))
    catch_up(club.pk)
    return league


def test_the_ladder_shows_the_interval_and_says_why_partners_are_level(client, rated):
    page = words(client.get("/c/elks/ratings/"))

    assert "1 Ann 1 game, all with Cal, provisional 1508 1377–1639 +8" in page
    assert "only ever play together get the same rating" in page
    assert LAGGING not in page


def test_the_pairs_ladder_links_to_each_pair(client, club, rated):
    response = client.get("/c/elks/ratings/pairs/")

    assert "1 Ann & Cal 1 game, provisional 1515 1331–1700" in words(response)
    assert reverse("partnership", args=["elks", *ids(club, "Ann", "Cal")]) in response.text


def test_pages_say_when_ratings_lag(client, club, rated):
    beat(rated, EVE_FAY, GUS_HAL)
    ann, cal = ids(club, "Ann", "Cal")

    pages = [
        "/c/elks/ratings/",
        "/c/elks/ratings/pairs/",
        "/c/elks/ratings/partners/",
        reverse("player", args=["elks", ann]),
        reverse("partnership", args=["elks", ann, cal]),
        "/c/elks/winter/statistics/2026-01-20/",
    ]
    assert [page for page in pages if LAGGING not in words(client.get(page))] == []


def test_a_new_club_is_told_how_to_get_ratings(client, league):
    page = words(client.get("/c/elks/ratings/"))

    assert "No player has a rating yet" in page
    assert LAGGING not in page


def test_a_players_history_is_a_chart_and_a_table(client, club):
    add_sheets(club, SEASON)
    catch_up(club.pk)

    response = client.get(reverse("player", args=["elks", *ids(club, "Eve")]))

    assert '<polyline points="0.00,' in response.text
    assert [point.date.day for point in response.context["chart"].table] == [10, 17]
    assert "Provisional" in words(response)


def test_the_chance_of_winning_is_for_those_who_will_sit_down(client, club, rated):
    match = meeting(rated, ANN_CAL, EVE_FAY)
    club.rating_prior = 0.2
    club.results_version = 99
    club.save()
    catch_up(club.pk)
    assert "Ann & Cal 57%" in match_page(client, match)

    send_substitute(match.night, club.players.get(name="Ann"), "Zoe", by=DESK)

    assert "Zoe & Cal 54%" in match_page(client, match)


def test_there_is_no_chance_for_a_finished_match_or_for_strangers(client, rated):
    for sides in ((ANN_CAL, BEA_DOV), (EVE_FAY, GUS_HAL)):
        assert "Chance of winning" not in match_page(client, meeting(rated, *sides))


def test_even_pairs_split_the_winners(client, club, rated):
    present = ids(club, "Ann", "Bea", "Cal", "Dov", "Eve")

    page = words(client.get("/c/elks/ratings/partners/", {"player": present}))

    assert "Ann & Dov 1500" in page
    assert "Cal & Bea 1500" in page
    assert "That leaves Eve without a partner." in page


@pytest.mark.parametrize(
    ("extra", "message"), [([], "Tick at least four"), ([9999], "no longer in the club")]
)
def test_even_pairs_need_four_of_the_clubs_players(client, club, rated, extra, message):
    present = ids(club, "Ann", "Bea", "Cal") + extra

    assert message in words(client.get("/c/elks/ratings/partners/", {"player": present}))


def test_the_explanation_says_what_a_gap_is_worth_and_why_a_rating_can_fall(client, club):
    page = words(client.get("/c/elks/ratings/explained/"))

    assert "200 60% 64%" in page
    assert "Why did mine fall after a winning night?" in page


def test_an_organiser_can_widen_the_spread(desk, club, rated):
    desk.post("/c/elks/manage/ratings/", {"spread": 400})
    catch_up(club.pk)

    assert "Ann 1 game, all with Cal, provisional 1602" in words(desk.get("/c/elks/ratings/"))
    assert (club.changes.first().before, club.changes.first().after) == ("80", "400")


def test_a_spread_of_nothing_is_refused(desk, club):
    page = words(desk.post("/c/elks/manage/ratings/", {"spread": 0}))

    club.refresh_from_db()
    assert "greater than or equal to 20" in page
    assert club.rating_prior == 0.04


@pytest.mark.parametrize("page", ["ratings/", "ratings/pairs/", "statistics/", "player/{ann}/"])
def test_more_games_players_and_nights_cost_no_more_queries(client, club, page):
    def queries():
        catch_up(club.pk)
        address = "/c/elks/" + page.format(ann=ids(club, "Ann")[0])
        with CaptureQueriesContext(connection) as captured:
            assert "Ann" in words(client.get(address))
        return len(captured)

    add_sheets(club, SEASON[:3])
    few = queries()
    add_sheets(club, SEASON * 3, name="More")

    assert queries() == few
