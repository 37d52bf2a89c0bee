import pytest

from leagues.ratings.statistics import careers
from leagues.ratings.statistics.games import (
    PlayedGame,
    Record,
    Result,
    Streak,
    best,
    overview,
    results_of,
)
from leagues.ratings.statistics.hands import TOTALS_ONLY, of_side, summarise
from scoring.engine import Scoreboard, judge_final, parse_line, resolve_rules
from scoring.engine.seating import MOST_PLAYERS
from tests.leagues.ratings.statistics.small_season import (
    FIRST,
    FOUR_POINT,
    SEASON,
    SECOND,
    THIRD,
    Sheet,
)

IDS = {"Ann": 1, "Bea": 2, "Cal": 3, "Dov": 4, "Eve": 5}
ANN, BEA, CAL, DOV, EVE = IDS.values()


def play(sheet, key=0):
    if sheet.final:
        totals, outcome, summary = sheet.final, judge_final(sheet.rules, sheet.final), TOTALS_ONLY
    else:
        board = Scoreboard.start(sheet.rules, sheet.sides)
        for line in sheet.lines:
            board = board.play(parse_line(line))
        totals, outcome, summary = board.totals, board.outcome, summarise(board)
    sides = tuple(tuple(IDS[name] for name in side) for side in sheet.sides)
    results = results_of(len(sides), outcome.winners, outcome.reason)
    return PlayedGame(key, sheet.date, sides, totals, results, summary)


def outings(games, player):
    for _, day, sides, totals, results, (hands, behind), _ in games:
        seats = [(p, at) for at, side in enumerate(sides) for p in side if p != player]
        others = " ".join(str(p * MOST_PLAYERS + at) for p, at in seats)
        for at, side in enumerate(sides):
            if player in side:
                ending, own = careers.Ending.of(at, totals, results), of_side(hands, at, len(sides))
                yield careers.Outing(day, ending, side.index(player), others, own, behind)


def player_career(games, player):
    return careers.player_career(list(outings(games, player)))


@pytest.fixture(scope="module")
def games():
    return [play(sheet, key) for key, sheet in enumerate(SEASON)]


def test_a_players_record_counts_every_game(games):
    ann = player_career(games, ANN)

    assert (ann.record, ann.totals_only) == ((3, 0, 2), 2)
    assert ann.longest_wins == Streak(Result.WON, 2, FIRST)
    assert ann.longest_losses == Streak(Result.LOST, 1, SECOND)
    assert ann.current_streak == Streak(Result.LOST, 1, THIRD)
    assert (ann.comeback.ending.totals, ann.comeback.behind) == ((11, 5), 7)
    assert ann.partners == {(CAL,): (2, 0, 0), (BEA,): (0, 0, 1), (DOV,): (0, 0, 1)}
    assert (ann.best_partner, ann.partners[CAL,]) == (None, (2, 0, 0))
    assert list(ann.opponents.items()) == [
        ((BEA,), (3, 0, 1)),
        ((DOV,), (2, 0, 1)),
        ((CAL,), (0, 0, 2)),
        ((EVE,), (1, 0, 0)),
    ]


def test_a_players_hands_leave_out_totals_only_games_and_keep_sizes_of_game_apart(games):
    four, ten = player_career(games, ANN).hands

    assert (four.top_bid, four.bid, four.made, four.moons) == (4, (4, 9), (3, 4), (0, 0))
    assert (four.as_bidder, four.in_defence) == ((7, 4), (2, 3))
    assert [(b.name, b.made) for b in four.bids] == [("2", (1, 1)), ("3", (1, 2)), ("4", (1, 1))]
    assert dict(four.shares) == {"high": (5, 7), "low": (2, 7), "jack": (3, 6), "game": (4, 7)}
    assert [(t.suit, t.named, t.made) for t in four.trumps] == [
        ("S", (3, 4), (2, 3)),
        ("H", (1, 4), (1, 1)),
        ("D", (0, 4), (0, 0)),
        ("C", (0, 4), (0, 0)),
    ]
    assert (ten.top_bid, ten.bid, ten.made, ten.as_bidder) == (10, (1, 1), (0, 1), (-6, 1))
    assert (ten.shares, ten.trumps) == ((), ())


def test_a_moon_belongs_to_its_bidder_and_not_the_partner(games):
    assert [player_career(games, p).hands[0].moons for p in (DOV, CAL)] == [(1, 1), (0, 0)]


def test_of_two_losers_in_cutthroat_the_higher_total_has_the_better_of_it(games):
    assert player_career(games, EVE).opponents == {(ANN,): (0, 0, 1), (BEA,): (1, 0, 0)}


