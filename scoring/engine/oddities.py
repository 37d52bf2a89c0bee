"""What is legal in a rule set, but probably not what its author meant."""

from collections.abc import Iterator

from scoring.engine.cards import JOKERS, point_cards
from scoring.engine.rules import Rules
from scoring.engine.wording import figure, listed


def oddities(rules: Rules) -> list[str]:
    """Warnings for the rules editor. No preset earns one."""
    return [*_in_points(rules), *_in_moon(rules), *_in_ending(rules)]


def _in_points(rules: Rules) -> Iterator[str]:
    cards = point_cards(rules, "S")
    sure = [point.label for point in rules.points if point.key in cards and not point.optional]
    if sure and (rules.redraw != "whole_pack" or rules.burying == "any_trump"):
        yield (
            f"With this deal a card can be out of play, yet every hand must score {listed(sure)}. "
            "Mark such points as ones that can be missing."
        )
    if rules.jokers_rank == "lowest" and not set(JOKERS).intersection(cards.values()):
        yield "No joker is scored, so the pack has none and their rank never applies."
    for point in rules.points:
        if point.key == "game" and not point.optional:
            yield f"{point.label} must be scored in every hand, so a tied count cannot be entered."


def _in_moon(rules: Rules) -> Iterator[str]:
    if rules.moon is None:
        return
    name, stake = rules.moon_name, rules.moon_stake(made=True)
    if stake < rules.top_bid:
        yield f"The {name} scores {stake}, less than the {rules.top_bid} of any other sweep."
    if rules.sweep != "plain" and rules.moon.made != "win":
        yield f"A plain bid can win the game at once, but the {name}, which outbids it, cannot."
    if rules.floor == 0 and rules.moon.in_the_hole != "same":
        yield f"Nobody can go below zero, so the rule for a {name} from the hole never applies."


def _in_ending(rules: Rules) -> Iterator[str]:
    if rules.target is None:
        if rules.hands is None:
            yield "With no target and no number of hands, a game runs until time is called."
        if rules.win_by is not None:
            yield "With no target, the winning lead never applies."
    elif rules.target <= rules.top_bid:
        yield f"One hand holds {rules.top_bid} points, so it can reach {rules.target} by itself."
    if rules.lose_at is not None and rules.min_bid is not None and -rules.lose_at <= rules.min_bid:
        yield f"A set on the first hand always reaches {figure(rules.lose_at)} and loses the game."
    if sets := rules.lose_on_sets:
        if rules.min_bid is None:
            yield "With no bidding nobody is set, so nobody can lose on sets."
        elif rules.hands is not None and rules.hands < sets:
            yield f"The game has too few hands for a side to be set {sets} times."
    if rules.min_bid is None and rules.sweep != "plain":
        yield "With no bidding there is no bidder, so taking every point never wins at once."
