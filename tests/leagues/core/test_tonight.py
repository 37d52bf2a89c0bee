from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse
from django.utils import timezone

from leagues.competitions.services.attendance import check_in
from leagues.core.tonight import night_of, tonights_date
from leagues.fees.services import set_fees
from leagues.knockouts.queries import field_of
from leagues.matches.services.lineups import send_substitute
from tests.cast import DESK, FIRST_NIGHT, entry, start


@pytest.mark.parametrize(
    ("moment", "night"),
    [
        ("2026-01-07T05:59Z", "2026-01-06"),
        ("2026-01-07T10:59Z", "2026-01-06"),
        ("2026-01-07T11:00Z", "2026-01-07"),
        # The nights on which the clocks change are an hour shorter and an hour longer.
        ("2026-03-08T09:59Z", "2026-03-07"),
        ("2026-03-08T10:00Z", "2026-03-08"),
        ("2026-11-01T10:59Z", "2026-10-31"),
        ("2026-11-01T11:00Z", "2026-11-01"),
    ],
)
def test_a_night_ends_at_five_on_the_clubs_clock(moment, night):
    assert night_of(datetime.fromisoformat(moment), "America/Chicago") == date.fromisoformat(night)


@pytest.fixture
def set_clock(club, monkeypatch):
    """To an hour of the first night in the club's time zone. Hour 24 is midnight."""
    club.time_zone = "America/Chicago"
    club.save()

    def set_to(hour):
        moment = datetime.combine(FIRST_NIGHT, time(minute=20), ZoneInfo(club.time_zone))
        monkeypatch.setattr(timezone, "now", lambda: moment + timedelta(hours=hour))

    set_to(19)
    return set_to


LATER = pytest.mark.parametrize(("hour", "same_night"), [(24, True), (29, False)])


@LATER
def test_a_substitutes_phone_knows_their_seat_all_night(
    client, set_clock, league, hour, same_night
):
    cal = league.club.players.get(name="Cal")
    sue = send_substitute(league.nights.first(), cal, "Sue", by=DESK).player
    client.post(reverse("my-night", args=league.address), {"me": f"player-{sue.stable_id}"})
    set_clock(hour)

    page = client.get(league.get_absolute_url()).text

    assert (f'data-me="{entry(league, "Ann & Cal").pk}"' in page) == same_night


@LATER
def test_a_knockouts_check_in_lasts_all_night(club, set_clock, hour, same_night):
    cup = start(club, "knockout")
    check_in(cup, tonights_date(club), [each.pk for each in cup.entries.all()[:3]])
    set_clock(hour)

    assert len(field_of(cup.stages.get())) == (3 if same_night else 4)


@LATER
def test_the_api_draws_for_the_same_night_all_night(
    api_as, owner, club, set_clock, hour, same_night
):
    start(club, "social-night", ["Ann", "Bea", "Cal", "Dov"])
    set_clock(hour)

    drawn = api_as(owner).post(
        "/api/v1/clubs/elks/competitions/winter/stages/1/rounds/", {}, format="json"
    )

    assert drawn.json()["rounds"][0]["date"] == ("2026-01-06" if same_night else "2026-01-07")


def test_printouts_made_after_midnight_bear_the_nights_date(desk, set_clock, league):
    set_fees(league, symbol="$", entry_fee=500, night_fee=0, stakes={}, by=DESK)
    set_clock(24)

    for page in ("print-standings", "fees"):
        assert "January 6, 2026" in desk.get(reverse(page, args=league.address)).text
