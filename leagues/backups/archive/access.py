"""Edits an archive as it is loaded, so that it lets in nobody whom the site does not today."""

from collections import Counter

from leagues.backups.archive.contents import BY_NAME
from leagues.backups.archive.loading import Edits
from leagues.backups.archive.outlines import KEPT_OF_A_CLUB, KEY_COLUMNS, Outline
from leagues.backups.archive.reading import Archive
from pitchleague.accounts.models import User


def keep_todays_keys(edits: Edits, backup: Outline, today: Outline, *, recent: bool) -> int:
    """A key that does not work today is replaced, by today's for the same thing or by a new one.

    A `recent` archive is the site's latest copy. Its rows that have gone since keep their keys.
    Returns how many table cards are new.
    """
    edits.values["clubs"][backup.club["id"]] = {name: today.club[name] for name in KEPT_OF_A_CLUB}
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

    It gains the archive's roles only if it is the very account that was archived, since anyone can
    sign up with any email. Clubs whose ids are in `staffed` keep today's organisers. Returns the
    emails that lost a role by being another account's.
    """
    users = list(User.objects.all())
    by_email, by_id = {user.email: user for user in users}, {user.pk: user for user in users}
    namesakes, left_out = {}, set()
    for row in archive.read("users"):
        found = [user for user in (by_email.get(row["email"]), by_id.get(row["id"])) if user]
        same = [user for user in found if user.created_at.isoformat() == row["created_at"]]
        if same:
            edits.existing["users"][row["id"]] = same[0].pk
        elif row["email"] in by_email:
            edits.existing["users"][row["id"]] = by_email[row["email"]].pk
            namesakes[row["id"]] = row["email"]
    for row in archive.read("api_tokens"):
        if row["user"] in edits.existing["users"]:
            edits.skipped["api_tokens"].add(row["id"])
    for row in archive.read("memberships"):
        if row["club"] in staffed or row["user"] in namesakes:
            edits.skipped["memberships"].add(row["id"])
            if row["club"] not in staffed:
                left_out.add(namesakes[row["user"]])
    return sorted(left_out)
