from datetime import timedelta

import pytest

from leagues.core.spreadsheets import Sheet, to_xlsx
from leagues.core.tonight import tonights_date
from leagues.fees.queries import treasurers_sheet
from leagues.fees.rates import NIGHTLY
from leagues.fees.services import set_fees
from leagues.models import Seat
from leagues.ranking.prizes import Stake
from tests.browser.pages import fits, press
from tests.cast import DESK
from tests.leagues.files.services.scenes import table

SHEET = (
    "Our season\n\nWhen\tUs\tWe got\tThem\tScore 2\n"
    "1/2/2026\tBob Smith & =1+1\t11\t<b>Al</b> & José\t(3)\n"
    "1/9/2026\tBob S. & =1+1\t40\t<b>Al</b> & José\t7\n"
)


@pytest.mark.drill
def test_an_organiser_pastes_a_season_settles_its_questions_and_undoes_it(
    phone, sign_in, axe, owner, club
):
    sign_in(phone, owner)
    phone.goto("/c/elks/manage/files/")
    phone.get_by_label("Results: game by game").check()
    phone.get_by_label("Or paste cells").fill(SHEET)
    phone.get_by_label("Name of the new competition").fill("Last year")
    assert axe(phone) == []
    phone.get_by_role("button", name="Preview").click()

    phone.get_by_label("Column C: We got").select_option("score 1")
    phone.get_by_role("button", name="Check again").click()
    phone.get_by_label("The month").check()
    phone.get_by_label("Accept row 5").check()
    phone.get_by_label("Who is Bob S.?").select_option("Bob Smith")
    assert axe(phone) == []
    assert fits(phone)
    phone.get_by_role("button", name="Check again").click()
    phone.get_by_role("button", name="Import", exact=True).click()

    assert "2 results added, 4 new players" in phone.get_by_role("status").inner_text()
    names = Seat.objects.values_list("player__name", flat=True)
    assert set(names) == {"Bob Smith", "=1+1", "<b>Al</b>", "José"}

    phone.get_by_role("link", name="Undo pasted text").click()
    phone.get_by_role("button", name="Undo the import").click()

    assert "Undid the import" in phone.get_by_role("status").inner_text()
    assert not club.players.exists()


@pytest.mark.drill
def test_a_half_seasons_workbook_becomes_a_league_under_way(phone, sign_in, axe, owner, club):
    last_week = tonights_date(club) - timedelta(days=4)
    first, second, third = (last_week + timedelta(weeks=n) for n in (-1, 0, 1))
    teams = ("Aces", "Kings", "Queens", "Jacks")
    roster = [(team, f"North {n}", f"South {n}") for n, team in enumerate(teams)]
    results = [
        (first, "Aces", 11, "Queens", 2),
        (first, "Kings", 11, "Jacks", 9),
        (second, "Kings", 11, "Queens", 0),
        (second, "Aces", 11, "Jacks", 10),
    ]
    book = to_xlsx(
        Sheet("Teams", ("team", "player 1", "player 2"), roster),
        Sheet("Results", ("date", "side 1", "score 1", "side 2", "score 2"), results),
    )
    sign_in(phone, owner)
    phone.goto("/c/elks/")

    press(phone, "Manage")
    press(phone, "Bring in your spreadsheet")
    file = {"name": "season.xlsx", "mimeType": "application/octet-stream", "buffer": book}
    phone.get_by_label("Choose a file").set_input_files(file)
    phone.get_by_label("Name of the new competition").fill("Winter")
    press(phone, "Preview")
    phone.get_by_text("2 matches are drawn").wait_for()
    assert phone.get_by_text("Not read").count() == 0
    assert fits(phone)
    assert axe(phone) == []
    press(phone, "Import")

    phone.get_by_text("Imported season.xlsx: 4 results added, 8 new players").wait_for()
    league = club.competitions.get()
    assert table(league, "won") == [("Kings", 2), ("Aces", 2), ("Jacks", 0), ("Queens", 0)]
    to_play = league.stages.get().matches.filter(status="ready")
    assert list(to_play.values_list("round__number", "night__date")) == [(3, third)] * 2
    stakes = {NIGHTLY: Stake(amount=500)}
    purse = set_fees(league, symbol="$", entry_fee=1000, night_fee=0, stakes=stakes, by=DESK)
    assert [str(payout.entry) for payout in treasurers_sheet(purse).payouts] == ["Aces", "Kings"]
