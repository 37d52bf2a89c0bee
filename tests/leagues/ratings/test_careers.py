"""Careers read only what they need. Here they are counted the long way, from whole games."""

from collections import defaultdict
from dataclasses import fields
from datetime import date, timedelta
from itertools import combinations, groupby
from random import Random

import pytest

from leagues.backups.services.restoring import restore_upload
from leagues.clubs.services.erasing import erase_player
from leagues.clubs.services.players import merge_players
from leagues.files.reading.choices import Choices, Kind
from leagues.files.services.importing import import_file
from leagues.files.services.planning import Destination
from leagues.files.services.undoing import undo_import
from leagues.matches.services.results import enter_score, reset_match
from leagues.models import Club, MatchGame, Partnership, Seat
from leagues.ratings.queries import career_of_pair, career_of_player, counted_games, played_games
from leagues.ratings.services import catch_up
from leagues.ratings.statistics.games import Appearance, Record, Result, between
from leagues.ratings.statistics.hands import Role, count_hands, hand_figures
from scoring.engine import resolve_rules
from scoring.engine.simulation import simulate_lines
from tests.cast import DESK
from tests.leagues.backups.test_archive import archive_of
from tests.leagues.ratings.past_games import add_sheets
from tests.leagues.ratings.statistics.small_season import FOUR_POINT, SEASON, Sheet
from tests.leagues.scores import beat

NAMES = ["Ann", "Bea", "Cal", "Dov", "Eve", "Fay"]
TWO_HANDS = resolve_rules("four-point", {"target": None, "hands": 2})


@pytest.fixture
def games(club):
    """Entered out of order, with draws, a copy, a void game, a team and some summaries missing."""
    luck, sheets = Random(1), []
    for seed in range(30):
        sides, size = luck.choice([(2, 2), (2, 2), (3, 1), (3, 2), (2, 3)])
        names, rules = luck.sample(NAMES, sides * size), luck.choice([FOUR_POINT, TWO_HANDS])
        seats = [names[side::sides] for side in range(sides)]
        day = date(2025, 1, 3) + timedelta(weeks=luck.randrange(6))
        sheets.append(Sheet(day, rules, seats, simulate_lines(rules, seats, seed)))
    first, copy, void, team = add_sheets(club, sheets).games.order_by("pk")[:4]
    MatchGame.objects.filter(pk=copy.pk).update(copy_of=first.game_id)
    MatchGame.objects.filter(pk=void.pk).update(counted=False)
    Seat.objects.filter(link=team, side=1).delete()
    catch_up(club.pk)
    add_sheets(club, SEASON, name="Later")
    return played_games(counted_games(club))


def tally(results):
    grouped = defaultdict(list)
    for key, result in results:
        grouped[key].append(result)
    return [(key, Record.of(own)) for key, own in sorted(grouped.items(), key=lambda i: -len(i[1]))]


def meetings(own):
    for game, side in own:
        for other, players in enumerate(game.sides):
            if other != side and players:
                yield players, between(game.totals, game.results, side, other)


def hands_of(appearance, bidders):
    for hand, times in count_hands([appearance.packed_hands]).items():
        theirs = hand.role != Role.BIDDER or appearance.players[hand.bidder] in bidders
        yield hand if theirs else hand._replace(role=Role.PARTNER), times


def expected(own, players, partners, opponents):
    runs = [list(run) for _, run in groupby(own, lambda a: a.result)]
    runs = [(run[0].result, len(run), run[-1].game.date) for run in runs]
    wins = [a for a in own if a.game.summary.comeback and a.result is Result.WON]
    comeback = max(wins, key=lambda a: a.game.summary.comeback, default=None)

    def longest(result):
        return max((run for run in runs if run[0] is result), key=lambda r: r[1], default=None)

    return {
        "record": Record.of([a.result for a in own]),
        "form": "".join(a.result[0].upper() for a in own[-5:]),
        "totals_only": sum(not a.game.summary.hands for a in own),
        "hands": hand_figures(hand for a in own for hand in hands_of(a, players)),
        "current_streak": runs[-1] if runs else None,
        "longest_wins": longest(Result.WON),
        "longest_losses": longest(Result.LOST),
        "comeback": comeback
        and (comeback.game.date, comeback.game.summary.comeback, comeback.total),
        "partners": tally(partners),
        "opponents": tally(opponents),
    }


def figures(career):
    best = career.comeback
    return {field.name: getattr(career, field.name) for field in fields(career)} | {
        "comeback": best and (best.date, best.behind, best.ending.totals[0]),
        "partners": list(career.partners.items()),
        "opponents": list(career.opponents.items()),
    }


def check_careers(club):
    """Each equals one counted from whole games. Gives the players' records."""
    games = played_games(counted_games(club))
    every = [Appearance(game, side) for game in games for side in range(len(game.sides))]
    players = list(club.players.order_by("pk"))

    for player in players:
        own = [a for a in every if player.pk in a.players]
        partners = [((p,), a.result) for a in own for p in a.players if p != player.pk]
        opponents = [((p,), result) for side, result in meetings(own) for p in side]
        assert figures(career_of_player(player)) == expected(own, [player.pk], partners, opponents)

    for one, other in combinations(players, 2):
        both = [one.pk, other.pk]
        own = [a for a in every if sorted(a.players) == both]
        opponents = [(tuple(sorted(side)), result) for side, result in meetings(own)]
        career = career_of_pair(Partnership(club=club, first=one, second=other))
        assert figures(career) == expected(own, both, [], opponents)
    return {player.name: career_of_player(player).record for player in players}


def test_every_career_equals_one_counted_from_whole_games(club, games):
    assert (len(games), {result for game in games for result in game.results}) == (33, set(Result))

    check_careers(club)


def test_a_player_alone_among_teams_has_no_partners_or_opponents(club):
    add_sheets(club, [SEASON[3]])
    Seat.objects.exclude(player__name="Ann").delete()

    assert check_careers(club)["Ann"] == (1, 0, 0)


def test_careers_follow_each_kind_of_change(club, league, owner):
    add_sheets(club, [SEASON[0], SEASON[1]._replace(sides=[["Annie", "Cal"], ["Bea", "Dov"]])])
    catch_up(club.pk)
    match, backup = beat(league, "Ann & Cal", "Bea & Dov"), archive_of(club)
    assert check_careers(club)["Ann"] == (2, 0, 0)

    link = match.games.get()
    enter_score(match, link.game.totals[::-1], link=link, by=DESK)
    assert check_careers(club)["Ann"] == (1, 0, 1)

    reset_match(match, by=DESK)
    assert check_careers(club)["Ann"] == (1, 0, 0)

    merge_players(club.players.get(name="Annie"), into=club.players.get(name="Ann"), by=DESK)
    assert check_careers(club)["Ann"] == (2, 0, 0)

    rows = b"date,side 1,score 1,side 2,score 2\n2024-05-03,Ann & Eve,4,Cal & Fay,11"
    new = Destination(club, new_name="Old", preset="four-point")
    done = import_file(new, rows, Choices(Kind.RESULTS), name="a.csv", by=DESK)
    assert check_careers(club)["Ann"] == (2, 0, 1)

    undo_import(done.saved, by=DESK)
    assert check_careers(club)["Ann"] == (2, 0, 0)

    erase_player(club.players.get(name="Bea"), by=DESK)
    assert "Bea" not in check_careers(club)

    restore_upload(backup, owner=owner, replace=True)
    assert check_careers(Club.objects.get())["Annie"] == (1, 0, 0)
