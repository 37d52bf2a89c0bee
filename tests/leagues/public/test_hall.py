from django.test import RequestFactory
from django.urls import reverse

from leagues.core.access import standings_link
from leagues.core.tonight import tonights_date
from leagues.matches.services.lineups import send_substitute
from leagues.models import Club, Player
from leagues.nights.services.draws import draw_next_round
from tests.cast import DESK, PAIRS, scheduled, start
from tests.leagues.pages import text_of
from tests.leagues.scores import play_hand, play_round

TEAMS = ["Aces: Ann & Bea & Cal & Dov", "Jacks: Eve & Fay & Gus & Hal"]


def test_the_tv_has_everyones_table_across_as_many_slides_as_that_takes(client, club):
    names = [f"Player {number:02}" for number in range(1, 19)]
    social = start(club, "social-night", names=names)
    draw_next_round(social.stages.get(), tonights_date(club), by=DESK)

    text = text_of(client.get(reverse("tv", args=social.address)))

    assert "Find your table 2 of 2 Player 10" in text
    assert (text.count(" with Player "), text.count(" no game")) == (16, 2)


def test_the_tv_adds_live_tables_and_standings_as_play_goes_on(client, league):
    url, stage = reverse("tv", args=league.address), league.stages.get()
    assert "Live tables" not in text_of(client.get(url))

    play_round(stage, 1)
    play_hand(stage.matches.filter(round__number=2).first())

    text = text_of(client.get(url))
    assert "Round 2" in text
    assert "Live tables Table 1 Hand 2" in text
    assert "Standings" in text


def test_a_private_clubs_code_leads_a_new_phone_to_the_standings(client, league):
    league.club.visibility = Club.Visibility.LINK
    league.club.save()

    screen = RequestFactory().get("/", {"key": league.club.link_key})
    arrival = client.get(standings_link(screen, league), follow=True)

    assert arrival.redirect_chain == [(league.get_absolute_url(), 302)]
    assert PAIRS[0] in text_of(arrival)


def test_a_seating_chart_is_by_table_and_by_name(client, club):
    league = scheduled(start(club, names=PAIRS[:3]))
    match = league.stages.get().matches.get(round__number=2, status="ready")
    home, away = (side.name for side in match.sides.all())
    [resting] = set(PAIRS[:3]) - {home, away}

    text = text_of(client.get(reverse("print-seating", args=league.address), {"rounds": "1.2"}))

    assert f"By table Table 1 {home} v {away} By name" in text
    assert f"{resting} no game" in text


def test_slips_have_pair_numbers_a_box_for_each_game_and_the_nights_substitutes(client, club):
    league = scheduled(start(club, games=3))
    send_substitute(league.nights.first(), Player.objects.get(name="Cal"), "Sue", by=DESK)

    text = text_of(client.get(reverse("print-slips", args=league.address)))

    assert text.count("Game 1 Game 2 Game 3") == 2
    assert f"1 {PAIRS[0]}" in text
    assert text.count("Sitting in: Sue for Cal") == 1


def test_with_called_partners_each_of_a_teams_tables_has_a_slip_with_a_line_a_player(client, club):
    teams = start(club, "points-league", TEAMS, "call-partner", entry_kind="team")

    text = text_of(client.get(reverse("print-slips", args=scheduled(teams).address)))

    assert "1 Ann 2 Eve 1 Bea 2 Fay Circle" in text
    assert "1 Cal 2 Gus 1 Dov 2 Hal Circle" in text


def test_a_slip_numbers_the_seats_of_a_team_with_no_players_as_the_grid_does(client, club):
    teams = start(club, "points-league", ["Aces:", "Kings:"], "call-partner", entry_kind="team")

    text = text_of(client.get(reverse("print-slips", args=scheduled(teams).address)))

    assert "1 Aces 1 2 Kings 1 1 Aces 2 2 Kings 2 Circle" in text


def test_a_blank_sheet_follows_the_rules(client, club):
    social = start(club, "social-night", names=[], preset="nine-point", length=6)

    text = text_of(client.get(reverse("print-sheets", args=social.address), {"sides": 3}))

    assert (
        text.count("Names Names Names Points Total Points Total Points Total 1 2 3 4 5 6 7 ") == 2
    )
    assert "6 hands: High, Low, Jack, Five (5), Game. The lowest bid is 3." in text
