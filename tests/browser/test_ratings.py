from playwright.sync_api import expect

from leagues.ratings.services import catch_up
from tests.browser.pages import fits
from tests.leagues.ratings.past_games import add_sheets
from tests.leagues.ratings.statistics.small_season import SEASON


def test_a_player_finds_their_rating_and_statistics_on_a_small_phone(new_page, axe, club):
    add_sheets(club, SEASON)
    catch_up(club.pk)
    page = new_page({"width": 320, "height": 640})

    page.goto("/c/elks/statistics/")
    assert (fits(page), axe(page)) == (True, [])
    page.get_by_role("link", name="Ratings", exact=True).click()
    assert (fits(page), axe(page)) == (True, [])
    page.get_by_role("link", name="Ann", exact=True).click()
    expect(page.get_by_role("img", name="The rating over time")).to_be_visible()
    page.get_by_text("The chart as a table").click()
    expect(page.get_by_role("row", name="Jan 10, 2025").first).to_be_visible()
    assert (fits(page), axe(page)) == (True, [])


def test_a_recap_can_be_copied_over_plain_http(phone, axe, club):
    add_sheets(club, SEASON)
    phone.goto("/c/elks/open-play/statistics/")
    phone.get_by_role("link", name="Jan 10, 2025").click()
    assert axe(phone) == []

    phone.get_by_role("button", name="Copy the message").click()

    expect(phone.get_by_role("button", name="Copied")).to_be_visible()
    phone.goto("/account/sign-in/")
    phone.get_by_label("Email").press("Control+V")
    assert "Dov shot the moon in hearts and made it." in phone.get_by_label("Email").input_value()


def test_the_counts_of_a_long_career_stay_on_one_line(desktop, club):
    add_sheets(club, SEASON)
    desktop.goto(club.url("player", club.players.get(name="Ann").pk))

    lines = desktop.locator(".by-trump").first.evaluate("""(table) => {
      const counts = [...table.querySelectorAll("small")];
      for (const count of counts) count.textContent = "1234 of 5678";
      return counts.map((count) => {
        const text = new Range();
        text.selectNodeContents(count);
        return text.getClientRects().length;
      });
    }""")

    assert set(lines) == {1}
    assert fits(desktop)
