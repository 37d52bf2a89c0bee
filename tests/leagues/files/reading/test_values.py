from datetime import date

import pytest

from leagues.core.lookalikes import Lookalikes
from leagues.core.rosters import split_side
from leagues.files.reading.values import Order, read_dates, whole_number


def dates(*texts, order=None, year=None):
    return read_dates(texts, order=order, year=year, today=date(2025, 3, 1))


@pytest.mark.parametrize("text", ["-3", "−3", "(3)", "3-", "– 3", "-3.0", "-3,0", "-3e0", "－３"])
def test_minus_three(text):
    assert whole_number(text) == -3


@pytest.mark.parametrize("text", ["", "7.5", "1.000", "NaN", "inf", "1e99", "about 3", "1-2", "٣x"])
def test_what_is_not_plainly_a_whole_number(text):
    assert whole_number(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("2025-01-31", "2025/1/31", "20250131", "45688", "2025-01-31T19:30:00Z"),
        *("31/01/2025", "1/31/25", "31.1.2025", "1/31/2025 7:30 PM", "31-Jan-25"),
        *("January 31st, 2025", "Fri, 31 Jan 2025", "Friday the 31st of January"),
    ],
)
def test_the_usual_spellings_of_a_date(text):
    assert dates(text).found == {text: date(2025, 1, 31)}


@pytest.mark.parametrize("text", ["2025-02-30", "13/13/2025", "soon", "Jan 2025", "7", "1/2/345"])
def test_what_is_not_a_date(text):
    assert "is not a date" in dates(text).problems[text]


def test_a_date_that_reads_both_ways_is_left_to_the_person():
    assert dates("3/3/2025", "1/2/2025").ambiguous == "1/2/2025"
    assert dates("3/3/2025").ambiguous is None
    assert dates("1/2/2025", order=Order.DAY_FIRST).found["1/2/2025"] == date(2025, 2, 1)


def test_one_plain_date_settles_the_others():
    read = dates("1/2/2025", "15/2/2025")

    assert (read.ambiguous, read.found["1/2/2025"]) == (None, date(2025, 2, 1))


def test_a_file_that_mixes_the_two_orders_is_not_guessed_at():
    assert "with the day first" in dates("15/2/2025", "2/16/2025").problems["2/16/2025"]


def test_a_season_without_years_runs_on_into_january():
    read = dates("Dec 17", "Jan 7", "Dec 31")

    assert list(read.found.values()) == [date(2024, 12, 17), date(2025, 1, 7), date(2024, 12, 31)]
    assert read.assumed_year == 2024
    assert dates("Dec 17", year=2019).found["Dec 17"].year == 2019


@pytest.mark.parametrize("joint", [" & ", "&", "/", " / ", "+", " and ", " AND "])
def test_partners_are_joined_in_the_usual_ways(joint):
    assert split_side(f"O'Neil, Jr.{joint}Sandy") == ["O'Neil, Jr.", "Sandy"]


def test_a_joint_inside_a_name_does_not_split_it():
    assert split_side("=1+1 & <b>Al</b>") == ["=1+1", "<b>Al</b>"]
    assert split_side("<b>Al</b>") == ["<b>Al</b>"]
    assert split_side("Mr & Mrs Lee & Bo", {"Mr & Mrs Lee"}.__contains__) == ["Mr & Mrs Lee", "Bo"]


@pytest.mark.parametrize(
    ("name", "alike"),
    [
        *((name, True) for name in ("Bob S.", "B. Smith", "Bob", "Smith, Bob", "Robert Smith")),
        *((name, True) for name in ("Bob Smtih", "Bob Smyth", "Böb Smith", "Bob A. Smith")),
        *((name, False) for name in ("Bob Stone", "Bea Smith", "Bob T.", "Bob Smith 2")),
    ],
)
def test_other_spellings_of_bob_smith(name, alike):
    one_way, other_way = Lookalikes(), Lookalikes()
    one_way.add("Bob Smith")
    other_way.add(name)

    assert one_way.of(name) == ["Bob Smith"] * alike
    assert other_way.of("Bob Smith") == [name] * alike


def test_a_short_name_is_doubted_only_for_a_letter_more_or_less():
    lookalikes = Lookalikes()
    for name in ("Ann", "John", "Dan"):
        lookalikes.add(name)

    assert [lookalikes.of(name) for name in ("Anne", "Jon", "Don")] == [["Ann"], ["John"], []]
