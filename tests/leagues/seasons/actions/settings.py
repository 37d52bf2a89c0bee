"""Changing a competition's rules, ranking and settings, and copying it."""

from leagues.competitions.services import competitions, stages
from leagues.formats.deciding import Decide
from leagues.ranking.settings import Award, Measure
from scoring.engine import resolve_rules
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import TABLES, action
from tests.leagues.seasons.season import need


@action()
def change_the_rules(season):
    rules = season.stage.rule_set
    changed = resolve_rules(rules, {"dealer_may_match": not rules.dealer_may_match})
    season.do(lambda: stages.set_rules(season.stage, changed, by=DESK))


@action("schedule", "swiss")
def change_the_length_of_a_match(season):
    model = season.model
    need(model.boards == 1 and not any(pk in model.started for pk in season.to_play()))
    old, games = model.lengths[1], 3 if model.lengths[1] == 1 else 1
    way = Decide.POINTS if model.by_points else Decide.BEST_OF
    season.do(lambda: stages.set_match_length(season.stage, games=games, decided_by=way, by=DESK))
    model.own_lengths = dict.fromkeys(model.games, old) | model.own_lengths
    model.lengths[1] = games


@action(*TABLES)
def change_the_ranking(season):
    measure, points = season.pick(["wins", "total_points"]), season.pick([5, "average"])
    scoring = {"score": "average"} if points == "average" else {"score": "fixed", "points": points}
    changes = {"measure": Measure(measure), "forfeit_win": Award(result="win", **scoring)}
    ranking = season.stage.ranking_settings.model_copy(update=changes)
    season.do(lambda: stages.set_ranking(season.stage, ranking, by=DESK))
    season.step.names_every_night()
    season.model.measure, season.model.walkover = measure, (True, points)


@action()
def mark_it_as_over_and_go_on(season):
    for archived in (True, False):
        choices = {"name": season.new_name("C"), "asks_confirmation": False, "archived": archived}
        season.do(lambda c=choices: competitions.update_competition(season.league, **c, by=DESK))
    season.step.changes_nothing = True


@action(*TABLES)
def copy_it_for_next_season(season):
    model = season.model
    need(not model.has_erased)
    copy = season.do(
        lambda: competitions.copy_competition(season.league, season.new_name("C"), by=DESK)
    )
    rosters = [[player.name for player in entry.players] for entry in copy.entries.all()]
    assert rosters == [model.rosters[entry] for entry in model.field.active]
    season.step.changes_nothing = True
