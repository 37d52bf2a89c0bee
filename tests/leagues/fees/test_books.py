from datetime import timedelta
from io import BytesIO
from uuid import uuid4

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from leagues.backups.services.deleting import delete_competition
from leagues.backups.services.undeleting import undelete_competition
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import merge_players
from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.entries import replace_entry, update_entry, withdraw
from leagues.competitions.services.merging import merge_entries
from leagues.competitions.services.nights import call_off
from leagues.core.rosters import Roster
from leagues.fees import books
from leagues.fees.services import record_payment, set_own_fee, tick_paid
from leagues.fees.templatetags import paid_buttons
from leagues.matches.services.results import open_games, reset_match
from leagues.models import CashLine
from leagues.ranking.prizes import Stake
from scoring.engine import Refusal
from scoring.services import record_line
from tests.cast import DESK, FIRST_NIGHT, entry, meeting
from tests.leagues.fees.scenes import FEES, charge, offer, settle, sheet, won
from tests.leagues.scores import beat, play_round
from tests.page_forms import button_on
from tests.tabs import Tab

ANN, BEA, EVE, GUS = "Ann & Cal", "Bea & Dov", "Eve & Fay", "Gus & Hal"
WEEK = timedelta(weeks=1)


def dues_due(league):
    return {d.player.name: d.due for account in sheet(league).accounts for d in account.dues}


def test_each_player_owes_dues_once_and_can_pay_their_own(desk, club, league):
    charge(league)
    play_round(league.stages.get(), 1)
    purse, cal = charge(league, dues=10_00), club.players.get(name="Cal")

    desk.post(league.url("fee-account", 1), {"amount": "10", "day": FIRST_NIGHT, "player": cal.pk})
    tick_paid(purse, entry(league, BEA), FIRST_NIGHT, paid=True, by=DESK)
    update_entry(entry(league, BEA), Roster(("Bea", "Una")), by=DESK)
    replace_entry(entry(league, EVE), Roster(("Eve", "Zed")), by=DESK)
    set_own_fee(purse, entry(league, GUS), 0, by=DESK)

    assert dues_due(league) == {
        **dict.fromkeys(["Ann", "Una", "Eve", "Fay", "Zed"], 10_00),
        **dict.fromkeys(["Cal", "Bea", "Dov"], 0),
    }
    assert sheet(league).due == 50_00
    assert "Ann: $10.00 of dues" in desk.get(league.url("fees")).text


def test_raised_dues_leave_those_who_have_come(league):
    charge(league, dues=10_00)
    beat(league, ANN, BEA)
    charge(league, dues=15_00, starts=FIRST_NIGHT + 5 * WEEK)

    assert [account.owes for account in sheet(league).accounts] == [20_00, 20_00, 30_00, 30_00]


def test_shares_are_of_what_expenses_and_named_prizes_leave(desk, league):
    purse = charge(league, stakes={1: Stake(share=100_00)})
    record_payment(purse, entry(league, ANN), 100_00, FIRST_NIGHT, by=DESK)
    for sign, kind, amount in ((-1, "hall", "40"), (1, "raffle", "12.50")):
        line = {"sign": sign, "kind": kind, "amount": amount, "day": FIRST_NIGHT}
        desk.post(league.url("cash-line"), line)
    desk.post(league.url("add-prize"), {"kind": "by_hand", "name": "Good sport", "amount": "5"})
    beat(league, ANN, BEA)
    assert (won(league), sheet(league).left) == ([("1st", ANN, 67_50)], 5_00)

    given = {
        "kind": "by_hand",
        "name": "Good sport",
        "amount": "5",
        "winner": entry(league, GUS).pk,
    }
    desk.post(league.url("named-prize", purse.named_prizes.get().pk), given)

    assert won(league) == [("1st", ANN, 67_50), ("Good sport", GUS, 5_00)]


