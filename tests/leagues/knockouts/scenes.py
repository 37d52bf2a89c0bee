"""Short ways to run a knockout through the real services. Pair 1 is seed 1, and so on."""

from leagues.competitions.services.attendance import to_be_drawn
from leagues.competitions.services.stages import consolation_of
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import KnockoutSettings
from leagues.knockouts.services import set_knockout, start_bracket, start_pools
from leagues.matches.services.matches import games_of
from leagues.matches.services.results import enter_score, open_games
from leagues.matches.services.table_queue import set_table_count
from scoring.services import record_final
from tests.cast import DESK, pairs, start


def planned(club, count, *, double=False, games=1, tables=None, **settings):
    stage = start(club, "knockout", pairs(count), name="Cup", games=games).stages.get()
    if tables:
        set_table_count(stage.competition, tables, by=DESK)
    set_knockout(stage, KnockoutSettings(**settings), double=double, by=DESK)
    return stage


def started(club, count, **settings):
    stage = planned(club, count, **settings)
    start_bracket(stage, by=DESK)
    return stage


def with_consolation(club, count, **settings):
    """The main bracket, and its consolation for first-match losers."""
    main = started(club, count, consolation="first_losers", **settings)
    return main, consolation_of(main.competition)


def after_pools(club, count, pools, **settings):
    """The knockout, not yet started, after pools in which the lower number always won."""
    cup = start(club, "open-tournament", pairs(count), name="Cup", format="round_robin")
    first, main = cup.stages.all()
    start_pools(
        first, [each.pk for each in cup.entries.all()], pools, day=tonights_date(club), by=DESK
    )
    play(first)
    set_knockout(main, KnockoutSettings(**settings), by=DESK)
    return main


def pools(club, count, pool_count, table_count):
    """The first stage of an open tournament, with its pools dealt and their matches called."""
    competition, today = start(club, "open-tournament", pairs(count)), tonights_date(club)
    if table_count:
        set_table_count(competition, table_count, by=DESK)
    stage = competition.stages.first()
    start_pools(stage, to_be_drawn(stage, today), pool_count, day=today, by=DESK)
    return stage


def pair(stage, number):
    return stage.competition.entries.get(number=number)


def match(stage, number):
    return stage.matches.get(number=number)


def sides(stage, number):
    return tuple(match(stage, number).sides.values_list("entries__number", flat=True))


def tables(stage):
    """Which match is at each table in use."""
    return dict(stage.matches.exclude(table=None).values_list("table__number", "number"))


def numbers(stage, status):
    return list(stage.matches.filter(status=status).values_list("number", flat=True))


def win(stage, number, side=0):
    """The desk types in the match's games, or corrects its first."""
    found, score = match(stage, number), (7, 11) if side else (11, 7)
    if found.finished:
        enter_score(found, score, link=games_of(found)[0], by=DESK)
    while not found.finished:
        enter_score(found, score, by=DESK)


def finish_at_the_table(stage, number, score=(11, 7)):
    """The game ends on the pad, so its result still needs confirming."""
    (link,) = open_games(match(stage, number))
    record_final(link.game, score, by=DESK)


def play(stage, until=None):
    """The better seed wins each match, in order, up to match number `until`."""
    while (ready := numbers(stage, "ready")) and ready[0] <= (until or ready[0]):
        one, other = sides(stage, ready[0])
        win(stage, ready[0], side=int(other < one))
    stage.refresh_from_db()
