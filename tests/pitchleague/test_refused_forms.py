"""tests/test_every_form.py has each form refused and sent again."""

from pitchleague.refilling import refill
from tests.reading import words

FORM = '<form method="post" action="save/"><input type="hidden" name="row" value="{}">{}</form>'


def test_opening_a_buttons_address_leads_to_its_page(desk, league):
    answer = desk.get("/c/elks/winter/manage/fees/off/?night=2026-01-06")

    assert answer["Location"] == "/c/elks/winter/manage/fees/?night=2026-01-06"


def test_posting_to_a_page_with_no_form_says_what_to_do(client, db):
    answer = client.post("/")

    assert (answer.status_code, "Go back, reload the page" in words(answer)) == (405, True)


def test_what_was_typed_goes_back_as_text_into_the_form_that_was_sent():
    blank = '<input name="a"><textarea name="b">old</textarea><input type="password" name="c">'
    filled = (
        '<input name="a" value="&quot;&gt;&lt;b&gt;">'
        '<textarea name="b">\n&lt;/textarea&gt;</textarea><input type="password" name="c">'
    )
    typed = {"row": ["2"], "a": ['"><b>'], "b": ["</textarea>"], "c": ["secret"]}
    page = f"{FORM.format(1, blank)}<details>{FORM.format(2, blank)}</details>"

    assert refill(page, "/list/", "/list/save/", typed) == (
        f"{FORM.format(1, blank)}<details open>{FORM.format(2, filled)}</details>"
    )
