from leagues.matches.queries import list_matches
from leagues.matches.services.results import forfeit
from leagues.public.views.printables import seating_list
from tests.cast import DESK, PAIRS, scheduled, start
from tests.leagues.knockouts.scenes import match, started, win


def where(matches):
    lines = seating_list(list_matches(matches), {})
    return {line.name.split(" & ")[0]: line.table or line.no_table for line in lines}


def test_those_with_no_table_are_told_why(club):
    stage = started(club, 8, tables=1)
    win(stage, 1)
    forfeit(match(stage, 4), [1], by=DESK)

    assert where(stage.matches.filter(round__number=1)) == {
        "North 1": "won",
        "North 8": "lost",
        "North 3": "walkover",
        "North 4": "1",
        "North 5": "1",
        "North 2": "wait",
        "North 7": "wait",
    }


def test_a_bye_is_no_game(club):
    stage = scheduled(start(club, names=PAIRS[:3])).stages.get()

    assert sorted(where(stage.matches.filter(round__number=1)).values()) == ["1", "1", "no game"]
