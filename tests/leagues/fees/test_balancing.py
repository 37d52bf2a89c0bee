"""Random seasons, checked after each step against a cash box that the test keeps by itself."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from django.db.models import Sum

from leagues.competitions.services import entries
from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.merging import merge_entries
from leagues.competitions.services.nights import call_off
from leagues.competitions.services.stages import set_ranking
from leagues.core.rosters import Roster
from leagues.fees import books
from leagues.fees.services import record_payment
from leagues.matches.services.results import enter_score, reset_match
from leagues.ranking.prizes import Stake
from leagues.ranking.settings import RankingSettings
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.fees.scenes import charge, offer, sheet

ENTRY, NIGHT, DUES, POT = 10_01, 2_03, 3_07, 1_01
SHARES = {1: Stake(share=50_01), 2: Stake(share=33_33), 3: Stake(share=16_66)}
NAMED = {"low_score": 3_01, "high_game": 2_03, "first_half": 5_05, "second_half": 5_07}


class Season:
    def __init__(self, club, luck):
        self.luck, self.today, self.newcomers = luck, FIRST_NIGHT, 0
        self.league = league = scheduled(start(club, names=pairs(5)), cycles=2)
        self.stage = league.stages.get()
        set_ranking(self.stage, RankingSettings(halves=True), by=DESK)
        stakes = SHARES | {0: Stake(share=33_33)}
        terms = {"entry_fee": ENTRY, "night_fee": NIGHT, "dues": DUES, "pot": Stake(POT)}
        self.purse = charge(league, **terms, stakes=stakes)
        for kind, amount in NAMED.items():
            offer(league, kind, amount)
        self.next = copy_competition(league, "Spring", by=DESK)
        # Cents that changed hands, and the date and entries of each match that has a score.
        self.paid_in, self.paid_out, self.other, self.carried = Counter(), Counter(), 0, 0
        self.played = {}

    def anyone(self):
        return self.luck.choice(list(self.league.entries.all()))

    def new_pair(self):
        self.newcomers += 1
        return Roster((f"East {self.newcomers}", f"West {self.newcomers}"))

    def score(self, match):
        enter_score(match, self.luck.sample([11, self.luck.choice([3, 7])], 2), by=DESK)
        who = set(match.sides.values_list("entries", flat=True))
        self.played[match.pk] = match.night.date, who

    def play_tonight(self):
        for match in self.stage.matches.filter(night__date=self.today, status="ready"):
            self.score(match)

    def take_a_payment(self):
        who, cents = self.anyone(), self.luck.randint(-5_00, 90_00) or 1
        record_payment(self.purse, who, cents, self.today, by=DESK)
        self.paid_in[who.pk] += cents

    def write_a_line(self):
        cents = self.luck.randint(-20_00, 30_00) or 1
        books.add_cash_line(self.purse, "other", cents, self.today, by=DESK)
        self.other += cents

    def pay_prizes(self):
        unsettled = [each for each in sheet(self.league).payouts if each.to_pay]
        for each in self.luck.sample(unsettled, min(len(unsettled), 2)):
            books.pay_prize(self.purse, each.entry, each.key, each.to_pay, by=DESK)
            self.paid_out[each.entry.pk] += each.to_pay

    def award_the_pot(self):
        offer(self.league, "pot", winner=self.anyone(), date=self.today)

    def carry_over(self):
        cents = max(sheet(self.league).left // 2, 0)
        books.carry_over(self.league, self.next, cents, by=DESK)
        self.carried += cents

    def correct(self):
        if not self.played:
            raise Refusal("Nothing to correct.")
        match = self.stage.matches.get(pk=self.luck.choice(list(self.played)))
        reset_match(match, by=DESK)
        del self.played[match.pk]
        self.score(self.stage.matches.get(pk=match.pk))

    def enter_late(self):
        entries.add_entries(self.league, [self.new_pair()], by=DESK)

    def withdraw(self):
        entries.withdraw(self.anyone(), void_results=self.luck.random() < 0.3, by=DESK)

    def replace(self):
        entries.replace_entry(self.anyone(), self.new_pair(), by=DESK)

    def call_off(self):
        if not (night := self.league.nights.filter(date__gt=self.today).first()):
            raise Refusal("No night to call off.")
        call_off(night, by=DESK)

    def merge(self):
        duplicate, into = self.league.entries.last(), self.anyone()
        gone = duplicate.pk
        merge_entries(duplicate, into=into, by=DESK)
        for book in (self.paid_in, self.paid_out):
            book[into.pk] += book.pop(gone, 0)
        for _, who in self.played.values():
            if gone in who:
                who ^= {gone, into.pk}

    def check(self):
        now, paid_out = sheet(self.league), Counter()
        for account in now.accounts:
            nights = {day for day, who in self.played.values() if account.entry.pk in who}
            assert account.owes == ENTRY + 2 * DUES + NIGHT * len(nights)
            assert account.paid == self.paid_in[account.entry.pk]
        for payout in now.payouts:
            paid_out[payout.entry.pk] += payout.paid
        assert paid_out == self.paid_out
        taken = self.paid_in.total() + self.other
        assert now.cash == taken - self.paid_out.total() - self.carried
        assert (
            self.next.purse.cash_lines.aggregate(all=Sum("amount", default=0))["all"]
            == self.carried
        )
        prizes = sum(payout.amount for payout in now.payouts)
        assert taken - self.carried == prizes + now.overpaid + now.rolling_pot + now.left
        running = 0
        for _, cents, is_total in now.balance():
            assert running == cents or not is_total
            running += 0 if is_total else cents

        def prizes(start):
            return sum(each.amount for each in now.payouts if each.key.startswith(start))

        pot, nights = prizes("pot-") + now.rolling_pot, {day for day, _ in self.played.values()}
        with_winner = {each.key for each in now.payouts if each.amount and "night-" in each.key}
        assert pot == POT * len(with_winner) <= POT * len(nights)
        shared = max(taken - pot - prizes("night-") - sum(NAMED.values()), 0)
        has_three_places = sum(e.key == "place" and e.amount > 0 for e in now.payouts) > 2
        assert prizes("place") == shared if has_three_places else prizes("place") <= shared


MONEY = ["take_a_payment", "write_a_line", "pay_prizes", "award_the_pot", "carry_over"]
CHANGES = ["correct", "enter_late", "withdraw", "replace", "call_off", "merge"]


def play(club, set_day, seed, weeks):
    """Gives the actions that were accepted."""
    set_day(FIRST_NIGHT)
    luck, accepted = Random(seed), set()
    season = Season(club, luck)
    for week in range(weeks):
        season.today = FIRST_NIGHT + timedelta(weeks=week)
        set_day(season.today)
        season.play_tonight()
        for action in ("take_a_payment", *luck.sample(MONEY, 3), *luck.sample(CHANGES, 3)):
            with suppress(Refusal):
                getattr(season, action)()
                accepted.add(action)
            season.check()
    return accepted


def test_the_books_balance_in_the_first_week(club, set_day):
    assert "take_a_payment" in play(club, set_day, seed=1, weeks=1)


@pytest.mark.drill
def test_the_books_balance_to_the_cent(club, set_day):
    assert play(club, set_day, seed=1, weeks=6) == {*MONEY, *CHANGES}


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(2, 12))
def test_the_books_balance_in_longer_seasons(club, set_day, seed):
    assert play(club, set_day, seed, weeks=10) >= {"pay_prizes", "correct"}
