"""Brings a deleted competition back from its safety copy, and leaves the rest of its club alone."""

from collections import defaultdict
from io import BytesIO
from itertools import count

from leagues.backups.archive import comparing
from leagues.backups.archive.comparing import erased_since, summarise, summarise_today
from leagues.backups.archive.contents import BY_NAME, TABLES
from leagues.backups.archive.loading import Edits, Loader, keep_todays_keys
from leagues.backups.archive.upgrades import ArchiveRow
from leagues.backups.archive.zip_file import Archive, rows_of
from leagues.clubs.services.erasing import erase_again, is_erased, typed_texts
from leagues.clubs.services.players import find_or_add_partnerships, update_name_copies
from leagues.core.log import log
from leagues.core.names import CLUB_PAGES, NameIndex, choose_slug, name_key
from leagues.core.writes import club_write
from leagues.files.services.sizes import check_tables_can_wait
from leagues.limits import NAME_LENGTH
from leagues.models import Club, Competition, Entry, FormerRoster, Mention, Player, SafetyCopy
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import listed

_NAMES = {table.model: table.name for table in TABLES}
# A club's tables, some of whose rows are deleted with a competition.
_THROUGH_COMPETITION = {
    "imports": "competition__club",
    "mailings": "competition__club",
    "emails": "mailing__competition__club",
}


class _Plan:
    """A competition in its safety copy, compared with the club as it is today."""

    def __init__(self, copy: SafetyCopy, club: Club) -> None:
        archive = Archive(BytesIO(copy.content))
        archive.move_to(club.slug)
        [own] = (row for row in archive.read("competitions") if row["id"] == copy.competition_id)
        if club.competitions.filter(slug=own["slug"], created_at=own["created_at"]).exists():
            raise Refusal(f"{own['name']} is already back in {club}.")
        self.archive, self.competition = archive, own
        self.wanted = _wanted_rows(archive, own["id"])
        today = list(rows_of(BY_NAME["players"], club))
        archived = [row for row in archive.read("players") if row["id"] in self.wanted["players"]]
        by_id = {row["stable_id"]: row for row in today}
        known = {row["stable_id"] for row in archived}
        newer = (row for row in today if row["stable_id"] not in known)
        named = (row for row in newer if not is_erased(row["name"]))
        by_name = NameIndex(named, lambda row: row["name"])
        # Each of its players in the archive, and the club's player who is the same person, if any.
        self.players = [(r, by_id.get(r["stable_id"]) or by_name.get(r["name"])) for r in archived]
        # The name that each of the others comes back under, by their id in the archive.
        self.returning = _returning(self.players, today)
        self.erased = erased_since(list(archive.read("players")), today)


def describe_undeleting(copy: SafetyCopy, club: Club) -> list[str]:
    plan, changes = _Plan(copy, club), []
    if _edits(plan, club).values["tables"]:
        changes.append("The club's private link has changed since, so it needs new table cards.")
    if removed := list(plan.returning.values()):
        changes.append(f"Players who were removed or merged since come back: {listed(removed)}.")
    return changes + comparing.staying_erased(plan.erased)


def undelete_competition(copy: SafetyCopy, club: Club, *, by: Actor) -> Competition:
    check_tables_can_wait(Archive(BytesIO(copy.content)).counts["matches"], "reads a copy of")
    with club_write(club):
        plan = _Plan(copy, club)
        erased = club.players.in_bulk([now["id"] for _, now in plan.erased])
        texts = typed_texts(erased.values())
        loader = Loader(plan.archive, _edits(plan, club))
        loader.load()
        competition = club.competitions.get(pk=loader.ids[Competition][copy.competition_id])
        _link_partnerships(plan, loader, club)
        _link_log(plan, loader, competition)
        for old, now in plan.players:
            if (now["name"] if now else plan.returning[old["id"]]) != old["name"]:
                update_name_copies(club.players.get(pk=loader.ids[Player][old["id"]]))
        for old, now in plan.erased:
            player = erased[now["id"]]
            # What to look for in the competition's text. These are not saved.
            player.name, player.email, player.phone = old["name"], old["email"], old["phone"]
            erase_again(player, now["name"], texts)
        copy.delete()
        log(competition, by, f"Brought back {competition}, which had been deleted.")
    return competition


