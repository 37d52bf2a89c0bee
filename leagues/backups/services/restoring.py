"""Restores an archive whole or not at all. It replaces an existing club only with approval."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from typing import IO, NamedTuple

from django.db import connection, transaction

from leagues.backups.archive import comparing, loading
from leagues.backups.archive.comparing import ClubSummary, ErasedPlayers, erased_since
from leagues.backups.archive.foreign_keys import checked_at_the_end
from leagues.backups.archive.loading import Edits, Loader, keep_todays_keys
from leagues.backups.archive.zip_file import (
    Archive,
    Progress,
    damaged,
    read_snapshot,
    refusing_damage,
)
from leagues.backups.services import deleting
from leagues.backups.services.deleting import Kind
from leagues.backups.services.hidden_loading import give_up_earlier_tries, loaded_out_of_sight
from leagues.clubs.services.erasing import erase_again, typed_texts
from leagues.core.log import log
from leagues.core.names import choose_slug
from leagues.core.tonight import day_name, night_of
from leagues.core.writes import club_write
from leagues.files.services.sizes import check_tables_can_wait
from leagues.mail.restoring import KeptMail
from leagues.models import Club, Invitation, Match, Membership, Player, SafetyCopy
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted
from scoring.models import Game, Scorer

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
    archive = Archive(file, uploaded=True)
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


def _restore(
    archive: Archive,
    *,
    replace: bool | Approve,
    by: Actor,
    owner: User | None = None,
    recent: bool = False,
    progress: Progress | None = None,
) -> Restored:
    is_club = archive.manifest.scope == "club"
    if is_club and len(list(islice(archive.read("clubs"), 2))) != 1:
        raise damaged("it does not hold exactly one club")
    replaces = _clubs_to_replace(archive, owner) or _quick_games_to_replace(archive)
    if replaces and not replace:
        with read_snapshot():  # Only to say what would change, which needs no lock.
            _plan(archive, _clubs_to_replace(archive, owner), replace=False, recent=recent)
    give_up_earlier_tries(archive)
    if is_club and not replaces and connection.vendor == "sqlite":
        with loaded_out_of_sight(archive, progress) as club:
            _finish(club, archive, by, owner)
        return Restored([club], [], [])

    # The old rows and the new share ids and keys, so both cannot be stored at once.
    stored = Match.objects.filter(stage__competition__club__in=_clubs_to_replace(archive, owner))
    check_tables_can_wait(max(archive.counts["matches"], stored.count()), "replaces or restores")
    # An upload never changes the schema.
    with transaction.atomic(), checked_at_the_end(0 if owner else archive.counts["matches"]):
        for club in (old_clubs := _clubs_to_replace(archive, owner)):
            with club_write(club):  # The lock lasts until the transaction ends.
                _check_owner(club, owner)
        plan = _plan(archive, old_clubs, replace=replace, recent=recent)
        scorers = loading.keep_todays_scorers(plan.edits, archive, old_clubs, plan.quick_games)
        kept = {
            club.slug: _delete_for_replacing(club, plan.erased[club.slug]) for club in old_clubs
        }
        for game in plan.quick_games:
            plan.edits.values["games"][str(game.pk)] = {"key": game.key}
            game.delete()
        loader = Loader(archive, plan.edits)
        loader.load(progress)
        Scorer.objects.bulk_create(scorers)
        clubs = list(Club.objects.filter(pk__in=loader.ids[Club].values()))
        for club in clubs:
            if club.slug in kept:
                kept[club.slug].attach_to(club, loader)
            _finish(club, archive, by, None if club.slug in kept else owner)
    return Restored(clubs, plan.changes, plan.left_out)


class _Plan(NamedTuple):
    edits: Edits
    changes: list[str]
    left_out: list[str]
    # By the club's slug.
    erased: dict[str, ErasedPlayers]
    quick_games: list[Game]


def _plan(
    archive: Archive, old_clubs: list[Club], *, replace: bool | Approve, recent: bool
) -> _Plan:
    """Raises `AlreadyHere` unless all that it would replace is approved."""
    edits, left_out, old_games = Edits(), [], _quick_games_to_replace(archive)
    with refusing_damage():
        backup = comparing.summarise(archive.read) if old_clubs else {}
        today = comparing.summarise_today(old_clubs)
        changes = _changes(backup, today, old_games)
        erased = {slug: erased_since(backup[slug].players, today[slug].players) for slug in today}
        cards = sum(keep_todays_keys(edits, backup[s], today[s], recent=recent) for s in today)
        if cards:
            changes.append(f"Print {counted(cards, 'new table card')} for what comes back.")
        if archive.manifest.scope == "site":
            staffed = {backup[c.slug].club["id"] for c in old_clubs if c.memberships.exists()}
            left_out = loading.keep_todays_accounts(edits, archive, staffed)
    if (old_clubs or old_games) and not (replace(changes) if callable(replace) else replace):
        what = ", ".join(map(str, old_clubs)) or f"{len(old_games)} of its quick games"
        raise AlreadyHere(what, old_clubs, changes)
    return _Plan(edits, changes, left_out, erased, old_games)


def _finish(club: Club, archive: Archive, by: Actor, new_owner: User | None) -> None:
    """It queues no task, which a command would wait for. The sweep finds the ratings behind."""
    if new_owner:
        club.memberships.create(user=new_owner, role=Membership.Role.OWNER)
    deleting.reclaim_copies(club)
    night = night_of(archive.manifest.created_at, club.time_zone)
    log(club, by, f"Restored from the backup of {day_name(night)}.")


def _clubs_to_replace(archive: Archive, owner: User | None) -> list[Club]:
    slugs = {str(row["slug"]) for row in archive.read("clubs")}
    clubs = [club for club in Club.objects.order_by("pk") if club.slug in slugs]
    for club in clubs:
        _check_owner(club, owner)
    return clubs


def _check_owner(club: Club, owner: User | None) -> None:
    if owner and not club.memberships.filter(role=Membership.Role.OWNER, user=owner).exists():
        raise Refusal(f"The address “{club.slug}” belongs to someone else's club here.")


def _quick_games_to_replace(archive: Archive) -> list[Game]:
    if archive.manifest.scope != "site":
        return []
    ids = {str(row["id"]) for row in archive.read("games") if not row["hosted"]}
    return [game for game in Game.objects.filter(hosted=False).only("key") if str(game.pk) in ids]


def _changes(
    backup: dict[str, ClubSummary], today: dict[str, ClubSummary], games: list[Game]
) -> list[str]:
    changes = [
        f"{summary.club['name']}: {sentence}" if len(backup) > 1 else sentence
        for slug, summary in today.items()
        for sentence in comparing.differences(backup[slug], summary)
    ]
    if games:
        changes.append(f"The backup's sheets replace {counted(len(games), 'quick game')}.")
    return changes


class _Kept:
    """What a club keeps when an archive replaces it."""

    def __init__(self, club: Club, erased: ErasedPlayers) -> None:
        self.roles: list[Membership | Invitation] = [*club.memberships.all()]
        self.roles += club.invitations.all()
        self.copies = list(club.safety_copies.values_list("pk", flat=True))
        self.mail = KeptMail(club)
        self.erased = erased
        self.texts = typed_texts(club.players.filter(pk__in=[now["id"] for _, now in erased]))

    def attach_to(self, club: Club, loader: Loader) -> None:
        for row in self.roles:
            row.pk, row.club = None, club
            row.save()
        SafetyCopy.objects.filter(pk__in=self.copies).update(club=club)
        self.mail.attach_to(club)
        for old, now in self.erased:
            erase_again(club.players.get(pk=loader.ids[Player][old["id"]]), now["name"], self.texts)


def _delete_for_replacing(club: Club, erased: ErasedPlayers) -> _Kept:
    deleting.take_safety_copy(club, Kind.REPLACED)
    club.safety_copies.filter(kind=Kind.UPLOADED).delete()
    kept = _Kept(club, erased)
    deleting.delete_without_a_copy(club)
    return kept
