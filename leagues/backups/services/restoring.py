"""Restoring an archive: all of it or none, and never over anything unasked."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import IO

from django.db import transaction
from django.db.models import Q

from leagues.backups.archive.access import keep_todays_accounts, keep_todays_keys
from leagues.backups.archive.differences import differences, erased_since
from leagues.backups.archive.loading import Edits, Loader
from leagues.backups.archive.outlines import Outline, outlines, outlines_today
from leagues.backups.archive.reading import Archive, damaged, refusing_damage
from leagues.backups.archive.upgrades import ArchiveRow
from leagues.backups.archive.writing import Progress
from leagues.backups.services.safety_copies import Kind, reclaim_copies, take_safety_copy
from leagues.clubs.services.clubs import delete_without_a_copy
from leagues.clubs.services.erasing import erase_again
from leagues.clubs.services.typed_names import TypedTexts, typed_texts
from leagues.core.log import log
from leagues.core.slugs import choose_slug
from leagues.core.tonight import day_name, night_of
from leagues.core.writes import club_write
from leagues.models import Club, Invitation, Membership, Player, SafetyCopy
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted
from scoring.models import Game, Scorer

MOST_UNPACKED = 100 * 2**20

# Given what a restore would change, in sentences, says whether to go ahead.
Approve = Callable[[list[str]], bool]


class AlreadyHere(Refusal):
    """The archive holds a club that the site has too, and replacing it was not approved."""

    def __init__(self, what: str, clubs: list[Club], changes: list[str]) -> None:
        super().__init__(f"This site already has {what}. Nothing was changed.")
        self.clubs, self.changes = clubs, changes


@dataclass(frozen=True)
class Restored:
    clubs: list[Club]
    # What was lost and what came back, in sentences.
    changes: list[str]
    # The archive's organisers whose emails belong to other accounts here.
    left_out: list[str]


def restore_site(
    file: IO[bytes], *, replace: bool | Approve, by: Actor, progress: Progress | None = None
) -> Restored:
    """For whoever runs the site: any archive, of any size."""
    return _restore(Archive(file), replace=replace, by=by, progress=progress)


def restore_upload(file: IO[bytes], *, owner: User, replace: bool | Approve) -> Restored:
    """For anyone signed in: one club, which becomes theirs. They can replace only their own."""
    archive = Archive(file, most_unpacked=MOST_UNPACKED)
    if archive.manifest.scope != "club":
        raise Refusal("This is a backup of a whole site. Load it with the restore command.")
    return _restore(archive, replace=replace, by=Actor.of(owner), owner=owner)


def restore_copy(copy: SafetyCopy, *, owner: User, replace: bool | Approve) -> Restored:
    """A deleted club whose address has been taken comes back at another."""
    archive = Archive(BytesIO(copy.content))
    if copy.club:
        archive.move_to(copy.club.slug)
        newer = copy.club.safety_copies.filter(pk__gt=copy.pk).exclude(kind=Kind.UPLOADED)
        recent = copy.kind != Kind.UPLOADED and not newer.exists()
        return _restore(archive, replace=replace, by=Actor.of(owner), owner=owner, recent=recent)
    [row] = archive.read("clubs")
    taken = set(Club.objects.values_list("slug", flat=True))
    if row["slug"] in taken:
        archive.move_to(choose_slug(row["slug"], "", taken=taken, fallback="club"))
    return _restore(archive, replace=False, by=Actor.of(owner), owner=owner)


@transaction.atomic
def _restore(
    archive: Archive,
    *,
    replace: bool | Approve,
    by: Actor,
    owner: User | None = None,
    recent: bool = False,
    progress: Progress | None = None,
) -> Restored:
    edits, left_out = Edits(), []
    old_clubs, old_games = _in_the_way(archive, owner), _quick_games_in_the_way(archive)
    with refusing_damage():
        backup = outlines(archive.read) if old_clubs else {}
        today = outlines_today(old_clubs)
        changes = _changes(backup, today, old_games)
        erased = {slug: erased_since(backup[slug].players, today[slug].players) for slug in today}
        cards = sum(keep_todays_keys(edits, backup[s], today[s], recent=recent) for s in today)
        if cards:
            changes.append(f"Print {counted(cards, 'new table card')} for what comes back.")
        if archive.manifest.scope == "site":
            staffed = {backup[c.slug].club["id"] for c in old_clubs if c.memberships.exists()}
            left_out = keep_todays_accounts(edits, archive, staffed)
    if (old_clubs or old_games) and not (replace(changes) if callable(replace) else replace):
        what = ", ".join(map(str, old_clubs)) or f"{len(old_games)} of its quick games"
        raise AlreadyHere(what, old_clubs, changes)

    scorers = _keep_todays_scorers(edits, archive, old_clubs, old_games)
    carried = {club.slug: _delete_for_replacing(club, erased[club.slug]) for club in old_clubs}
    for game in old_games:
        edits.values["games"][str(game.pk)] = {"key": game.key}
        game.delete()
    loader = Loader(archive, edits)
    loader.load(progress)
    Scorer.objects.bulk_create(scorers)
    clubs = list(Club.objects.filter(pk__in=loader.ids[Club].values()))
    if archive.manifest.scope == "club" and (
        len(clubs) != 1 or Game.objects.filter(hosted=True, link=None).exists()
    ):
        raise damaged("it does not hold exactly one club")
    for club in clubs:
        with club_write(club):
            _settle_in(club, carried.get(club.slug), owner, loader)
            night = night_of(archive.manifest.created_at, club.time_zone)
            log(club, by, f"Restored from the backup of {day_name(night)}.")
    return Restored(clubs, changes, left_out)


def _in_the_way(archive: Archive, owner: User | None) -> list[Club]:
    """They stay locked until the transaction ends. With an `owner`, they must be that user's."""
    slugs = {str(row["slug"]) for row in archive.read("clubs")}
    clubs = [club for club in Club.objects.order_by("pk") if club.slug in slugs]
    for club in clubs:
        with club_write(club):
            owners = club.memberships.filter(role=Membership.Role.OWNER)
            if owner and not owners.filter(user=owner).exists():
                raise Refusal(f"The address “{club.slug}” belongs to someone else's club here.")
    return clubs


