"""Judging a game that is known only by its final score.

A score that legal hands can reach is never refused, so each test here is a bound that holds for
every such game. Penalties can reach any score at all, and are left to an organiser to vouch for.
"""

from collections.abc import Sequence

from scoring.engine.endings import Outcome, Reason, highest, lead_of
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules
from scoring.engine.shapes import LARGEST_NUMBER
from scoring.engine.wording import counted, figure


def judge_final(
    rules: Rules,
    totals: Sequence[int],
    *,
    winner: int | Sequence[int] | None = None,
    time: bool = False,
) -> Outcome:
    """How a game with these final totals ended.

    `winner` is needed when it is not the highest total, and `time` when time was called.
    """
    sides = range(len(totals))
    named = () if winner is None else (winner,) if isinstance(winner, int) else tuple(winner)
    if len(totals) < 2:
        raise Refusal("A final score has one total for each side.", code=Code.MALFORMED)
    _check_named(len(totals), named)
    _check_reachable(rules, totals)

    time = time or (rules.target is None and rules.hands is None)
    winners = tuple(sorted(set(named))) or highest(totals, sides)
    if reason := _ending(rules, totals, winners, time):
        return Outcome(winners, reason)
    if not named and len(winners) > 1 and _ending(rules, totals, winners[:1], time):
        raise Refusal(
            f"The top totals are level at {figure(max(totals))}. Say who won.",
            code=Code.WINNER_NEEDED,
        )
    raise Refusal(_why_not(rules, totals, winners, time), code=Code.IMPOSSIBLE_SCORE)


def judge_winners(sides: int, winners: Sequence[int]) -> Outcome:
    """How a game ended of which only the winners were recorded."""
    _check_named(sides, winners)
    return Outcome(tuple(sorted(set(winners))), Reason.NO_SCORE)


def _check_named(sides: int, winners: Sequence[int]) -> None:
    if any(side not in range(sides) for side in winners):
        raise Refusal(f"The winner is a side, numbered 0 to {sides - 1}.", code=Code.MALFORMED)


def _check_reachable(rules: Rules, totals: Sequence[int]) -> None:
    second, best = sorted(totals)[-2:]
    if max(best, -min(totals)) > LARGEST_NUMBER:
        raise Refusal(
            f"No total can pass {LARGEST_NUMBER:,} either way.", code=Code.IMPOSSIBLE_SCORE
        )
    if rules.floor is not None and min(totals) < rules.floor:
        raise Refusal(
            f"No total goes below {figure(rules.floor)} in this game. "
            f"You entered {figure(min(totals))}.",
            code=Code.IMPOSSIBLE_SCORE,
        )

    double = rules.moon is not None and rules.moon.double
    gain = max(rules.top_bid, rules.moon_stake(made=True, double=double))
    loss = max(rules.top_bid, rules.moon_stake(made=False, double=double))
    # The smallest lead there can have been before the last hand.
    lead_before = best - second - gain - loss

    target = rules.target
    if target is not None and best >= target + gain and not _plays_on(rules, totals, lead_before):
        raise Refusal(
            f"The game ends at {target} and one hand gives at most {gain}, so it would have been "
            f"over before anybody reached {best}.",
            code=Code.IMPOSSIBLE_SCORE,
        )

    scored = best if rules.partners == "called" else sum(t for t in totals if t > 0)
    extra_hands = rules.on_tie == "extra_hand" and lead_before <= 0
    if rules.hands is not None and scored > rules.hands * gain and not extra_hands:
        raise Refusal(
            f"A game of {counted(rules.hands, 'hand')} holds at most "
            f"{counted(rules.hands * gain, 'point')}. You entered {scored}.",
            code=Code.IMPOSSIBLE_SCORE,
        )


def _plays_on(rules: Rules, totals: Sequence[int], lead: int) -> bool:
    """Whether a game can go on although a side with this lead is at the target."""
    if rules.going_out == "bidder_only":
        return True
    if rules.win_by is not None:
        return lead < rules.win_by
    if rules.going_out == "count_in_order":
        return False
    always_a_bidder = rules.min_bid is not None and rules.all_pass != "play"
    bidder_breaks_ties = rules.going_out in ("bidder_first", "high_score_then_bidder")
    if bidder_breaks_ties and always_a_bidder and len(totals) == 2:
        return False
    return lead <= 0


