"""Replaces, all at once, the keys that a club's organisers can see."""

from collections.abc import Callable
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from leagues.models import Club, Match, Night, Table
from leagues.models.nights import new_code
from scoring.keys import new_key
from scoring.models import Game


def replace_keys(club: Club, *, cards: bool) -> None:
    """The printed cards' too, if `cards`. Call it while `changing_club`."""
    club.invitations.all().delete()
    club.link_key = new_key()
    club.save(update_fields=["link_key"])
    _replace(Match.objects.filter(stage__competition__club=club), "key", new_key)
    _replace(Night.objects.filter(competition__club=club), "code", new_code)
    # A game that was set aside may hold the key of its match's link.
    _replace(Game.objects.filter(link__competition__club=club, link__detached=True), "key", new_key)
    if cards:
        _replace(Table.objects.filter(competition__club=club), "key", new_key)


def _replace(rows: QuerySet[Any], column: str, new: Callable[[], str]) -> None:
    """A club can have 100,000 matches, for which `bulk_update` is far too slow."""
    meta, quote = rows.model._meta, connection.ops.quote_name
    ids = (
        meta.pk.get_db_prep_value(pk, connection)
        for pk in rows.order_by().values_list("pk", flat=True)
    )
    statement = f"UPDATE {quote(meta.db_table)} SET {quote(column)} = %s WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(new(), pk) for pk in ids])
