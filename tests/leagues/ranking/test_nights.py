from dataclasses import replace
from datetime import date
from random import Random

import pytest

from leagues.ranking.nights import by_night
from leagues.ranking.results import Entrant, NightTotal, Side, between
from leagues.ranking.settings import Award, Measure, RankingSettings, TieBreak
from tests.leagues.ranking.seasons import (
    A,
    B,
    C,
    D,
    E,
    night,
    played,
    ranks,
    season,
    table,
    unplayed,
)

AVERAGE = Award(score="average")
SOCIAL = RankingSettings(measure=Measure.TOTAL_POINTS, sit_out=AVERAGE)
ANN_SITS_OUT = unplayed(2, Side((A,)), sit_out=True)
THE_OTHERS = played(2, (B, C), (9, 4))
LATER = played(3, (A, B), (40, 0))


@pytest.mark.parametrize(
    ("own", "given"),
    [
        ([played(1, (A, B), (3, 0)), played(2, (A, D), (12, 1))], 12),
        ([played(1, (A, B), (3, 0)), played(1, (A, C), (6, 0))], 4.5),
        ([], 6.5),
    ],
    ids=["that night", "earlier nights", "those who played"],
)
def test_what_an_own_average_is_taken_over(own, given):
    whole = season(*own, ANN_SITS_OUT, THE_OTHERS, LATER)

    for results in (whole, between(whole, night(2), date.max)):
        assert table(results, sit_out=AVERAGE)[A].tally.points_awarded == given


def test_points_for_sitting_out_count_towards_the_night_but_are_no_game():
    results = season(ANN_SITS_OUT, THE_OTHERS, played(2, (A, B), (8, 2)))

    (only,) = by_night(results, SOCIAL)

    assert [(row.entry, row.score) for row in only.winners] == [(A, 16)]
    assert (only.best_game, only.best_game_by) == (9, [B])


def test_the_tie_breaks_decide_a_night_and_otherwise_it_is_shared():
    results = season(played(1, (A, B), (11, 3)), played(1, (C, D), (11, 9)))

    def winners(*rules):
        (only,) = by_night(results, RankingSettings(tie_breaks=rules))
        return [row.entry for row in only.winners]

    assert (winners(TieBreak.DIFFERENCE), winners(TieBreak.POINTS_FOR)) == ([A], [A, C])


def test_sets_break_no_tie_for_anyone_whose_sets_are_unknown():
    results = season(
        played(1, (A, D), (11, 3), sets=(2, 0)),
        played(1, (B, D), (11, 5), sets=(1, 0)),
        played(1, (C, E), (11, 9)),
    )

    rules = (TieBreak.FEWEST_SETS, TieBreak.POINTS_FOR)
    assert ranks(table(results, tie_breaks=rules))[:3] == [(A, 1), (B, 1), (C, 1)]


@pytest.mark.parametrize("rule", ["wins", "difference", "fewest_sets", "buchholz"])
def test_a_nights_total_leaves_the_figures_of_its_games_unknown(rule):
    game, total = played(1, (A, B), (11, 3), sets=(1, 0)), NightTotal(C, night(1), 11)
    results = season(game, entrants=[Entrant(C)], night_totals=(total,))

    rows = table(results, measure="total_points", tie_breaks=(rule,))

    assert ranks(rows)[:2] == [(A, 1), (C, 1)]


def any_settings(chance):
    def award():
        score, result = (
            chance.choice(["fixed", "average", "average"]),
            chance.choice(["none", "win"]),
        )
        return Award(score=score, points=5, result=result)

    absences = ("bye", "sit_out", "forfeit_win", "forfeit_loss", "after_withdrawing")
    return RankingSettings(
        measure=chance.choice(list(Measure)),
        tie_breaks=tuple(chance.sample(list(TieBreak), 4)),
        wins_count=chance.choice(["matches", "games"]),
        drop_worst=chance.randint(0, 1),
        **{absence: award() for absence in absences},
    )


def any_round(chance, number, day, players):
    """One table plays, one may be forfeited, and the rest have no opponent."""
    a, b, c, d, *rest = chance.sample(players, len(players))
    sets = chance.choice([(), (0, 1), (2, 0)])
    scores = [(chance.randint(-2, 4), chance.randint(0, 4)) for _ in range(chance.randint(1, 3))]
    forfeit = unplayed(number, Side((c,)), Side((d,), forfeited=True))
    matches = [
        played(number, (a, b), *scores, sets=sets),
        chance.choice([forfeit, played(number, (c, d), *scores[::-1])]),
        *(unplayed(number, Side((one,)), sit_out=chance.random() < 0.5) for one in rest),
    ]
    return [match._replace(night=day) for match in matches]


def test_later_nights_never_change_an_earlier_nights_figures():
    for seed in range(60):
        chance = Random(seed)
        settings, matches, dates, before = any_settings(chance), [], {}, ()
        for week in range(1, 5):
            players = list(range(1, 6 + week // 2))
            for number in range(len(dates) + 1, len(dates) + chance.randint(2, 3)):
                dates[number] = night(week)
                matches += any_round(chance, number, night(week), players)
            results = season(*matches, decisions=(tuple(chance.sample(players, len(players))),))
            rounds = tuple(replace(turn, night=dates[turn.number]) for turn in results.rounds)
            results = replace(results, rounds=rounds)

            nights = by_night(results, settings)

            assert nights[:-1] == before, seed
            assert nights[-1:] == by_night(between(results, night(week), night(week)), settings)
            before = nights
