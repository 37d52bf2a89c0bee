"""Fills a SQLite database with very large clubs, by copying rows: the ORM would take minutes."""

import json
import random
from datetime import date, timedelta
from uuid import uuid4

from django.db import connection, transaction
from django.db.models import Max

from leagues.clubs.services.clubs import create_club
from leagues.models import Match, MatchGame, Night, Player, Seat
from scoring.models import Game, Hand
from tests.cast import start

FIRST_NIGHT = date(2016, 1, 1)


@transaction.atomic
def build_club(name, drafts, *, players, nights, games, with_lines):
    """Copies of the drafts in turn, each played by four of the players, drawn at random."""
    club = create_club(name, owner=None)
    competition = start(club, "open-play", names=())
    people = Player.objects.bulk_create(Player(club=club, name=f"P{n}") for n in range(players))
    calendar = Night.objects.bulk_create(
        Night(competition=competition, date=FIRST_NIGHT + timedelta(weeks=n)) for n in range(nights)
    )
    match = Match(stage=competition.stages.get(), number=1, status=Match.Status.FINISHED)
    link = MatchGame(competition=competition, date=FIRST_NIGHT, counted=True)
    seat = Seat(side=0, position=0)
    taken = [model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in (Match, MatchGame)]

    chance, rows = random.Random(0), {Game: [], Hand: [], Match: [], MatchGame: [], Seat: []}

    originals = [match, link, seat, *(row for d in drafts for row in (d.game, *d.hands))]
    stored = {id(original): _columns(original) for original in originals}

    def copy(original, **columns):
        rows[type(original)].append(tuple((stored[id(original)] | columns).values()))

    for number in range(games):
        draft, night = drafts[number % len(drafts)], calendar[number * nights // games]
        pk, game, four = max(taken) + 1 + number, uuid4().hex, chance.sample(people, 4)
        names = [player.name for player in four]
        copy(draft.game, id=game, sides=json.dumps([names[:2], names[2:]]))
        for hand in draft.hands if with_lines else ():
            copy(hand, game_id=game)
        copy(match, id=pk, night_id=night.pk, number=number + 1, key=game)
        copy(link, id=pk, match_id=pk, game_id=game, date=night.date.isoformat())
        for place, player in enumerate(four):
            copy(seat, link_id=pk, side=place // 2, position=place % 2, player_id=player.pk)

    for model, values in rows.items():
        columns = ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)
        blanks = ", ".join("?" * len(model._meta.concrete_fields))
        statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({blanks})"
        connection.connection.executemany(statement, values)
    return club


def _columns(instance):
    return {
        field.column: field.get_db_prep_save(getattr(instance, field.attname), connection)
        for field in instance._meta.concrete_fields
    }
