"""Edits an archive as it is loaded, so that a restore brings back no revoked access."""

from collections import Counter

from django.db.models import Q

from leagues.backups.archive.comparing import CLUB_ACCESS_COLUMNS, KEY_COLUMNS, ClubSummary
from leagues.backups.archive.contents import BY_NAME
from leagues.backups.archive.loading import Edits
from leagues.backups.archive.reading import Archive, refusing_damage
from leagues.models import Club
from pitchleague.accounts.models import User
from scoring.models import Game, Scorer


def keep_todays_keys(edits: Edits, backup: ClubSummary, today: ClubSummary, *, recent: bool) -> int:
    """Replace each key that no longer works, with today's key for the same thing or a new one.

    `recent` means the club's latest safety copy, in which rows deleted since keep their keys.
    Returns how many table cards are new.
    """
    edits.values["clubs"][backup.club["id"]] = {
        name: today.club[name] for name in CLUB_ACCESS_COLUMNS
    }
    # Removing an organiser replaces the private link along with every other key that they saw.
    recent = recent and backup.club["link_key"] == today.club["link_key"]
    made: Counter[str] = Counter()
    for table, column in KEY_COLUMNS.items():
        stored = {key.value for key in backup.keys[table].values()}
        working = {key.value for key in today.keys[table].values()}
        new_key = BY_NAME[table].columns[column].get_default
        for opens, key in backup.keys[table].items():
            current = today.keys[table].get(opens)
            if key.value in working or (recent and not current):
                continue
            if current and current.value not in stored:
                edits.values[table][key.row_id] = {column: current.value}
            else:
                edits.values[table][key.row_id] = {column: new_key()}
                made[table] += 1
    return made["tables"]


def keep_todays_accounts(edits: Edits, archive: Archive, staffed: set[object]) -> list[str]:
    """An account that is already here stays as it is, and gains no token.

    It gains the archive's roles only if it is the same account that was archived, since anyone can
    sign up with any email. Clubs whose ids are in `staffed` keep today's organisers. Returns the
    emails whose roles were skipped because they now belong to a different account.
    """
    users = list(User.objects.all())
    by_email, by_id = {user.email: user for user in users}, {user.pk: user for user in users}
    same_email, left_out = {}, set()
    for row in archive.read("users"):
        found = [user for user in (by_email.get(row["email"]), by_id.get(row["id"])) if user]
        same = [user for user in found if user.created_at.isoformat() == row["created_at"]]
        if same:
            edits.existing["users"][row["id"]] = same[0].pk
        elif row["email"] in by_email:
            edits.existing["users"][row["id"]] = by_email[row["email"]].pk
            same_email[row["id"]] = row["email"]
    for row in archive.read("api_tokens"):
        if row["user"] in edits.existing["users"]:
            edits.skipped["api_tokens"].add(row["id"])
    for row in archive.read("memberships"):
        if row["club"] in staffed or row["user"] in same_email:
            edits.skipped["memberships"].add(row["id"])
            if row["club"] not in staffed:
                left_out.add(same_email[row["user"]])
    return sorted(left_out)


def keep_todays_scorers(
    edits: Edits, archive: Archive, clubs: list[Club], quick_games: list[Game]
) -> list[Scorer]:
    """A game that is both here and in the archive keeps today's scorers. Returns them, unsaved."""
    if not (clubs or quick_games):
        return []
    hosted = Game.objects.filter(link__competition__club__in=clubs).values_list("pk", flat=True)
    here = {str(pk) for pk in (*hosted, *(game.pk for game in quick_games))}
    both = here & {str(row["id"]) for row in archive.read("games")}
    with refusing_damage():
        edits.skipped["scorers"] = {r["id"] for r in archive.read("scorers") if r["game"] in both}
    # Not `game__in=both`: a large club has more games than a query may have parameters.
    candidates = Scorer.objects.filter(Q(game__in=hosted) | Q(game__hosted=False)).order_by("pk")
    scorers = [scorer for scorer in candidates if str(scorer.game_id) in both]
    for scorer in scorers:
        scorer.pk = None
    return scorers
