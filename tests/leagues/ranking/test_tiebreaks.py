from dataclasses import replace
from itertools import permutations

import pytest

from leagues.ranking.results import Entrant, Side
from leagues.ranking.settings import Measure, TieBreak
from leagues.ranking.tie_wording import explain_tie
from leagues.ranking.wording import figure, percentage
from tests.leagues.ranking.seasons import (
    NAMES,
    A,
    B,
    C,
    D,
    E,
    played,
    ranks,
    season,
    table,
    unplayed,
)


def circle(a, b, c, d):
    """Each of three beats the next, with differences of +3, +2 and 0, and the fourth loses all."""
    return season(
        played(1, (a, b), (11, 9)),
        played(1, (c, d), (11, 10)),
        played(2, (b, c), (11, 9)),
        played(2, (a, d), (11, 9)),
        played(3, (c, a), (11, 10)),
        played(3, (b, d), (11, 9)),
    )


@pytest.mark.parametrize("order", list(permutations((A, B, C, D))))
def test_a_circle_of_wins_is_decided_by_difference_whatever_the_input_order(order):
    rows = table(circle(*order))

    assert ranks(rows) == list(zip(order, (1, 2, 3, 4), strict=True))
    assert [[(step.rule, step.value) for step in row.tie] for row in rows.values()] == [
        [(TieBreak.DIFFERENCE, 3)],
        [(TieBreak.DIFFERENCE, 2)],
        [(TieBreak.DIFFERENCE, 0)],
        [],
    ]


def test_a_smaller_group_that_is_still_level_starts_again_from_the_first_rule():
    results = season(
        played(1, (A, B), (21, 9)),
        played(2, (B, C), (11, 5)),
        played(3, (C, A), (30, 27)),
        played(4, (C, D), (0, 3)),
        entrants=[Entrant(D, "Other")],
    )

    rows = table(results)

    # Cal has scored more than Bea, but between the two of them head-to-head comes first again.
    assert ranks(rows)[:3] == [(A, 1), (B, 2), (C, 3)]
    assert explain_tie(rows[B], Measure.WINS, NAMES) == (
        "Level on wins with Ann and Cal. "
        "Points difference decides: +9 for Ann, −6 for Bea and −6 for Cal. "
        "Still level with Cal. Bea beat Cal on Jan 13."
    )


def test_what_stays_level_shares_a_place():
    results = season(
        played(1, (A, B), (11, 5)),
        played(1, (C, D), (11, 5)),
        played(2, (A, C), (11, 5)),
        played(2, (B, D), (11, 5)),
    )

    rows = table(results)

    assert ranks(rows) == [(A, 1), (B, 2), (C, 2), (D, 4)]
    assert explain_tie(rows[C], Measure.WINS, NAMES) == (
        "Level on wins with Bea. No tie-break separates them, so they share the place."
    )


@pytest.mark.parametrize(
    ("rule", "first"),
    [(TieBreak.DIFFERENCE, A), (TieBreak.POINTS_FOR, C), (TieBreak.FEWEST_SETS, C)],
)
def test_the_organisers_order_of_rules_decides(rule, first):
    results = season(
        played(1, (A, B), (11, 0), sets=(2, 0)), played(1, (C, D), (13, 10), sets=(1, 0))
    )

    assert next(iter(table(results, tie_breaks=(rule,)))) == first


def test_wins_can_break_a_tie_on_points():
    results = season(played(1, (A, B), (8, 9)), played(1, (C, D), (8, 2)))

    assert list(table(results, measure="total_points", tie_breaks=("wins",))) == [B, C, A, D]


@pytest.mark.parametrize(
    ("rule", "values"),
    [(TieBreak.BUCHHOLZ, {A: 3, C: 2}), (TieBreak.MEDIAN_BUCHHOLZ, {A: 1, C: 0})],
)
def test_opponents_strength_counts_every_meeting_even_with_the_withdrawn(rule, values):
    results = season(
        played(1, (A, B), (11, 0)),
        played(2, (A, B), (11, 0)),
        played(3, (B, D), (11, 0)),
        played(4, (E, A), (11, 0)),
        played(1, (C, D), (11, 0)),
        played(2, (C, D), (11, 0)),
        played(3, (6, C), (11, 0)),
        played(4, (6, D), (11, 0)),
        entrants=[Entrant(B, last_round=3), Entrant(6, "Other")],
    )

    rows = table(results, tie_breaks=(rule,))

    assert {entry: rows[entry].tie[0].value for entry in values} == values


