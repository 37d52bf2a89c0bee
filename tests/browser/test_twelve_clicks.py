"""From the first-account page to a printed season, counting the clicks that the browser saw.

Entering a field costs a click, unless the page has already put the cursor there. Tab and Enter
are never used. Typing and pasting are free, and the browser's Back button costs a click.
"""

from io import BytesIO

from playwright.sync_api import expect
from pypdf import PdfReader

from pitchleague.accounts.signup import first_organiser_path
from tests.cast import pairs
from tests.conftest import PASSWORD


def test_fourteen_pairs_have_a_schedule_and_table_cards_in_twelve_clicks(new_page, site):
    page, clicks = new_page({"width": 1280, "height": 800}, locale="en-US"), []
    page.on("console", lambda said: said.text.startswith("click") and clicks.append(said.text))
    page.add_init_script(
        "addEventListener('mousedown', (e) => console.log('click', e.target.name || e.target.text))"
    )

    def click(role, name):
        page.get_by_role(role, name=name, exact=True).click()

    def type_where_the_cursor_is(label, text):
        expect(page.get_by_label(label)).to_be_focused()
        page.keyboard.insert_text(text)

    def enter(label, text):
        page.get_by_label(label, exact=True).click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(text)

    page.goto(first_organiser_path())
    type_where_the_cursor_is("Your name", "Olive")
    enter("Email", "olive@example.org")
    enter("Password", PASSWORD)
    click("button", "Make my account")
    type_where_the_cursor_is("Club name", "Elks")
    click("button", "Start the club")
    click("link", "Weekly league")
    enter("Name", "Winter")
    enter("Who plays", "\n".join(pairs(14)))
    page.get_by_label("First night").click(position={"x": 18, "y": 20})  # On the month.
    page.keyboard.type("03022099")
    click("button", "Create")
    click("link", "Print the schedule")
    expect(page.get_by_role("heading", name="Winter: schedule")).to_be_visible()
    expect(page.locator("main")).to_contain_text("Round 13")
    expect(page.locator("main")).to_contain_text("Mar 2")
    expect(page.get_by_role("button", name="Print")).to_be_visible()
    page.go_back()
    clicks.append("Back")
    with page.expect_response("**/print.pdf") as printed:
        click("link", "Print the table cards")

    assert len(clicks) == 12, clicks
    cookies = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    address = printed.value.url.replace(site.url, site.secure_url)
    cards = page.request.get(address, headers={"Cookie": cookies}).body()
    assert "Table 7" in "".join(sheet.extract_text() for sheet in PdfReader(BytesIO(cards)).pages)
