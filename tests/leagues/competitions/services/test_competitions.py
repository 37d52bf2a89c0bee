import pytest

from leagues.backups.services.deleting import delete_competition
from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.stages import set_match_length, set_rules
from leagues.formats.deciding import Decide
from leagues.matches.services.results import enter_score, open_games
from leagues.models import Competition
from scoring.engine import PRESETS, Refusal, resolve_rules
from scoring.models import Game
from tests.cast import DESK, PAIRS, entry, start


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_where_points_decide_nothing_ends_a_game_early(preset):
    own = preset.rules.model_copy(update={"lose_on_sets": 3})
    rules = TEMPLATES["points-league"].fit(own, length=12, moon=15)
    assert rules.lose_on_sets is None

    assert (rules.target, rules.hands, rules.sweep) == (None, 12, "plain")
    assert rules.moon is None or (rules.moon.made, rules.moon.failed) == (15, 15)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Ann & Cal", "Bea"], "“Bea” is not a pair"),
        (["Ann & Cal", "Bea & ann"], "ann is entered twice"),
        (["Aces: Ann & Cal", "ACES: Bea & Dov"], "ACES is already in Winter"),
        (["Ann & " + "x" * 101], "at most 100 characters"),
    ],
)
def test_a_bad_list_saves_nothing(club, names, message):
    with pytest.raises(Refusal, match=message):
        start(club, names=names)

    assert not Competition.objects.exists()
    assert not club.players.exists()


def test_addresses_avoid_each_other_and_the_clubs_own_pages(club):
    slugs = [start(club, names=(), name=name).slug for name in ("Cup", "Cup", "Players", "Кубок")]

    assert slugs == ["cup", "cup-2", "players-2", "season"]


def test_a_copy_has_the_settings_and_those_who_stayed_but_no_results(league):
    set_match_length(league.stages.first(), games=3, decided_by=Decide.GAMES, by=DESK)
    withdraw(entry(league, "Gus & Hal"), by=DESK)

    copy = copy_competition(league, "Spring", by=DESK)

    stage = copy.stages.get()
    assert [each.name for each in copy.entries.all()] == list(PAIRS[:3])
    assert (stage.games, stage.decided_by, stage.matches.count()) == (3, "games", 0)


def test_new_rules_reach_only_games_that_have_not_begun(league):
    stage = league.stages.first()
    played, waiting = stage.matches.all()[:2]
    old = enter_score(played, [11, 3], by=DESK)
    open_games(waiting)

    set_rules(stage, resolve_rules("four-point", {"target": 21}), "To 21", by=DESK)

    old.game.refresh_from_db()
    assert old.game.rules["target"] == 11
    assert open_games(waiting)[0].game.rules["target"] == 21


def test_a_finished_match_keeps_its_length_through_a_correction(league):
    match = league.stages.first().matches.first()
    link = enter_score(match, [11, 3], by=DESK)
    set_match_length(league.stages.first(), games=3, decided_by=Decide.POINTS, by=DESK)

    enter_score(match, [11, 4], link=link, by=DESK)

    assert match.finished


def test_deleting_a_competition_takes_its_games_and_leaves_its_players(club, league):
    enter_score(league.stages.first().matches.first(), [11, 3], by=DESK)

    delete_competition(league, by=DESK)

    assert (Game.objects.count(), club.competitions.count(), club.players.count()) == (0, 0, 8)
