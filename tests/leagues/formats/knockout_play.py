"""Knockouts played out in memory. Entrants are numbered by their first seeding."""

from dataclasses import replace

from leagues.formats.advancing import Result, advance
from leagues.formats.consolation import feeds_of, first_losers, plan_consolation
from leagues.formats.elimination import Shape, plan_bracket
from leagues.knockouts.drawing.boxes import BoxGame, Bracket, Play, awaited_from


class Knockout:
    def __init__(self, entrants, **shape):
        self.plan = plan_bracket(Shape(entrants, **shape))
        self.seeded = list(range(1, entrants + 1))
        self.results = {}
        self.withdrawn = []

    @property
    def progress(self):
        return advance(self.plan, self.seeded, self.results, self.withdrawn)

    def sides(self, number):
        return tuple(slot.entrant for slot in self.progress.numbered[number].slots)

    def record(self, number, winner, forfeited=False):
        """Set or correct a result. Returns the later matches that this resets."""
        self.results[number] = Result(self.sides(number), winner, forfeited)
        return self.reset_displaced()

    def reset_displaced(self):
        played = {number: result.entrants for number, result in self.results.items()}
        displaced = self.progress.displaced(played)
        for number in displaced:
            del self.results[number]
        return displaced

    def play(self, pick=min, matches=None):
        """Play ready matches, the lowest first, until this many have a result or all do."""
        while len(self.results) != matches and (progress := self.progress).ready:
            for number in progress.ready:
                if len(self.results) != matches:
                    entrants = progress.meetings[self.plan.numbered[number].spot].entrants
                    self.results[number] = Result(entrants, pick(entrants))
        return self

    def bracket(self, names=(), best_of=1):
        """As it would be shown. Every winner went out on 11 with the loser on 12."""
        plays = dict.fromkeys(self.plan.numbered, Play(best_of))
        for number, result in self.results.items():
            if result.winner is None:
                plays[number] = Play(best_of, absent=(0, 1))
            elif result.forfeited:
                plays[number] = Play(best_of, absent=(1 - result.entrants.index(result.winner),))
            else:
                side = result.entrants.index(result.winner)
                game = BoxGame((12, 11) if side else (11, 12), side)
                plays[number] = Play(best_of, games=(game,) * (best_of // 2 + 1))
        progress = self.progress
        named = {each: f"Pair {each}" for each in progress.seeded} | dict(enumerate(names, 1))
        return Bracket("Holiday Cup", progress, named, plays)


class Consolation(Knockout):
    """For the first-match losers of `main`, which it follows."""

    def __init__(self, main):
        self.main, self.results, self.withdrawn = main, {}, main.withdrawn
        self.plan = plan_consolation(len(feeds_of(main.plan)))

    @property
    def seeded(self):
        return first_losers(self.main.progress)

    def with_main(self, names=()):
        awaited = awaited_from(self.main.progress)
        own = replace(self.bracket(names), title="Consolation", awaited=awaited)
        return replace(self.main.bracket(names), consolation=own)


def rematches_before_the_final(knockout):
    met = [
        frozenset(result.entrants)
        for number, result in knockout.results.items()
        if knockout.plan.numbered[number].spot.section != "finals"
    ]
    return len(met) - len(set(met))
