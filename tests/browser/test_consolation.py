import pytest
from playwright.sync_api import expect

from tests.browser.pages import fits, press
from tests.browser.test_tournament import Director
from tests.leagues.knockouts.scenes import planned


@pytest.mark.drill
def test_a_director_adds_a_consolation_leaves_a_pair_out_and_runs_it_from_the_desk(
    club, owner, desktop, phone, sign_in, axe
):
    main = planned(club, 6, tables=2)
    cup, director = main.competition, Director(desktop)
    sign_in(desktop, owner)
    sign_in(phone, owner)
    desktop.goto(cup.url("manage-bracket"))
    desktop.get_by_label("For those who lose their first match").check()
    press(desktop, "Save format")
    expect(desktop.locator("main")).to_contain_text("Everyone is sure of 2 games")
    press(desktop, "Start the bracket")
    expect(director.at_tables()).to_have_count(2)
    for match in (1, 2):
        director.score(match, side=0)

    phone.goto(cup.url("manage"))
    press(phone, "Leave out of the consolation")
    phone.get_by_label("North 6 & South 6").check()
    assert fits(phone)
    assert axe(phone) == []
    press(phone, "Save")
    expect(phone.locator("main")).to_contain_text("Saved who plays")
    # Seeds 1 and 2 had byes, and lose their first matches.
    for match in (3, 4):
        director.score(match, side=1)

    expect(director.at_tables()).to_have_count(2)
    director.score(5, side=0)
    for match in (1, 3):
        desktop.locator(f"#at-tables > #match-2-{match}").get_by_text("Enter score").click()
        expect(desktop.get_by_role("spinbutton")).to_have_count(2)
        director.type_score(0)
    press(desktop, "See the final places")
    expect(desktop.locator("main")).to_contain_text("Consolation winner: North 1 & South 1")
    assert axe(desktop) == []
    phone.goto(cup.url("competition"))
    expect(phone.get_by_role("heading", name="Consolation final")).to_be_visible()
    assert fits(phone)
