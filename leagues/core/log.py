"""Writes and reads the club's log."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from django.db.models import QuerySet

from leagues.models import (
    Change,
    Club,
    Competition,
    Entry,
    FormerRoster,
    Match,
    MatchSide,
    Mention,
    Player,
)
from pitchleague.plumbing.compiled import CompiledQuery, insert_rows
from scoring.actors import Actor

Word = str | Player | Entry | FormerRoster

_SIDES = CompiledQuery(
    MatchSide.objects.order_by("position", "entries__number").values_list(
        "position", "entries", "former_roster", "former_roster__entry"
    ),
    "match",
)


def log(
    scope: Club | Competition, by: Actor, *words: Word, before: str = "", after: str = ""
) -> None:
    """Record a sentence. Pass players and entries themselves, never their names."""
    competition = scope if isinstance(scope, Competition) else None
    change = Change(
        club_id=competition.club_id if competition else scope.pk,
        competition=competition,
        by=by.label,
        words=[word if isinstance(word, str) else None for word in words],
        before=before,
        after=after,
    )
    [change_id] = insert_rows([change])
    mentions = [
        Mention(
            change_id=change_id,
            position=position,
            player=word if isinstance(word, Player) else None,
            entry=word if isinstance(word, Entry) else None,
            former_roster=word if isinstance(word, FormerRoster) else None,
        )
        for position, word in enumerate(words)
        if not isinstance(word, str)
    ]
    insert_rows(mentions)


def read_log(scope: Club | Competition) -> QuerySet[Change]:
    """Newest first, with all that their sentences name."""
    named = ("mentions__player", "mentions__entry", "mentions__former_roster")
    return scope.changes.select_related("competition").prefetch_related(*named)


def listed(subjects: Sequence[Word], between: str = ", ") -> list[Word]:
    return [word for subject in subjects for word in (between, subject)][1:]


def log_match(match: Match, by: Actor, *words: Word, before: str = "", after: str = "") -> None:
    """Record a sentence that starts by naming the match: "Round 2, Ann & Cal v Bea & Dov"."""
    name: list[Word] = [str(match.round or match)]
    for position, rows in groupby(_SIDES.tuples(match.pk), itemgetter(0)):
        # The log keeps only their ids, so nothing else is read.
        played_by = [
            FormerRoster.from_db(None, ["id"], [former])
            if entry == former_entry
            else Entry.from_db(None, ["id"], [entry])
            for _, entry, former, former_entry in rows
            if entry
        ]
        name += [" v " if position else ", ", *(listed(played_by, " & ") or ["nobody"])]
    log(match.stage.competition, by, *name, *words, before=before, after=after)
