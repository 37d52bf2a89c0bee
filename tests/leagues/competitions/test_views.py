from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar

from leagues.clubs.services.organisers import invite_organiser
from leagues.competitions.competition_templates import TEMPLATES
from leagues.core.access import address_key
from leagues.core.tonight import tonights_date
from leagues.matches.services.results import confirm_result, enter_score, forfeit, postpone_match
from leagues.models import Club
from leagues.public.views import schedule
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, pairs, scheduled, start
from tests.leagues.pages import text_of
from tests.leagues.scores import play_hand
from tests.tabs import Tab

NEW = {"name": "Spring", "rules": "four-point", "games": 1, "entry_kind": "partnership"}
DATES = {"first_night": FIRST_NIGHT, "cycles": 1, "rounds_a_night": 1}


def url(name, scope, *more):
    return reverse(name, args=[*getattr(scope, "address", [scope.slug]), *more])


def test_a_new_league_is_scheduled_from_pasted_and_ticked_pairs(desk, club, league):
    ticked = club.partnerships.first().pk
    form = NEW | DATES | {"names": "Ivy & Jon\nKit & Lou", "members": [ticked], "length": 21}

    page = desk.post(url("new-competition", club, "weekly-league"), form, follow=True)

    stage = club.competitions.get(name="Spring").stages.get()
    assert (stage.rules["target"], stage.rounds.count()) == (21, 3)
    assert "Ann &amp; Cal" in page.text


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_each_templates_form_starts_it(desk, club, template):
    address = url("new-competition", club, template.key)
    form = desk.get(address).context["form"]
    first_choices = {"rules": "smudge", "cycles": 1, "format": template.formats[0]}
    filled = {field.name: field.value() for field in form if field.value()} | NEW | first_choices

    page = desk.post(address, filled, follow=True)

    assert club.competitions.get().template == template.key
    assert "Nobody yet" in page.text


def test_a_refused_list_stays_in_the_box(desk, club):
    form = NEW | DATES | {"names": "Ann & Cal\nBea"}

    page = desk.post(url("new-competition", club, "weekly-league"), form)

    assert "“Bea” is not a pair" in page.text
    assert "Ann &amp; Cal\nBea</textarea>" in page.text


def test_a_score_the_rules_cannot_reach_needs_a_reason(desk, league):
    slip = {"game": "game-0-1", "game-0-1-total_0": 15, "game-0-1-total_1": 3}
    address = url("manage-match", league, 1, 1)

    refused = desk.post(address, slip)
    accepted = desk.post(address, slip | {"game-0-1-overrule_note": "On the slip"}, follow=True)

    assert refused.context["forms"][0].non_field_errors()
    assert 'value="15"' in refused.text
    assert "15 to 3" in accepted.text


def test_sending_a_score_twice_scores_one_game_of_several(desk, club):
    league = scheduled(start(club, games=3))
    slip = {"game": "game-0-1", "game-0-1-total_0": 11, "game-0-1-total_1": 3}

    for _ in range(2):
        desk.post(url("manage-match", league, 1, 1), slip)

    assert league.stages.get().matches.first().games.count() == 1


def test_names_stay_text(desk, club):
    league = scheduled(start(club, names=["<b>Al & <i>Bo", "Ann & Cal"], name="<u>Cup"))
    pages = [url(name, club) for name in ("club", "players", "club-manage", "club-log")]
    pages += [url(name, league) for name in ("manage-entries", "manage-schedule", "divisions")]
    pages += [url("manage-match", league, 1, 1), url("forfeit", league, 1, 1)]

    for page in pages:
        text = desk.get(page).text
        assert "&lt;" in text, page
        assert not any(raw in text for raw in ("<b>Al", "<i>Bo", "<u>Cup")), page


def test_a_private_link_is_swapped_for_a_cookie_and_can_be_revoked(desk, club):
    desk.post(
        url("club-settings", club), {"name": "Elks", "time_zone": "UTC", "visibility": "link"}
    )
    player = Client()
    assert player.get(club.get_absolute_url()).status_code == 404

    page = player.get(url("private-link", club, club.link_key), follow=True)
    assert "Elks" in page.text
    assert club.link_key not in page.text + page.request["PATH_INFO"]

    desk.post(url("revoke-private-link", club))
    assert player.get(club.get_absolute_url()).status_code == 404


def test_an_invitation_works_once_and_not_after_its_date(client, club, outsider, make_user):
    link = invite_organiser(club, by=DESK).get_absolute_url()
    stale = invite_organiser(club, by=DESK)
    stale.expires_at = timezone.now() - timedelta(seconds=1)
    stale.save()

    for user, address in (
        (outsider, link),
        (make_user("Late"), link),
        (make_user("Old"), stale.get_absolute_url()),
    ):
        client.force_login(user)
        client.post(address)

    assert list(club.memberships.values_list("user__name", "role")) == [
        ("Olive", "owner"),
        ("Oscar", "organiser"),
    ]


def test_only_the_owner_can_delete_erase_or_remove(client, club, league, outsider):
    club.memberships.create(user=outsider)
    client.force_login(outsider)
    owners = [url("delete-club", club), url("erase-player", club, club.players.first().pk)]
    owners += [
        url(name, club, club.memberships.first().pk) for name in ("remove-organiser", "hand-over")
    ]

    assert [client.post(address, {"name": "Elks"}).status_code for address in owners] == [403] * 4
    assert list(map(str, league.entries.all())) == list(PAIRS)


def test_no_list_takes_more_queries_for_more_rows(desk, club):
    def queries(size):
        league = scheduled(start(club, names=pairs(size), name=f"Of {size}"))
        for match in league.stages.first().matches.filter(round__number=1):
            enter_score(match, [11, 3], by=DESK)
        of_club = ("club", "players", "club-manage", "club-log", "choose-template", "organisers")
        of_league = ("manage-entries", "manage-schedule", "divisions", "competition-log", "fees")
        desk.post(url("fee-settings", league), {"entry_fee": "5", "prize_0": "1", "prize_1": "50%"})
        pages = [url(name, club) for name in of_club] + [url(name, league) for name in of_league]
        counts = []
        for page in ["/", url("new-competition", club, "weekly-league"), *pages]:
            with CaptureQueriesContext(connection) as captured:
                assert desk.get(page).status_code == 200
            counts.append(len(captured))
        return counts

    assert queries(2) == queries(6)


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
    monkeypatch.setattr("leagues.competitions.views.MATCHES_A_PAGE", 2)
    for match in league.stages.get().matches.filter(round__number=1):
        enter_score(match, (11, 3), by=DESK)

    def shown(**query):
        page = desk.get(reverse("manage-schedule", args=league.address), query)
        return [match.number for match in page.context["matches"]]

    assert (shown(), shown(page=1), shown(page=3)) == ([3, 4], [1, 2], [5, 6])


def test_a_late_entry_that_needs_a_new_table_says_to_print_its_card(desk, league):
    def add(names):
        page = Tab(desk, league.url("manage-entries")).send("names", names=names).agreed()
        return text_of(page.response)

    assert "Print a card" not in add("Ivy & Jon")
    assert "Added Kay & Lou. Print a card for table 3, under Tonight" in add("Kay & Lou")
