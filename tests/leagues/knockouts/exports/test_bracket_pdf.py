import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from leagues.knockouts.exports.bracket_pdf import bracket_pdf
from tests.leagues.formats.knockout_play import Consolation, Knockout

NAMES = ["Zoë & Łukasz", "Νίκος & Ελένη", "Пётр & Оля", "<b>Ann</b> (1)"]


def pages(bracket, paper="letter"):
    return PdfReader(BytesIO(bracket_pdf(bracket, paper, club="Elks", dates="June 10, 2026"))).pages


@pytest.mark.parametrize(("paper", "size"), [("letter", (612, 792)), ("a4", (595, 842))])
def test_thirteen_pairs_fit_one_sheet_with_their_names_as_written(paper, size):
    (page,) = pages(Knockout(13, third_place=True).bracket(NAMES), paper)

    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    assert [name for name in NAMES if name in page.extract_text()] == NAMES


def test_a_large_bracket_has_each_match_once_and_says_which_page_to_turn_to():
    texts = [page.extract_text() for page in pages(Knockout(64, double=True).bracket())]

    found = [
        (int(n), at) for at, text in enumerate(texts, 1) for n in re.findall(r"Match (\d+)", text)
    ]
    directions = {
        (int(n), int(at)) for n, at in re.findall(r"to (\d+), page (\d+)", "".join(texts))
    }
    assert sorted(number for number, _ in found) == list(range(1, 128))
    assert len(directions) > 32
    assert directions <= set(found)


def test_a_blank_bracket_has_no_names():
    main, consolation = pages(Consolation(Knockout(5).play()).play().with_main().blank())

    assert "Pair" not in main.extract_text() + consolation.extract_text()
    assert "Winner of match 1" in main.extract_text()
    assert "Loser of main match 1" in consolation.extract_text()


@pytest.mark.parametrize("paper", ["letter", "a4"])
@pytest.mark.parametrize("double", [False, True])
def test_sixteen_long_names_are_printed_whole_in_14_point_type(paper, double):
    names = ["Margaret O’Sullivan & Bartholomew Finch"] * 16
    sizes = []

    def note(text, _, __, ___, size):
        if "Margaret O’Sullivan" in text or "Bartholomew Finch" in text:
            sizes.append(size)

    for page in pages(Knockout(16, double=double).play().bracket(names), paper):
        assert "…" not in page.extract_text(visitor_text=note)
    assert min(sizes) >= 14


def test_it_names_the_club_the_date_and_the_final_places_of_both_brackets():
    bracket = Consolation(Knockout(4).play()).play().with_main()

    main, consolation = pages(bracket)

    assert "Elks" in main.extract_text()
    assert "June 10, 2026" in main.extract_text()
    places = [page.extract_text().split("Final places")[1].split() for page in (main, consolation)]
    assert [" ".join(words) for words in places] == [
        "1 Pair 1 2 Pair 2 3 Pair 3 3 Pair 4",
        "1 Pair 3 2 Pair 4",
    ]


def test_final_places_that_fit_one_sheet_are_not_split_over_two():
    drawn, places = (page.extract_text() for page in pages(Knockout(15).play().bracket()))

    assert "Final places" not in drawn
    assert places.split("Final places")[1].count("Pair") == 15


def test_a_forfeit_is_labelled_where_the_loser_plays_on():
    knockout = Knockout(4, double=True)
    knockout.record(1, 1, forfeited=True)

    text = pages(knockout.bracket())[0].extract_text()

    assert "Match 1 · Winners’ round 1 · Forfeit" in text
    assert re.search(r"Pair 4\s+forfeit", text)
    assert "Loser to 3" in text
