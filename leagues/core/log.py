"""Writes and reads the club's log."""

from collections.abc import Sequence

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

_SIDES = CompiledQuery(MatchSide.objects.all(), "match")
_SIDE_ENTRIES = CompiledQuery(
    MatchSide.entries.through.objects.select_related("entry").order_by("entry"), "matchside__match"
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
    entered = _SIDE_ENTRIES.all(match.pk)
    for side in _SIDES.all(match.pk):
        entries = [row.entry for row in entered if row.matchside_id == side.pk]
        name.append(" v " if side.position else ", ")
        name += listed(side.as_they_were(entries), " & ") or ["nobody"]
    log(match.stage.competition, by, *name, *words, before=before, after=after)