def _ending(
    rules: Rules, totals: Sequence[int], winners: tuple[int, ...], time: bool
) -> Reason | None:
    """The likeliest way for these sides to have won with these totals, if there is any."""
    leaders = highest(totals, range(len(totals)))
    by_a_set = _won_by_failed_moon(rules, totals, winners) or _won_on_sets(rules, totals, winners)
    if rules.lose_at is not None and min(totals) <= rules.lose_at:
        return Reason.BUST if by_a_set or set(winners) <= set(leaders) else None

    nobody_out = (
        rules.target is None
        or max(totals) < rules.target
        or _plays_on(rules, totals, lead_of(leaders[0], totals))
    )
    if rules.on_tie == "draw":
        ahead = winners == leaders
    else:
        ahead = len(winners) == 1 and winners[0] in leaders
    if time and nobody_out and ahead:
        return Reason.TIME
    if _went_out(rules, totals, winners):
        return Reason.TARGET
    if rules.hands is not None and nobody_out and ahead:
        return Reason.HANDS
    sweep_wins = rules.sweep != "plain" and rules.min_bid is not None
    moon_wins = rules.moon is not None and rules.moon.made == "win"
    if (sweep_wins or moon_wins) and len(winners) <= _bidding_side(rules):
        return Reason.MOON
    return Reason.BUST if by_a_set else None


def _went_out(rules: Rules, totals: Sequence[int], winners: tuple[int, ...]) -> bool:
    side = winners[0]
    if rules.target is None or totals[side] < rules.target:
        return False
    if len(winners) > 1:
        as_bidders = rules.going_out != "high_score" and len(winners) <= _bidding_side(rules)
        return as_bidders and highest(totals, winners) == winners
    if rules.win_by is not None:
        return lead_of(side, totals) >= rules.win_by
    # Called partners can be set together from a level lead, and stay ahead of whoever goes out.
    by_total = rules.going_out in ("high_score", "high_score_then_bidder")
    may_trail = not by_total or rules.partners == "called"
    return may_trail or lead_of(side, totals) >= 0


def _won_by_failed_moon(rules: Rules, totals: Sequence[int], winners: tuple[int, ...]) -> bool:
    if rules.moon is None or rules.moon.failed != "lose" or len(winners) == len(totals):
        return False
    ahead = sum(total > totals[winners[0]] for total in totals)
    return highest(totals, winners) == winners and ahead <= _bidding_side(rules)


def _won_on_sets(rules: Rules, totals: Sequence[int], winners: tuple[int, ...]) -> bool:
    """Whether the last hand can have been a set that left these sides the best of the rest."""
    if rules.lose_on_sets is None or rules.min_bid is None or highest(totals, winners) != winners:
        return False
    if rules.hands is not None and rules.hands < rules.lose_on_sets and rules.on_tie == "draw":
        return False
    least = min(rules.min_bid, rules.moon_stake(made=False) or rules.min_bid)

    def just_set(total: int) -> bool:
        """The game must still have been going before the set."""
        if rules.target is None or total == rules.floor or total + least < rules.target:
            return True
        return _plays_on(rules, totals, 0)

    losers = [total for side, total in enumerate(totals) if side not in winners]
    bust = [
        total
        for total in totals
        if total > totals[winners[0]] or (rules.lose_at is not None and total <= rules.lose_at)
    ]
    return (
        len(bust) <= _bidding_side(rules)
        and all(total in losers and just_set(total) for total in bust)
        and any(map(just_set, losers))
    )


def _bidding_side(rules: Rules) -> int:
    """How many totals one bid can stand for."""
    return 2 if rules.partners == "called" else 1


def _why_not(rules: Rules, totals: Sequence[int], winners: tuple[int, ...], time: bool) -> str:
    best, theirs = max(totals), min(totals[side] for side in winners)
    by_count = time or rules.hands is not None
    if len(winners) > 1 and theirs < best:
        return "These sides cannot share the game. Name one winner."
    # Where sets end a game, the fault is in who is named rather than in the totals.
    wrong_winner = theirs < best and rules.lose_on_sets is not None
    if rules.target is not None and best < rules.target and not (by_count or wrong_winner):
        return (
            f"Nobody has reached {rules.target}, so the game is not over. "
            "Check the totals, or say that time was called."
        )
    if theirs < best:
        return f"The side with {figure(theirs)} cannot have won when another has {figure(best)}."
    if by_count and rules.on_tie == "draw":
        return "Level totals are a draw in this game, so leave the winner out."
    if rules.win_by is not None:
        return f"The winner must be {rules.win_by} ahead, so the game is not over."
    return "These sides cannot share the game. Name one winner."
