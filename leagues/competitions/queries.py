"""Reads published rounds back as the draws that they were."""

from collections import defaultdict

from django.db.models import F, Max, Q, QuerySet

from leagues.formats.draw import Draw, Side
from leagues.models import MatchSide, Round, Stage


def first_untouched_round(stage: Stage) -> int:
    """The number after the last round that is closed, or has a line or a forfeit in it.

    A round that is open but still blank can be drawn again for someone who has just come in.
    """
    touched = stage.rounds.filter(
        Q(status=Round.Status.CLOSED)
        | Q(matches__games__detached=False, matches__games__game__hands__isnull=False)
        | Q(matches__sides__state=MatchSide.State.FORFEIT)
    )
    return int(touched.aggregate(last=Max("number"))["last"] or 0) + 1


def draws_of(rounds: QuerySet[Round], *, winners_first: bool = False) -> list[Draw]:
    """Each round's seating, in entry ids."""
    sides = MatchSide.objects.filter(match__round__in=rounds).exclude(entries=None)
    finishing_order = ("-won", "-points") if winners_first else ()
    rows = sides.order_by(
        "match__round__number",
        F("match__table__number").asc(nulls_last=True),
        "match__number",
        *finishing_order,
        "position",
        "entries__number",
    ).values_list("match__round", "match", "position", "entries")
    seated: dict[int, dict[int, dict[int, Side]]] = defaultdict(lambda: defaultdict(dict))
    for round_, match, position, entry in rows:
        table = seated[round_][match]
        table[position] = (*table.get(position, ()), entry)
    return [
        Draw(
            tables=tuple(tuple(table.values()) for table in tables.values() if len(table) > 1),
            out=tuple(e for table in tables.values() if len(table) == 1 for e in table[min(table)]),
        )
        for tables in seated.values()
    ]
