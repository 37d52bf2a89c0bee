import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from leagues.knockouts.exports.bracket_pdf import bracket_pdf
from tests.leagues.formats.knockout_play import Knockout

NAMES = ["Zoë & Łukasz", "Νίκος & Ελένη", "Пётр & Оля", "<b>Ann</b> (1)"]


def pages(bracket, paper="letter"):
    return PdfReader(BytesIO(bracket_pdf(bracket, paper))).pages


@pytest.mark.parametrize(("paper", "size"), [("letter", (792, 612)), ("a4", (842, 595))])
def test_thirteen_pairs_fit_one_sheet_with_their_names_as_written(paper, size):
    (page,) = pages(Knockout(13, double=True).bracket(NAMES), paper)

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
    (page,) = pages(Knockout(5).play().bracket().blank())

    assert "Pair" not in page.extract_text()
    assert "Winner of match 1" in page.extract_text()