def _returning(
    players: list[tuple[ArchiveRow, ArchiveRow | None]], today: list[ArchiveRow]
) -> dict[int, str]:
    """A name that another player now has gets a number added."""
    names = {old["id"]: old["name"] for old, now in players if not now}
    in_use = {name_key(row["name"]) for row in today}
    taken = in_use | set(map(name_key, names.values()))
    for player, name in names.items():
        if name_key(name) in in_use:
            stem = "Former player" if is_erased(name) else name[: NAME_LENGTH - 6]
            numbered = (f"{stem} {number}" for number in count(2))
            names[player] = next(each for each in numbered if name_key(each) not in taken)
            taken.add(name_key(names[player]))
    return names


def _wanted_rows(archive: Archive, competition: int) -> dict[str, set[object]]:
    """The ids of the competition's own rows, and of the players that they name, by table."""
    wanted: dict[str, set[object]] = defaultdict(set, competitions={competition})
    links = archive.read("match_games")
    wanted["games"] = {row["game"] for row in links if row["competition"] == competition}
    for table in archive.tables:
        lookup = _THROUGH_COMPETITION.get(table.name, str(table.club))
        if not lookup.endswith("competition__club") or table.name == "games":
            continue
        parent = lookup.partition("__")[0]
        parents = wanted[_NAMES[table.columns[parent].related_model]]  # type: ignore[index]
        players = [name for name, column in table.columns.items() if column.related_model is Player]
        for row in archive.rows(table):
            if row[parent] in parents:
                wanted[table.name].add(row["id"])
                wanted["players"].update(row[name] for name in players)
    return wanted


def _edits(plan: _Plan, club: Club) -> Edits:
    edits, archive = Edits(), plan.archive
    for name in (table.name for table in archive.tables):
        edits.skipped[name] = {row["id"] for row in archive.read(name)} - plan.wanted[name]
    backup, today = summarise(archive.read)[club.slug], summarise_today([club])[club.slug]
    today.keys.clear()  # They belong to other competitions, even if one has taken its address.
    keep_todays_keys(edits, backup, today, recent=True)
    edits.existing["clubs"] = {backup.club["id"]: club.pk}
    edits.existing["players"] = {old["id"]: now["id"] for old, now in plan.players if now}
    edits.values["players"] = {player: {"name": name} for player, name in plan.returning.items()}
    edits.values["entries"] = {entry: {"partnership": None} for entry in plan.wanted["entries"]}
    if (slug := plan.competition["slug"]) in today.competitions:
        slug = choose_slug(slug, "", taken=CLUB_PAGES | set(today.competitions), fallback="season")
        edits.values["competitions"][plan.competition["id"]] = {"slug": slug}
    return edits


def _link_partnerships(plan: _Plan, loader: Loader, club: Club) -> None:
    rows = (row for row in plan.archive.read("entries") if row["id"] in plan.wanted["entries"])
    paired = [loader.ids[Entry][row["id"]] for row in rows if row["partnership"]]
    entries = list(Entry.objects.filter(pk__in=paired).prefetch_related("roster__player"))
    pairs = [(entry.players[0], entry.players[1]) for entry in entries]
    for entry, partnership in zip(entries, find_or_add_partnerships(club, pairs), strict=True):
        entry.partnership = partnership
    Entry.objects.bulk_update(entries, ["partnership"], batch_size=200)


def _link_log(plan: _Plan, loader: Loader, competition: Competition) -> None:
    """The club's log kept the competition's lines, though a restore may have renumbered them."""
    rows = plan.archive.read("changes")
    times = {row["id"]: row["at"] for row in rows if row["competition"] == plan.competition["id"]}
    changes = competition.club.changes.filter(pk__in=times, competition=None)
    found = [pk for pk, at in changes.values_list("pk", "at") if at.isoformat() == times[pk]]
    changes.filter(pk__in=found).update(competition=competition)
    archived = {row["id"]: row for row in plan.archive.read("mentions")}
    mentions = list(Mention.objects.filter(change__competition=competition, player=None))
    for mention in mentions:
        row = archived.get(mention.pk, {})
        mention.entry_id = loader.ids[Entry].get(row.get("entry"))
        mention.former_roster_id = loader.ids[FormerRoster].get(row.get("former_roster"))
    Mention.objects.bulk_update(mentions, ["entry", "former_roster"], batch_size=200)
