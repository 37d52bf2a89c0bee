from datetime import date

import pytest

from leagues.competitions.forms import RankingForm
from leagues.ranking.settings import Award, Measure, RankingSettings, TieBreak

UNUSUAL = RankingSettings(
    measure=Measure.LEAGUE_POINTS,
    tie_breaks=tuple(reversed(TieBreak)),
    wins_count="games",
    win=3,
    draw=0.5,
    loss=-1,
    bye=Award(score="fixed", points=0, result="draw"),
    sit_out=Award(score="average"),
    drop_worst=2,
    minimum_games=5,
    halves=True,
    second_half_starts=date(2026, 2, 3),
)


def answers(settings, **changes):
    shown = {field.name: field.value() for field in RankingForm(settings=settings)}
    return {name: value for name, value in (shown | changes).items() if value is not None}


@pytest.mark.parametrize("settings", [RankingSettings(), UNUSUAL])
def test_saving_the_form_as_it_is_shown_changes_nothing(settings):
    form = RankingForm(answers(settings), settings=RankingSettings(drop_worst=9))

    assert form.is_valid(), form.errors
    assert form.settings == settings


def test_every_question_is_on_the_page():
    form = RankingForm(settings=UNUSUAL)
    page = str(form)

    assert [name for name in form.fields if f'name="{name}"' not in page] == []


def test_a_gap_among_the_tie_breaks_is_closed():
    form = RankingForm(answers(RankingSettings(), tie_break_2=""), settings=RankingSettings())

    assert form.is_valid()
    assert form.settings.tie_breaks == ("head_to_head", "points_for", "by_hand")


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"tie_break_3": "head_to_head"}, "tie_break_3", "already used above"),
        ({"bye_score": "fixed"}, "bye_points", "how many points"),
        ({"bye_score": "fixed", "bye_points": "many"}, "bye_points", "whole number"),
        ({"draw": "0.3"}, "draw", "whole or half points"),
        ({"draw": "1e-10"}, "draw", "whole or half points"),
        ({"drop_worst": "-1"}, "drop_worst", "greater than or equal to 0"),
    ],
)
def test_a_bad_answer_is_named_and_the_settings_are_kept(changes, field, message):
    form = RankingForm(answers(RankingSettings(), **changes), settings=UNUSUAL)

    assert list(form.errors) == [field]
    assert message in form.errors[field][0]
    assert form.settings == UNUSUAL