def test_named_prizes_follow_the_results_and_ties_share(league):
    charge(league)
    for kind in ("low_score", "high_game", "most_sets"):
        offer(league, kind, 5_01)
    assert won(league) == []
    beat(league, ANN, BEA, (13, -30))
    beat(league, EVE, GUS, (13, 0))
    assert won(league) == [
        ("Low score", BEA, 5_01),
        ("High game", ANN, 2_51),
        ("High game", EVE, 2_50),
    ]

    game = open_games(meeting(league, ANN, GUS))[0].game
    setter = game.sides[0][0]
    while not game.winners:
        line = {"bidder": setter, "bid": 4, "taken": [0, 4]}
        record_line(game, line, line_id=uuid4(), after=game.last, by=DESK)
        game.refresh_from_db()

    assert won(league)[-1] == ("Most sets", " & ".join(game.sides[0]), 5_01)


def test_a_correction_shows_the_difference_and_moves_no_money(desk, league):
    purse = charge(league, stakes={1: Stake(20_00)})
    record_payment(purse, entry(league, ANN), 50_00, FIRST_NIGHT, by=DESK)
    match = beat(league, ANN, BEA)
    stale = button_on(desk.get(league.url("fees")), "pay-prize")
    settle(league)
    reset_match(match, by=DESK)
    beat(league, BEA, ANN)

    now = sheet(league)
    assert [(p.entry.name, p.amount, p.paid) for p in now.payouts] == [
        (BEA, 20_00, 0),
        (ANN, 0, 20_00),
    ]
    assert (now.cash, now.to_pay, now.overpaid, now.left) == (30_00, 20_00, 20_00, 10_00)
    assert now.accounts[0].paid == 50_00
    page = desk.post(
        stale.address, stale.fields, headers={"Referer": league.url("fees")}, follow=True
    ).text
    assert "Nothing was recorded" in page
    assert "Was paid $20.00, now wins $0.00" in page

    settle(league)
    assert (won(league), sheet(league).left) == ([("1st", BEA, 20_00)], 30_00)
    paid = entry(league, BEA).payments.get()
    assert "1st, $20.00" in desk.get(league.url("fee-account", 2)).text
    desk.post(league.url("strike-out", 2, paid.pk))
    assert sheet(league).to_pay == 20_00


def test_the_pot_rolls_on_until_it_is_won_and_later_nights_leave_that_win(desk, league):
    charge(league, night_fee=2_00, pot=Stake(share=25_00))
    for number in (1, 2):
        play_round(league.stages.get(), number)
    assert (won(league), sheet(league).rolling_pot) == ([], 4_00)

    desk.post(league.url("pot-won"), {"winner": entry(league, EVE).pk, "date": FIRST_NIGHT + WEEK})
    play_round(league.stages.get(), 3)

    assert (won(league), sheet(league).rolling_pot) == ([("Rolling pot, Jan 13", EVE, 4_00)], 2_00)


def test_next_season_has_the_terms_and_opens_with_what_is_carried_over(desk, league):
    terms = {"entry_fee": 5_00, "dues": 1_00, "pot": Stake(3_00), "stakes": {1: Stake(share=50_00)}}
    purse = charge(league, **terms)
    record_payment(purse, entry(league, ANN), 47_00, FIRST_NIGHT, by=DESK)
    offer(league, "by_hand", 4_00, winner=entry(league, GUS))
    beat(league, ANN, BEA)
    spring = copy_competition(league, "Spring", by=DESK)
    assert (sheet(spring).owed, sheet(spring).cash, won(spring)) == (28_00, 0, [])
    assert list(spring.purse.named_prizes.values_list("amount", "winner")) == [(4_00, None)]
    before = won(league)

    form = {"into": spring.pk, "amount": "20", "with_pot": "on"}
    desk.post(league.url("carry-over"), form)
    assert "has only $0.00" in desk.post(league.url("carry-over"), form).text

    old, new = sheet(league), sheet(spring)
    assert (won(league), old.left, old.rolling_pot, old.cash) == (before, 0, 0, 24_00)
    assert (new.cash, new.rolling_pot, new.left) == (23_00, 3_00, 20_00)
    desk.post(spring.url("strike-line", new.lines[0].pk))
    assert (CashLine.objects.count(), sheet(league).left) == (0, 20_00)


