from datetime import timedelta

from django.urls import reverse
from icalendar import Calendar

from leagues.core.narrow_keys import address_key
from leagues.core.tonight import tonights_date
from leagues.matches.services.postponing import postpone_match
from leagues.matches.services.results import confirm_result, enter_score, forfeit
from leagues.models import Club
from leagues.public.views import schedule
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, scheduled, start
from tests.leagues.pages import text_of
from tests.leagues.scores import play_hand

ANN, BEA, EVE, GUS = PAIRS


def test_the_schedule_shows_results_with_links_to_their_sheets(client, league):
    played, absent, moved = league.stages.get().matches.all()[:3]
    link = enter_score(played, (11, -3), by=DESK)
    confirm_result(played, agreed=False, by=DESK)
    forfeit(absent, [1], by=DESK)
    postpone_match(moved, FIRST_NIGHT + timedelta(days=9), by=DESK)

    response = client.get(reverse("schedule", args=league.address))

    home, away = (side.name for side in played.sides.all())
    assert f"Table 1 Disputed Sheet {home} ✓ 11 {away} −3" in text_of(response)
    assert f"{absent.sides.last().name} forfeit" in text_of(response)
    assert "Thursday, January 15" in text_of(response)
    assert "Moved from Jan 13" in text_of(response)
    assert link.game.get_absolute_url() in response.text


def test_a_long_schedule_opens_at_tonight(client, club, monkeypatch):
    monkeypatch.setattr(schedule, "MATCHES_A_PAGE", 2)
    league = scheduled(start(club), tonights_date(club) - timedelta(weeks=1))
    url = reverse("schedule", args=league.address)

    now, earlier = text_of(client.get(url)), text_of(client.get(url, {"page": 1}))

    assert ("Tonight Round 2" in now, "Round 1" in now) == (True, False)
    assert "Round 1" in earlier


def test_live_tables_and_a_matchs_page_follow_every_hand(client, league):
    match = league.stages.get().matches.first()
    home, away = (side.name for side in match.sides.all())
    pages = [
        reverse("live-tables", args=league.address),
        reverse("match", args=[*league.address, 1, 1]),
    ]

    for hands in (1, 2):
        play_hand(match)
        for page in pages:
            text = text_of(client.get(page))
            assert f"Hand {hands + 1}" in text
            assert f"{home} {3 * hands} {away} {hands}" in text


def events(response):
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    return Calendar.from_ical(response.content).events


def test_an_entrys_calendar_has_its_nights_and_follows_a_postponement(client, league):
    url = reverse("entry-calendar", args=[*league.address, entry(league, ANN).number])
    before = events(client.get(url))
    first = entry(league, ANN).sides.get(match__round__number=1).match

    postpone_match(first, FIRST_NIGHT + timedelta(days=2), by=DESK)

    after = events(client.get(url))
    assert [event.start for event in before] == [FIRST_NIGHT + timedelta(weeks=n) for n in range(3)]
    assert after[0].start == FIRST_NIGHT + timedelta(days=2)
    assert [event["uid"] for event in after[1:]] == [event["uid"] for event in before[1:]]
    assert all(ANN in event["summary"] for event in after)


def test_a_name_stays_text_in_a_calendar(client, club):
    name = "Cup; END:VEVENT, Zoë"
    league = scheduled(start(club, name=name))

    nights = events(client.get(reverse("calendar", args=league.address)))

    assert [event["summary"] for event in nights] == [name] * 3
    assert nights[0]["description"].count(" v ") == 2


def test_a_private_clubs_feed_works_with_no_cookie_and_its_key_is_in_no_fragment(desk, league):
    Club.objects.update(visibility=Club.Visibility.LINK)
    feed = reverse("calendar", args=league.address)
    key = address_key(league.club, feed)
    page = reverse("schedule", args=league.address)
    assert f"{feed}?key={key}" in desk.get(page).text
    assert key not in desk.get(page, {"live": 1}).text

    desk.logout()

    assert desk.get(feed).status_code == 404
    assert len(events(desk.get(feed, {"key": key}))) == 3


def test_an_organisers_long_schedule_opens_at_the_first_unfinished_match(desk, league, monkeypatch):
    monkeypatch.setattr("leagues.competitions.views.schedule.MATCHES_A_PAGE", 2)
    for match in league.stages.get().matches.filter(round__number=1):
        enter_score(match, (11, 3), by=DESK)

    def shown(**query):
        page = desk.get(reverse("manage-schedule", args=league.address), query)
        return [match.number for match in page.context["matches"]]

    assert (shown(), shown(page=1), shown(page=3)) == ([3, 4], [1, 2], [5, 6])