def test_a_decision_by_hand_settles_only_the_tie_it_was_about():
    level = season(played(1, (A, B), (11, 5)), played(1, (C, D), (11, 5)))

    rows = table(replace(level, decisions=((A, C), (C, A), (D, A))))

    assert ranks(rows) == [(C, 1), (A, 2), (B, 3), (D, 3)]
    assert explain_tie(rows[C], Measure.WINS, NAMES).endswith("The organiser put Cal ahead.")


TWO_WINNERS = [
    played(1, (A, B), (11, 0), sets=(2, 0)),
    played(1, (C, D), (13, 10), sets=(1, 0)),
]
CIRCLE = [played(1, (A, B), (11, 1)), played(2, (B, C), (11, 5)), played(3, (C, A), (11, 9))]
NOT_MET = [played(1, (A, B), (11, 1)), played(1, (C, D), (11, 5)), played(2, (B, D), (11, 9))]


def wins(*pairs):
    return [played(number, pair, (11, 5)) for number, pair in enumerate(pairs, start=1)]


@pytest.mark.parametrize(
    ("matches", "settings", "verdict"),
    [
        (wins((B, A), (A, C), (D, C), (D, C)), {}, "Bea beat Ann on Jan 6."),
        (wins((A, B), (A, B), (B, C), (B, C)), {}, "Ann beat Bea on Jan 6 and Jan 13."),
        (
            [unplayed(1, Side((A,)), Side((B,), forfeited=True)), played(2, (B, C), (11, 5))],
            {},
            "Ann beat Bea by forfeit on Jan 6.",
        ),
        (
            [played(1, (A, B), (11, 5), (5, 11), (11, 5)), played(2, (B, C), (11, 5))],
            {"wins_count": "games"},
            "Against each other, Ann went 2–1 and Bea 1–2.",
        ),
        (
            wins((A, B), (A, C), (B, C), (B, D), (C, D), (C, D)),
            {},
            "Against each other, Ann went 2–0, Bea 1–1 and Cal 0–2.",
        ),
        (
            wins((A, B), (B, 6), (C, 6), (D, 6), (E, 6)),
            {},
            "Results between them decide: Ann went 1–0.",
        ),
        (NOT_MET[:2], {}, "Ann had the better points difference: +10 to +6."),
        (CIRCLE, {}, "Points difference decides: +8 for Ann, −4 for Bea and −4 for Cal."),
        (TWO_WINNERS, {"tie_breaks": ("points_for",)}, "Cal scored more points: 13 to 11."),
        (TWO_WINNERS, {"tie_breaks": ("fewest_sets",)}, "Cal went set less often: 1 to 2."),
        (
            [played(1, (A, B), (8, 9)), played(1, (C, D), (8, 2))],
            {"measure": "total_points", "tie_breaks": ("wins",)},
            "Cal had more wins: 1 to 0.",
        ),
        (
            NOT_MET,
            {"measure": "percentage", "tie_breaks": ("buchholz",)},
            "Ann faced stronger opponents, going by their winning percentage: .500 to .000.",
        ),
        (
            NOT_MET,
            {"tie_breaks": ("median_buchholz",)},
            "without the best and worst: 1 for Ann, 1 for Bea and 0 for Cal.",
        ),
    ],
)
def test_each_tie_is_explained_by_what_happened(matches, settings, verdict):
    row = table(season(*matches), **settings)[A]

    assert verdict in explain_tie(row, Measure(settings.get("measure", "wins")), NAMES)


@pytest.mark.parametrize(("share", "text"), [(2 / 3, ".667"), (1, "1.000"), (1 / 16, ".063")])
def test_percentages(share, text):
    assert percentage(share) == text


def test_a_tie_among_very_many_names_only_a_few():
    rows = table(season(entrants=[Entrant(entry) for entry in range(1, 1025)]))

    assert "with Bea, Cal, Dov and 1020 more." in explain_tie(rows[A], Measure.WINS, NAMES)


@pytest.mark.parametrize(
    ("value", "text"), [(100, "+100"), (-3, "−3"), (7.5, "+7.5"), (2 / 3, "+0.67"), (-0.001, "0")]
)
def test_figures(value, text):
    assert figure(value, signed=True) == text
