import pytest
from django.urls import reverse

from leagues.competitions.services.stages import set_ranking
from leagues.ranking.settings import RankingSettings
from leagues.standings.queries import standings_for
from tests.cast import DESK, PAIRS
from tests.leagues.pages import text_of
from tests.leagues.scores import beat

ANN, BEA, EVE, GUS = PAIRS
BEA_FIRST = {"tie": "1 2", "place_1": 2, "place_2": 1}


@pytest.fixture
def page(league):
    """The ties page, while the first two pairs share first place."""
    beat(league, ANN, GUS)
    beat(league, BEA, EVE)
    return reverse("manage-ties", args=league.address)


def top_two(league):
    table = standings_for(league.stages.get())
    return [(table.names[row.entry], row.rank) for row in table.rows[:2]]


@pytest.mark.parametrize("ranking", [RankingSettings(), RankingSettings(tie_breaks=())])
def test_an_organiser_decides_a_tie_and_the_table_and_log_say_so(desk, league, page, ranking):
    set_ranking(league.stages.get(), ranking, by=DESK)

    desk.post(page, BEA_FIRST)

    assert top_two(league) == [(BEA, 1), (ANN, 2)]
    assert "The organiser put " in text_of(desk.get(league.get_absolute_url()))
    assert str(league.changes.first()) == f"Decided a tie: {BEA}, then {ANN}."


def test_a_decision_can_be_taken_back(desk, league, page):
    desk.post(page, BEA_FIRST)

    desk.post(page, {"undo": "2 1"})

    assert top_two(league) == [(ANN, 1), (BEA, 1)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"place_1": 1}, "Give each of them a different place."),
        ({"place_1": 3}, "less than or equal to 2"),
        ({"tie": "1 2 3"}, "no longer share a place"),
    ],
)
def test_a_bad_or_late_decision_is_refused(desk, league, page, change, message):
    response = desk.post(page, BEA_FIRST | change, follow=True)

    assert message in text_of(response)
    assert top_two(league) == [(ANN, 1), (BEA, 1)]
