from datetime import date, datetime

import pytest

from leagues.core.tonight import night_of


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
