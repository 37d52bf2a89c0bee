from collections import Counter
from random import Random

import pytest

from leagues.formats.draw import Draw
from leagues.formats.swiss import swiss_round
from scoring.engine import Refusal

A, B, C, D, E, F = range(1, 7)


def draw(*pairs, out=()):
    return Draw(tuple(((one,), (other,)) for one, other in pairs), out)


def events(entrants, rounds, luck):
    """Each round of an event with coin-flip results: the scores, the history and the draw."""
    wins, earlier = dict.fromkeys(range(entrants), 0), []
    for _ in range(rounds):
        scores = dict(sorted(wins.items(), key=lambda item: -item[1]))
        drawn = swiss_round(scores, earlier)
        yield scores, tuple(earlier), drawn
        earlier.append(drawn)
        for winner in [luck.choice(table)[0] for table in drawn.tables] + list(drawn.out):
            wins[winner] += 1


def every_pairing(entrants):
    if len(entrants) % 2:
        for out in entrants:
            for rest in every_pairing([other for other in entrants if other != out]):
                yield Draw(rest.tables, (out,))
    elif not entrants:
        yield Draw(())
    else:
        for rival in entrants[1:]:
            for rest in every_pairing([other for other in entrants[1:] if other != rival]):
                yield Draw((((entrants[0],), (rival,)), *rest.tables))


def faults(drawn, scores, earlier):
    """What is wrong with a pairing, the worst kind first."""
    met = Counter(frozenset(table) for round_ in earlier for table in round_.tables)
    return (
        sum(round_.out == drawn.out for round_ in earlier),
        sum(met[frozenset(table)] for table in drawn.tables),
        [-list(scores).index(entrant) for entrant in drawn.out],
        sum((scores[one] - scores[other]) ** 2 for (one,), (other,) in drawn.tables),
    )


def test_the_first_round_is_the_top_half_against_the_bottom_half():
    assert swiss_round(dict.fromkeys([A, B, C, D, E, F], 0)) == draw((A, D), (B, E), (C, F))


def test_four_play_out_the_pairing_that_is_left():
    earlier = [draw((A, B), (C, D)), draw((A, C), (B, D))]

    assert swiss_round({A: 2, B: 1, C: 1, D: 0}, earlier) == draw((A, D), (B, C))


@pytest.mark.parametrize("seed", range(20))
def test_five_over_five_rounds_have_one_bye_each(seed):
    assert sorted(drawn.out[0] for *_, drawn in events(5, 5, Random(seed))) == [0, 1, 2, 3, 4]


def test_a_rematch_that_cannot_be_avoided_is_paired_anyway():
    # Those who have not met make two triangles, which no pairing covers.
    earlier = [
        draw((A, D), (B, E), (C, F)),
        draw((A, E), (B, F), (C, D)),
        draw((A, F), (B, D), (C, E)),
    ]

    drawn = swiss_round({A: 3, B: 2, D: 2, C: 1, E: 1, F: 0}, earlier)

    assert sorted(drawn.seated) == [A, B, C, D, E, F]
    assert faults(drawn, dict.fromkeys(drawn.seated, 0), earlier)[1] == 1


@pytest.mark.parametrize("entrants", [*range(2, 9), pytest.param(9, marks=pytest.mark.soak)])
def test_no_pairing_is_better_than_the_one_drawn(entrants):
    for seed in range(3):
        for scores, earlier, drawn in events(entrants, entrants + 1, Random(seed)):
            best = min(faults(other, scores, earlier) for other in every_pairing(list(scores)))

            assert sorted(drawn.entrants) == sorted(scores)
            assert faults(drawn, scores, earlier) == best


def test_one_cannot_play_alone():
    with pytest.raises(Refusal, match="at least two"):
        swiss_round({A: 0})
