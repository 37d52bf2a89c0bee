from xml.etree.ElementTree import fromstring

from leagues.knockouts.exports.bracket_svg import bracket_svg
from tests.leagues.formats.knockout_play import Consolation, Knockout


def texts(bracket):
    return [each.text for each in fromstring(bracket_svg(bracket)).iterfind(".//{*}text")]


def test_the_picture_has_seeds_scores_byes_and_where_empty_slots_are_filled_from():
    shown = texts(Knockout(3, double=True).play(matches=1).bracket())

    assert {"Pair 1", "1", "bye", "11", "12", "Loser of match 2", "If needed"} <= set(shown)


def test_a_consolation_is_drawn_under_the_main_bracket():
    shown = texts(Consolation(Knockout(5)).with_main())

    assert shown.index("Final") < shown.index("Consolation final")
    assert {"Loser of main match 1", "Seed 1, if first match lost"} <= set(shown)


def test_a_name_stays_text():
    assert "<script>&" in texts(Knockout(2).bracket(["<script>&\x00"]))


def test_long_names_take_a_line_each():
    shown = texts(Knockout(2).bracket(["Margaret O’Sullivan & Bartholomew Finch"]))

    assert {"Margaret O’Sullivan", "& Bartholomew Finch"} <= set(shown)