def test_merging_erasing_and_a_backup_reach_the_books(club, league):
    purse, ann = charge(league, dues=10_00), club.players.get(name="Ann")
    record_payment(purse, entry(league, ANN), 10_00, FIRST_NIGHT, player=ann, by=DESK)
    books.add_cash_line(purse, "donation", 9_00, FIRST_NIGHT, "From Annabel Lee", by=DESK)
    offer(league, "by_hand", 3_00, name="Annabel Lee Cup", winner=entry(league, GUS))
    settle(league)

    merge_entries(entry(league, GUS), into=entry(league, EVE), by=DESK)
    merge_players(ann, into=(lee := club.players.create(name="Annabel Lee")), by=DESK)
    assert lee.payments.count() == 1
    erase_player(lee, replace=[match.id for match in matches_to_decide(lee)], by=DESK)
    delete_competition(league, by=DESK)
    back = undelete_competition(club.safety_copies.get(), club, by=DESK)

    now = sheet(back)
    assert [(p.reason, p.entry.name, p.amount, p.paid) for p in now.payouts] == [
        ("Former player 1 Cup", EVE, 3_00, 3_00)
    ]
    assert now.accounts[2].prize_payments.get().reason == "Former player 1 Cup"
    assert (now.lines[0].note, dues_due(back)["Former player 1"]) == ("From Former player 1", 0)


def test_the_statement_keeps_text_as_text(desk, league):
    purse, note = charge(league, dues=1_00), '=1+1 <b>Zoë</b> & <img src="x"/>'
    books.add_cash_line(purse, "hall", -1234_50, FIRST_NIGHT, note, by=DESK)
    offer(league, "by_hand", 3_00, name="=SUM(A1)", winner=entry(league, GUS))

    pdf, xlsx = (desk.get(league.url("fee-statement", kind)).content for kind in ("pdf", "xlsx"))

    text = " ".join(" ".join(p.extract_text() for p in PdfReader(BytesIO(pdf)).pages).split())
    assert f"Hall: {note} $0.00 $1,234.50" in text
    tab = CalamineWorkbook.from_filelike(BytesIO(xlsx)).get_sheet_by_name
    assert tab("Prizes").to_python()[1] == [GUS, "=SUM(A1)", 3, 0, 3, 0]
    assert tab("Balance").to_python()[-1] == ["Left with the club", -1237.5]


@pytest.mark.parametrize("path", ["", "statement.pdf", "statement.xlsx"])
def test_only_organisers_read_the_books(api, api_as, outsider, league, path):
    charge(league)

    assert api.get(FEES + path).status_code == 401
    assert api_as(outsider).get(FEES + path).status_code == 403


def test_the_api_keeps_the_books(api_as, owner, club, league):
    api = api_as(owner)

    def send(method, path, status, **body):
        answer = getattr(api, method)(FEES + path, body, format="json")
        assert answer.status_code == status, answer.text
        return answer.json() if status != 204 else None

    send("patch", "", 200, dues=500, pot={"amount": 100})
    assert send("patch", "", 200, entry_fee=1)["pot"] == {"amount": 100, "share": 0}
    copy_competition(league, "Spring", by=DESK)
    cal = club.players.get(name="Cal").pk
    send("post", "2/payments/", 400, amount=500, player=cal)
    account = send("post", "1/payments/", 201, amount=500, player=cal)
    assert [each["paid"] for each in account["dues"]] == [0, 500]
    line = send("post", "cash/", 201, category="cards", amount=-50)
    send("post", "prizes/", 400, won_by="first_half", amount=200)
    send("post", "prizes/", 400, won_by="pot", winner=2, date="2100-01-01")
    prize = send("post", "prizes/", 201, won_by="by_hand", amount=200, winner=None)
    assert send("patch", f"prizes/{prize['id']}/", 200, winner=3)["winner"] == 3
    [payout] = send("get", "", 200)["payouts"]
    send("post", "3/prizes/", 201, key=payout["key"], amount=200)
    send("post", "3/prizes/", 400, key=payout["key"], amount=200)
    send("delete", f"prizes/{prize['id']}/", 204)
    send("delete", f"cash/{line['id']}/", 204)
    send("post", "carry-over/", 400, into="winter", amount=100)
    send("post", "carry-over/", 204, into="spring", amount=100)

    now = send("get", "", 200)
    assert [now[key] for key in ("paid", "cash", "overpaid", "left")] == [500, 200, 200, 200]
    assert len(send("get", "3/", 200)["prize_payments"]) == 1


