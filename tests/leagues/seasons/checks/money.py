"""What is owed, paid and won equals the model's, to the cent."""

import pytest

from tests.leagues.seasons.checks.bracket import still_in, still_in_the_consolation
from tests.leagues.seasons.model_money import attendance
from tests.leagues.seasons.model_table import credits_of, nights_with_a_winner, score


def check_accounts(season):
    model, books = season.model, season.model.books
    attended, expected = attendance(model, season.rows), {}
    for entry in model.rosters:
        nights = {day for day, own in attended if own == entry}
        expected[entry] = nights, books.owes(entry, nights, model.today), books.paid(entry)
    accounts = season.shown.sheet.accounts
    assert {each.entry.pk: (each.nights, each.owes, each.paid) for each in accounts} == expected


def check_prizes(season):
    model, shown = season.model, season.shown
    attended, nightly = attendance(model, season.rows), 0
    credits = credits_of(model, season.rows) if model.first_kind != "bracket" else []
    played = [
        c for c in credits if c.games or c.lacks_a_score or (c.day, c.entry) in model.night_totals
    ]
    for day in sorted({credit.day for credit in played} & nights_with_a_winner(model, season.rows)):
        tonight, won = [credit for credit in credits if credit.day == day], shown.prizes_of(day)
        scores = {
            entry: score(model, [credit for credit in tonight if credit.entry == entry])
            for entry in {credit.entry for credit in played if credit.day == day}
        }
        prize = model.books.nightly_prize(day, sum(night == day for night, _ in attended))
        assert sum(won.values()) == prize, day
        assert all(
            scores[entry] == pytest.approx(max(scores.values()), abs=1e-4) for entry in won
        ), day
        nightly += prize

    places = [each for each in shown.sheet.payouts if not each.reason.startswith("Night")]
    assert sum(each.amount for each in shown.sheet.payouts if each not in places) == nightly
    assert sum(each.amount for each in places) <= max(shown.sheet.paid_in - nightly, 0)
    for first, reason in ((e.entry.pk, e.reason) for e in places if e.reason.startswith("1st")):
        if "consolation" in reason:
            assert still_in_the_consolation(season) <= {first}
        elif model.kind == "bracket":
            assert still_in(season) <= {first}
        else:
            assert shown.table[first].rank == 1
