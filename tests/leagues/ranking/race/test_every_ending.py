"""The race's claims, against every ending of small random leagues through the real standings."""

from collections import Counter
from dataclasses import replace
from itertools import product
from math import prod
from random import Random

import pytest

from leagues.formats.deciding import Decide, GameResult, decide
from leagues.formats.qualifying import Contender, make_cut
from leagues.ranking.credits import credits_by_entry
from leagues.ranking.race import proofs
from leagues.ranking.race.endings import OpenMatch
from leagues.ranking.race.outlook import Status
from leagues.ranking.race.season import Season
from leagues.ranking.results import (
    Adjustment,
    Entrant,
    GameScore,
    MatchResult,
    Results,
    Round,
    Side,
)
from leagues.ranking.settings import Award, Measure, RankingSettings
from leagues.ranking.standings import placings
from tests.leagues.ranking.seasons import night

WIN, DRAW, LOSS = GameResult((11, 4), (0,)), GameResult((9, 9), (0, 1)), GameResult((9, 11), (1,))


class League:
    """`wild` leagues have odd settings, and their open matches may be drawn or forfeited."""

    def __init__(self, seed, wild, most_endings):
        self.rng, self.wild = (rng := Random(seed)), wild
        self.playoffs = seed % 2 == 0
        self.length, self.by = rng.choice(
            [(1, Decide.BEST_OF)] * 4
            + [(2, Decide.GAMES), (3, Decide.GAMES), (3, Decide.BEST_OF), (2, Decide.POINTS)]
        )
        self.settings = self._settings()
        ids = list(range(1, rng.randint(4, 7) + 1))
        pools = [ids[:3], ids[3:]] if wild and len(ids) > 5 and rng.random() < 0.4 else [ids]
        fixtures = sorted(f for pool in pools for f in self._fixtures(pool))
        last = fixtures[-1][0]
        self.gone, self.leaves = rng.choice([None, rng.choice(ids)]), rng.randint(2, last)
        self.void = self.gone and rng.random() < 0.3
        entrants = [Entrant(e, str(at)) for at, pool in enumerate(pools) for e in pool]
        self.results = Results(
            entrants=tuple(
                replace(e, last_round=self.leaves - 1, voided=self.void) if e.id == self.gone else e
                for e in entrants
            ),
            rounds=tuple(Round(number, night(number)) for number in range(1, last + 1)),
            adjustments=(Adjustment(rng.choice(ids), rng.choice([-1, 0, 0, 1]), "Late"),),
        )
        self.settled, self.shown, self.open, self.ways = [], [], [], []
        # Mostly the last matches are open, and sometimes one that was postponed.
        for number, sides in sorted(fixtures, key=lambda f: rng.expovariate(1) - f[0]):
            self._add(number, sides, most_endings)

    def _settings(self):
        rng = self.rng
        chosen = {
            "measure": rng.choice([Measure.WINS, Measure.LEAGUE_POINTS]),
            "wins_count": rng.choice(["matches", "games"]),
            "bye": Award(result=rng.choice(["none", "win"])),
        }
        if self.wild:
            chosen["measure"] = rng.choice([chosen["measure"]] * 5 + [Measure.TOTAL_POINTS])
            chosen |= {"win": rng.choice([2, 3]), "draw": rng.choice([0, 1, 2])}
            chosen |= {"loss": rng.choice([-1, 0, 1])}
            for name in rng.sample(["bye", "forfeit_win", "forfeit_loss", "after_withdrawing"], 2):
                result = rng.choice(["none", "win", "draw", "loss"])
                chosen[name] = Award(result=result, score=rng.choice(["nothing", "average"]))
        return RankingSettings(**chosen)

    def _fixtures(self, pool):
        ring = pool + [0] * (len(pool) % 2)
        cycles = self.rng.choice([1, 2]) if len(pool) < 5 else 1
        for number in range(1, cycles * (len(ring) - 1) + 1):
            for at in range(len(ring) // 2):
                yield number, tuple(e for e in (ring[at], ring[-1 - at]) if e)
            ring.insert(1, ring.pop())

    def _add(self, number, sides, most_endings):
        rng, away = self.rng, self.gone if number >= self.leaves else None
        blank = MatchResult(
            tuple(Side((e,), withdrawn=e == away) for e in sides), round=number, night=night(number)
        )
        if len(sides) == 1 or away in sides:
            self.settled.append(blank)
            return
        so_far = (rng.choice([WIN, LOSS]),) if self.length > 1 and rng.random() < 0.3 else ()
        ways = list(self._ways(blank, so_far, [WIN, LOSS] + [DRAW] * self.wild))
        if self.wild and not so_far:
            ways += [self._forfeit(blank, absent) for absent in ({0}, {1})]
        too_many = prod(map(len, [ways, *self.ways])) > most_endings
        if too_many or (self.void and self.gone in sides):
            past = list(
                self._ways(blank, (), [WIN, LOSS, DRAW] if rng.random() < 0.2 else [WIN, LOSS])
            )
            luck = rng.random()
            absent = {0, 1} if luck < 0.025 else {0}
            self.settled.append(self._forfeit(blank, absent) if luck < 0.05 else rng.choice(past))
            return
        disputed = not so_far and rng.random() < 0.15
        self.ways.append(ways)
        self.open.append(
            OpenMatch(sides, number, night(number), self.length, self.by, so_far, disputed)
        )
        if disputed:
            self.shown.append(rng.choice(ways))
        elif so_far:
            self.shown.append(
                blank._replace(games=(GameScore(so_far[0].points, so_far[0].winners),))
            )

    def _ways(self, blank, games, results):
        verdict = decide(games, sides=2, games=self.length, by=self.by, must_win=False)
        if verdict.winners:
            scores = tuple(GameScore(game.points, game.winners) for game in games)
            yield blank._replace(games=scores, winners=verdict.winners)
            return
        for result in results:
            yield from self._ways(blank, (*games, result), results)

    def _forfeit(self, blank, absent):
        sides = tuple(side._replace(forfeited=at in absent) for at, side in enumerate(blank.sides))
        return blank._replace(sides=sides, winners=tuple({0, 1} - absent))

    def endings(self):
        """For each: the rows of those in the race, and the wins that the open matches gave."""
        rounds = tuple(replace(turn, closed=True) for turn in self.results.rounds)
        banked = Counter()
        for match in self.open:
            if match.games and self.settings.wins_count == "games":
                banked[match.sides[match.games[0].winners[0]]] += 1
        nights = {(entry, match.night) for match in self.open for entry in match.sides}
        for ending in product(*self.ways):
            results = replace(self.results, rounds=rounds, matches=(*self.settled, *ending))
            credits = credits_by_entry(results, self.settings)
            placed = placings(results, credits, self.settings)
            rows = [replace(row, rank=rank) for row, rank, _ in placed]
            rows = [row for row in rows if not (row.withdrawn if self.playoffs else row.voided)]
            wins = {
                entry: sum(c.won for c in own if (entry, c.night) in nights) - banked[entry]
                for entry, own in credits.items()
            }
            yield rows, wins


def through(rows, places):
    """Who is surely through by the real tie-breaks, and who may be."""
    contenders = [
        Contender(r.entry, r.division, r.rank, r.score / max(r.tally.played, 1), None) for r in rows
    ]
    cut = make_cut(contenders, places)
    inside = {entry for tier in cut.tiers for entry in tier}
    level = {entry for tie in cut.ties for entry in tie.level}
    return inside - level, inside | level


def check(seed, wild, most_endings, counts):
    league = League(seed, wild, most_endings)
    endings = list(league.endings())
    now = replace(league.results, matches=(*league.settled, *league.shown))
    playing = [row.entry for row in endings[0][0]]
    scores = [{row.entry: row.score for row in rows} for rows, _ in endings]
    counts["endings"] += len(endings)
    counts["double forfeits"] += sum(all(s.forfeited for s in m.sides) for m in league.settled)
    counts["adjustments"] += any(each.points for each in now.adjustments)
    for places in range(1, len(playing)):
        proved = proofs.Proofs(
            Season(now, league.settings, league.open, places, for_playoffs=league.playoffs)
        )
        cuts = [through(rows, places) for rows, _ in endings]
        for entry in playing:
            status, where = proved.status(entry), (seed, places, entry)
            counts[status] += 1
            if status is Status.IN:
                assert all(entry in sure for sure, _ in cuts), where
            elif status is Status.OUT:
                assert not any(entry in maybe for _, maybe in cuts), where
            elif need := proved.need(entry):
                enough = [
                    c for c, (_, w) in zip(cuts, endings, strict=True) if w[entry] >= need.wins
                ]
                # These few scores cannot always overturn a lead in points.
                assert enough or league.by is Decide.POINTS, where
                assert all(entry in sure for sure, _ in enough), where
                counts["needs"] += 1
            is_in = all(sum(s >= own[entry] for s in own.values()) <= places for own in scores)
            is_out = all(sum(s > own[entry] for s in own.values()) >= places for own in scores)
            counts["provable"] += is_in or is_out
            counts["found"] += (is_in or is_out) and status is not Status.OPEN


SIZES = [(40, 64), pytest.param(300, 400, marks=pytest.mark.soak)]


@pytest.mark.parametrize(("leagues", "most_endings"), SIZES)
def test_no_claim_is_false_and_nine_in_ten_that_wins_prove_are_made(leagues, most_endings):
    counts = Counter()
    for seed in range(leagues):
        check(seed, False, most_endings, counts)

    print(dict(counts))
    assert min(counts[Status.IN], counts[Status.OUT], counts["needs"]) > leagues
    assert counts["found"] >= 0.9 * counts["provable"]


@pytest.mark.parametrize(("leagues", "most_endings"), SIZES)
def test_no_claim_is_false_with_draws_forfeits_divisions_and_odd_settings(leagues, most_endings):
    counts = Counter()
    for seed in range(leagues):
        check(seed, True, 2 * most_endings, counts)

    print(dict(counts))
    assert min(counts[Status.IN], counts[Status.OUT], 2 * counts["needs"]) > leagues
    assert min(counts["double forfeits"], counts["adjustments"]) > 0


@pytest.mark.parametrize("limit", ["MOST_STEPS", "MOST_MEETINGS", "MOST_OWN_ENDINGS"])
def test_no_claim_is_false_where_a_search_is_cut_short(monkeypatch, limit):
    monkeypatch.setattr(proofs, limit, 1)
    counts = Counter()
    for seed in range(12):
        check(seed, seed % 4 == 0, 64, counts)

    assert counts["needs"]


def test_rivals_who_still_meet_cannot_both_catch_the_leader():
    won = [(1, 2), (1, 3), (2, 4), (3, 4), (4, 1)]
    results = Results(
        tuple(map(Entrant, range(1, 5))),
        tuple(
            MatchResult((Side((a,)), Side((b,))), (GameScore((11, 4), (0,)),), (0,)) for a, b in won
        ),
    )
    left = [OpenMatch((2, 3), None, night(1), 1, Decide.BEST_OF)]

    assert proofs.Proofs(Season(results, RankingSettings(), left, 2)).status(1) is Status.IN
    assert proofs.Proofs(Season(results, RankingSettings(), left, 1)).status(1) is Status.OPEN