def test_a_night_cannot_give_away_more_than_its_fees(league):
    with pytest.raises(Refusal, match="over 100%"):
        charge(league, night_fee=100, pot=Stake(share=60_00), stakes={0: Stake(share=50_00)})


def test_a_night_that_is_called_off_after_check_in_is_not_billed(league):
    tick_paid(charge(league, night_fee=2_00), entry(league, ANN), FIRST_NIGHT, paid=True, by=DESK)

    call_off(league.nights.first(), "The power went", by=DESK)

    account = sheet(league).accounts[0]
    assert (account.due, account.due_at_check_in(FIRST_NIGHT + WEEK)) == (-2_00, 0)


def test_dues_stay_where_they_were_paid_when_a_player_joins_an_older_pair(league, set_day):
    set_day(FIRST_NIGHT)
    purse = charge(league, dues=10_00)
    for name in (ANN, GUS):
        tick_paid(purse, entry(league, name), FIRST_NIGHT, paid=True, by=DESK)
    play_round(league.stages.get(), 1)
    set_day(FIRST_NIGHT + WEEK)

    withdraw(entry(league, GUS), by=DESK)
    update_entry(entry(league, ANN), Roster(("Ann", "Gus")), by=DESK)

    assert [account.due for account in sheet(league).accounts] == [0, 20_00, 20_00, 0]


def test_one_players_dues_can_be_waived_once_and_no_money_moves(desk, api_as, owner, club, league):
    purse, cal = charge(league, entry_fee=5_00, dues=10_00), club.players.get(name="Cal")
    first, stale = (Tab(desk, league.url("fee-account", 1)) for _ in range(2))

    for tab in (first, stale):
        page = tab.send("waived", amount="10", player=cal.pk, waived="on").response.text

    assert "Up to $0.00 can be waived" in page
    assert (sheet(league).accounts[0].owes, sheet(league).cash) == (15_00, 0)
    assert (dues_due(league)["Ann"], dues_due(league)["Cal"]) == (10_00, 0)
    tick_paid(purse, entry(league, ANN), FIRST_NIGHT, paid=True, by=DESK)
    for amount, status in ((-1, 400), (3_00, 201)):
        body = {"amount": amount, "waived": True}
        assert api_as(owner).post(f"{FEES}2/payments/", body, format="json").status_code == status
    assert [account.due for account in sheet(league).accounts] == [0, 22_00, 25_00, 25_00]
    xlsx = BytesIO(desk.get(league.url("fee-statement", "xlsx")).content)
    payments = CalamineWorkbook.from_filelike(xlsx).get_sheet_by_name("Payments").to_python()
    assert payments[-1][-2:] == [13, 15]
    desk.post(league.url("strike-out", 1, cal.payments.get().pk))
    assert sheet(league).accounts[0].due == 10_00


def test_a_tick_records_only_the_amount_that_it_showed(desk, league):
    purse, ann = charge(league, dues=10_00), entry(league, ANN)
    shown = paid_buttons(league, FIRST_NIGHT)[ann.pk]
    record_payment(purse, ann, 10_00, FIRST_NIGHT, by=DESK)

    assert "$10.00 is due now" in desk.post(shown.address, follow=True).text
    assert sheet(league).cash == 10_00
    desk.post(paid_buttons(league, FIRST_NIGHT)[ann.pk].address)
    assert sheet(league).cash == 20_00
