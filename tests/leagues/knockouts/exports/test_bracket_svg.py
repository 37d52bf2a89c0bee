from xml.etree.ElementTree import fromstring

from leagues.knockouts.exports.bracket_svg import bracket_svg
from tests.leagues.formats.knockout_play import Knockout


def texts(bracket):
    return [each.text for each in fromstring(bracket_svg(bracket)).iterfind(".//{*}text")]


def test_the_picture_has_seeds_scores_byes_and_where_empty_slots_are_filled_from():
    shown = texts(Knockout(3, double=True).play(matches=1).bracket())

    assert {"Pair 1", "1", "bye", "11", "12", "Loser of match 2", "If needed"} <= set(shown)


def test_a_name_stays_text():
    assert "<script>&" in texts(Knockout(2).bracket(["<script>&\x00"]))


def test_long_names_take_a_line_each():
    shown = texts(Knockout(2).bracket(["Margaret O’Sullivan & Bartholomew Finch"]))

    assert {"Margaret O’Sullivan", "& Bartholomew Finch"} <= set(shown)