def _quick_games_in_the_way(archive: Archive) -> list[Game]:
    if archive.manifest.scope != "site":
        return []
    ids = {str(row["id"]) for row in archive.read("games") if not row["hosted"]}
    return [game for game in Game.objects.filter(hosted=False).only("key") if str(game.pk) in ids]


def _changes(backup: dict[str, Outline], today: dict[str, Outline], games: list[Game]) -> list[str]:
    changes = [
        f"{outline.club['name']}: {sentence}" if len(backup) > 1 else sentence
        for slug, outline in today.items()
        for sentence in differences(backup[slug], outline)
    ]
    if games:
        changes.append(f"The backup's sheets replace {counted(len(games), 'quick game')}.")
    return changes


def _keep_todays_scorers(
    edits: Edits, archive: Archive, clubs: list[Club], quick_games: list[Game]
) -> list[Scorer]:
    """A game that is here and in the archive keeps the phones that are let in to it today."""
    if not (clubs or quick_games):
        return []
    hosted = Game.objects.filter(link__competition__club__in=clubs).values_list("pk", flat=True)
    here = {str(pk) for pk in (*hosted, *(game.pk for game in quick_games))}
    both = here & {str(row["id"]) for row in archive.read("games")}
    with refusing_damage():
        edits.skipped["scorers"] = {r["id"] for r in archive.read("scorers") if r["game"] in both}
    # Not `game__in=both`: a large club has more games than a query may have parameters.
    nearby = Scorer.objects.filter(Q(game__in=hosted) | Q(game__hosted=False)).order_by("pk")
    scorers = [scorer for scorer in nearby if str(scorer.game_id) in both]
    for scorer in scorers:
        scorer.pk = None
    return scorers


@dataclass(frozen=True)
class _Carried:
    """What passes from a club to the one that replaces it."""

    organisers: list[Membership]
    invitations: list[Invitation]
    copies: list[int]
    # Today's name of each player who has been erased since, by their id in the archive.
    erased: dict[int, str]
    texts: TypedTexts


def _delete_for_replacing(club: Club, erased: list[tuple[ArchiveRow, ArchiveRow]]) -> _Carried:
    take_safety_copy(club, Kind.REPLACED)
    club.safety_copies.filter(kind=Kind.UPLOADED).delete()
    carried = _Carried(
        organisers=list(club.memberships.all()),
        invitations=list(club.invitations.all()),
        copies=list(club.safety_copies.values_list("pk", flat=True)),
        erased={old["id"]: now["name"] for old, now in erased},
        texts=typed_texts(club.players.filter(pk__in=[now["id"] for _, now in erased])),
    )
    delete_without_a_copy(club)
    return carried


def _settle_in(club: Club, carried: _Carried | None, owner: User | None, loader: Loader) -> None:
    if carried:
        rows: list[Membership | Invitation] = [*carried.organisers, *carried.invitations]
        for row in rows:
            row.pk, row.club = None, club
            row.save()
        SafetyCopy.objects.filter(pk__in=carried.copies).update(club=club)
        for archived, blank in carried.erased.items():
            erase_again(club.players.get(pk=loader.ids[Player][archived]), blank, carried.texts)
    elif owner:
        club.memberships.create(user=owner, role=Membership.Role.OWNER)
    reclaim_copies(club)
