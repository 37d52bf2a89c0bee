from leagues.models import Seat
from tests.browser.pages import fits

SHEET = (
    "Our season\n\nWhen\tUs\tWe got\tThem\tScore 2\n"
    "1/2/2026\tBob Smith & =1+1\t11\t<b>Al</b> & José\t(3)\n"
    "1/9/2026\tBob S. & =1+1\t40\t<b>Al</b> & José\t7\n"
)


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
