import pytest


def test_an_address_alone_gives_the_full_chart(client):
    page = client.get("/chart/?count=12").text

    assert "partners exactly once and opponents exactly twice" in page
    assert page.count("<h2>Round") == 11


def test_names_take_the_place_of_numbers_and_stay_text(client):
    page = client.post("/chart/", {"names": "<b>Ann\n\nBea\nCal\nDov\n", "rounds": 1}).text

    assert "Changing partners for 4 players" in page
    assert "Dov &amp; &lt;b&gt;Ann" in page


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"count": 3}, "A table needs 4 players"),
        ({"count": 201}, "less than or equal to 200"),
        ({"rounds": 2}, "Say how many are playing"),
        ({"count": 2, "names": "a\nb\nc"}, "You gave 3 names"),
        ({"names": "a\n" * 201}, "up to 200 names"),
    ],
)
def test_a_chart_that_cannot_be_made_says_what_to_change(client, asked, message):
    page = client.post("/chart/", asked).text

    assert message in page
    assert "<h2>Round" not in page
