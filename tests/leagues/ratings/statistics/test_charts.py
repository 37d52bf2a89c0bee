from datetime import date, timedelta

from leagues.ranking.ratings.skills import Rating
from leagues.ratings.statistics.charts import Axis, Point, Whisker, history_chart

FIFTY_EITHER_WAY = 50 / 2000 / 1.6448536


def point(week, value, deviation=FIFTY_EITHER_WAY):
    return Point(
        date(2025, 1, 3) + timedelta(weeks=week), Rating((value - 1500) / 2000, deviation, 1)
    )


def test_an_axis_takes_in_every_interval_and_the_average():
    rating = point(0, 1620).rating
    axis = Axis.around([rating])

    assert list(axis.ticks) == [1500, 1550, 1600, 1650, 1700]
    assert axis.whisker(rating) == Whisker(low=35, value=60, high=85, average=0)


def test_nights_are_spaced_by_date_inside_their_band():
    chart = history_chart([point(0, 1500), point(1, 1520), point(4, 1580)])

    assert chart.ticks == ((1450, 100), (1500, 75), (1550, 50), (1600, 25), (1650, 0))
    assert chart.line == "0.00,75.0 25.00,65.0 100.00,35.0"
    assert chart.band == "0.00,50.0 25.00,40.0 100.00,10.0 100.00,60.0 25.00,90.0 0.00,100.0"


def test_a_night_with_no_interval_is_on_the_line_but_not_in_the_band():
    chart = history_chart([point(0, 1500, deviation=None), point(1, 1580)])

    assert [corner.split(",")[0] for corner in chart.line.split()] == ["0.00", "100.00"]
    assert [corner.split(",")[0] for corner in chart.band.split()] == ["100.00", "100.00"]


def test_the_table_of_a_long_history_is_short_and_keeps_both_ends():
    points = [point(week, 1500) for week in range(500)]

    table = history_chart(points).table

    assert (len(table), table[0], table[-1]) == (24, points[0], points[-1])


def test_one_night_makes_no_chart():
    assert history_chart([point(0, 1500)]) is None
