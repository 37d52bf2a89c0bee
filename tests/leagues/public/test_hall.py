from django.test import RequestFactory
from django.urls import reverse

from leagues.core.access import standings_link
from leagues.matches.services.lineups import send_substitute
from leagues.models import Club, Player
from tests.cast import DESK, PAIRS, scheduled, start
from tests.leagues.pages import text_of

TEAMS = ["Aces: Ann & Bea & Cal & Dov", "Jacks: Eve & Fay & Gus & Hal"]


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
