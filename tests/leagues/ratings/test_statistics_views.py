from uuid import uuid4

import pytest
from django.urls import reverse

from leagues.clubs.services.players import update_player
from leagues.matches.services.results import enter_score, forfeit, open_games
from leagues.ratings.services import catch_up
from scoring.services import record_line
from tests.cast import DESK, meeting, scheduled, start
from tests.leagues.ratings.past_games import add_sheets
from tests.leagues.ratings.statistics.small_season import SEASON
from tests.reading import words


@pytest.fixture
def season(club):
    return add_sheets(club, SEASON)


def pk(club, name):
    return club.players.get(name=name).pk


def recap(client, competition):
    return client.get(reverse("recap", args=[*competition.address, "2026-01-06"]))


def test_a_players_page_gives_the_count_behind_every_rate(client, club, season):
    page = words(client.get(reverse("player", args=["elks", pk(club, "Ann")])))

    for figure in (
        "Ann Won 3, lost 2 ",
        "Best comeback 7 behind won 11–5, Jan 3, 2025",
        "Won 60% of 5 games",
        "9 hands of 4-point Won the bid 44% 4 of 9 hands Made it 75% 3 of 4 bids Set 25% 1 of 4",
        "Points as bidder 1.75 a hand, over 4 Points in defence 0.67 a hand, over 3",
        "High 71% 5 of 7 Low 29% 2 of 7 Jack 50% 3 of 6 Game 57% 4 of 7",
        "♠ Spades 75% 3 of 4 67% 2 of 3",
        "1 hand of 10-point",
        "Points as bidder −6.00",
        "leave out 2 games handed in as totals only",
        "Head to head Who Won Lost Bea 75% 3 of 4 1",
    ):
        assert figure in page
    assert "Best partner" not in page  # Ann and Cal have won 2 of 2.


def test_a_pairs_page_has_the_bids_of_both(client, club, season):
    page = words(
        client.get(reverse("partnership", args=["elks", pk(club, "Ann"), pk(club, "Cal")]))
    )

    assert "Won the bid 71% 5 of 7 hands" in page
    assert "Bea & Dov 100% 2 of 2 0" in page


@pytest.mark.parametrize("address", ["/c/elks/statistics/", "/c/elks/open-play/statistics/"])
def test_the_club_and_the_season_have_honours_hands_and_players(client, season, address):
    page = words(client.get(address))

    for figure in (
        "Best game 12 Cal & Ann, Jan 3, 2025",
        "Best run Won 4 Cal",
        "Made it 67% 6 of 9 bids",
        "Moons made 1 of 1 shot",
        "Ann 60% 3 of 5 44% 4 of 9 75% 3 of 4 1.75 over 4 0.67 over 3",
        "Ann & Cal Bea & Dov 2–0",
    ):
        assert figure in page


def test_an_unplayed_season_says_what_to_do(client, league):
    assert "No game has finished yet" in words(client.get("/c/elks/winter/statistics/"))
    assert "Nothing has finished on this night yet" in words(recap(client, league))


@pytest.mark.parametrize("night", ["2026-01-07", "2026-02-30"])
def test_there_is_no_recap_of_a_night_that_is_not_in_the_season(client, league, night):
    assert client.get(f"/c/elks/winter/statistics/{night}/").status_code == 404


def test_the_recap_is_a_message_ready_to_paste(client, club, league):
    match = meeting(league, "Ann & Cal", "Gus & Hal")
    (link,) = open_games(match)
    ann = [side.name for side in match.sides.all()].index("Ann & Cal")
    for bidder, bid, taken in [("Gus", 2, 1), ("Cal", 4, 4), ("Ann", 3, 4), ("Ann", 2, 4)]:
        counts = [taken, 4 - taken] if ann == 0 else [4 - taken, taken]
        line = {"bidder": bidder, "bid": bid, "trump": "H", "taken": counts}
        record_line(link.game, line, line_id=uuid4(), after=link.game.last, by=DESK)
    other = meeting(league, "Bea & Dov", "Eve & Fay")
    forfeit(other, [side.position for side in other.sides.all() if side.name[0] == "E"], by=DESK)
    catch_up(club.pk)

    response = recap(client, league)

    assert response.context["form"].initial["text"].splitlines()[:11] == [
        "Winter: Tuesday, January 6, 2026",
        "",
        "Night’s winner: Ann & Cal (wins: 1).",
        "Best game: 13, by Ann & Cal.",
        "Boldest bid: Cal bid 4 in hearts and made it.",
        "Biggest comeback: Ann & Cal won from 2 behind.",
        "Ratings up: Ann +10 to 1510, Cal +10 to 1510.",
        "",
        "Round 1",
        "• Ann & Cal beat Gus & Hal, 13–3",
        "• Bea & Dov won by forfeit over Eve & Fay",
    ]
    assert response.wsgi_request.path in client.get("/c/elks/winter/statistics/").text


def test_teams_known_only_by_name_have_a_recap_and_no_ratings(client, club):
    league = scheduled(start(club, "points-league", ["Aces:", "Jokers:"], entry_kind="team"))
    match = meeting(league, "Aces", "Jokers")
    first, second = (side.name for side in match.sides.all())
    while not match.finished:
        enter_score(match, (4, 9), overrule_note="A short night", by=DESK)
    catch_up(club.pk)

    page = words(recap(client, league))

    assert f"Best game 9, by {second}." in page
    assert f"{second} beat {first}, 9–4" in page
    assert "Ratings up" not in page
    assert "Best game 9 a team" in words(client.get("/c/elks/statistics/"))


def test_a_name_stays_text_everywhere(client, club, season):
    ann = club.players.get(name="Ann")
    update_player(ann, name="</textarea><b>Ann", email="", phone="", retired=False, by=DESK)
    catch_up(club.pk)

    for address in (
        "ratings/",
        "ratings/pairs/",
        "ratings/partners/?" + "&".join(f"player={p.pk}" for p in club.players.all()),
        "statistics/",
        f"player/{pk(club, 'Bea')}/",
        "open-play/statistics/2025-01-03/",
    ):
        page = client.get(f"/c/elks/{address}").text
        assert "&lt;/textarea&gt;&lt;b&gt;Ann" in page
        assert "<b>Ann" not in page