def test_a_pairs_figures_cover_both_bidders_whichever_sat_first(games):
    pair = careers.pair_career(list(outings(games, ANN)), CAL)
    (four,) = pair.hands

    assert (pair.record, pair.opponents) == ((2, 0, 0), {(BEA, DOV): (2, 0, 0)})
    assert (four.bid, four.made, four.as_bidder, four.in_defence) == (
        (5, 7),
        (4, 5),
        (9, 5),
        (2, 2),
    )


def test_a_seasons_figures_count_each_hand_once(games):
    season = overview(games)
    four, ten = season.hands

    assert (season.games, season.totals_only, four.hands, ten.hands) == (5, 2, 9, 1)
    assert (four.made, four.as_bidder, four.in_defence) == ((6, 9), (10, 9), (9, 9))
    assert [(b.name, b.made) for b in four.bids] == [
        ("2", (3, 3)),
        ("3", (1, 3)),
        ("4", (1, 2)),
        ("Moon", (1, 1)),
    ]
    assert dict(four.shares) == {"high": (7, 7), "low": (4, 7), "jack": (4, 6), "game": (6, 7)}


def test_a_seasons_honours(games):
    season = overview(games)

    assert [line.player for line in season.players] == [CAL, ANN, EVE, DOV, BEA]
    assert season.players[1].hands.made == (3, 4)
    assert [(line.player, line.longest_wins.length) for line in season.longest_wins] == [(CAL, 4)]
    assert season.best_pair is None  # Ann and Cal won 2 of 2.
    assert season.rivalries == (((ANN, CAL), (BEA, DOV), (2, 0, 0)),)
    assert [(a.players, a.total) for a in season.high_scores] == [((CAL, ANN), 12)]
    assert season.comeback.players == (ANN, CAL)
    bold = season.boldest_bid
    assert (bold.name, bold.by.players[bold.hand.bidder]) == ("Moon", DOV)


def test_the_boldest_bid_is_the_highest_for_its_game_and_made_beats_set(games):
    bold = overview([games[4], games[0]]).boldest_bid

    assert (bold.hand.bid, bold.hand.made, bold.by.players[bold.hand.bidder]) == (4, True, ANN)


def test_no_games_give_empty_figures():
    nothing = overview([])

    assert (nothing.hands, nothing.high_scores, nothing.boldest_bid) == ((), (), None)
    assert player_career([], ANN).current_streak is None


def test_one_lucky_game_does_not_make_a_best_partner():
    assert best({"once": Record(1, 0, 0), "often": Record(14, 0, 6)}) == ("often", (14, 0, 6))
    assert best({"four": Record(4, 0, 0)}) is None
    assert best({"four": Record(4, 0, 0), "five": Record(3, 0, 2)}) == ("five", (3, 0, 2))


def test_a_called_partner_shares_the_bidders_points_but_not_the_bid():
    rules = resolve_rules("call-partner", {"target": None, "hands": 1})
    points = {point.key: 0 for point in rules.points} | {"low": 1}
    line = {"bidder": "Cal", "partner": "Eve", "bid": 5, "points": points}
    games = [play(Sheet(FIRST, rules, [[name] for name in IDS], (line,)))]

    cal, eve, ann = (player_career(games, p).hands[0] for p in (CAL, EVE, ANN))

    assert (cal.bid, cal.as_bidder) == ((1, 1), (9, 1))
    assert (eve.bid, eve.in_defence, ann.in_defence) == ((0, 1), (0, 0), (1, 1))
    assert dict(eve.shares) == {"high": (1, 1), "low": (0, 1), "jack": (1, 1)}
    assert dict(ann.shares) == {"high": (0, 1), "low": (1, 1), "jack": (0, 1)}


def test_going_out_with_the_lower_total_is_a_win():
    lines = ({"adjust": [9, 10]}, {"bidder": "Ann", "bid": 2, "taken": [2, 2]})
    game = play(Sheet(FIRST, FOUR_POINT, [["Ann"], ["Bea"]], lines))

    ann = player_career([game], ANN)

    assert game.totals == (11, 12)
    assert (ann.record, ann.opponents) == ((1, 0, 0), {(BEA,): (1, 0, 0)})


def test_level_totals_draw_but_called_partners_who_make_a_moon_both_win():
    assert results_of(3, (0, 1), "hands") == (Result.DRAWN, Result.DRAWN, Result.LOST)
    assert results_of(3, (0, 1), "moon") == (Result.WON, Result.WON, Result.LOST)
