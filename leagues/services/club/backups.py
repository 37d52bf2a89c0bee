"""Restoring an archive: all of it or none, and never over anything unasked."""

from typing import IO

from django.db import transaction

from leagues.archive.contents import TABLES
from leagues.archive.loading import Loader
from leagues.archive.reading import Archive, damaged
from leagues.archive.writing import Progress
from leagues.models import Club, Membership
from leagues.problems import Problem
from leagues.services.changes import changing_club
from leagues.services.club.clubs import delete_club
from leagues.services.log import log
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.models import Game

MOST_UNPACKED = 100 * 2**20

_BY_NAME = {table.name: table for table in TABLES}


class AlreadyHere(Problem):
    """The archive holds a club that the site has too, and replacing it was not asked for."""


def restore_site(
    file: IO[bytes], *, replace: bool, by: Actor, progress: Progress | None = None
) -> list[Club]:
    """For whoever runs the site: any archive, of any size."""
    return _restore(Archive(file), replace=replace, by=by, progress=progress)


def restore_upload(file: IO[bytes], *, owner: User, replace: bool) -> Club:
    """For anyone signed in: one club, which becomes theirs. They can replace only their own."""
    archive = Archive(file, most_unpacked=MOST_UNPACKED)
    if archive.manifest.scope != "club":
        raise Problem("This is a backup of a whole site. Load it with the restore command.")
    with transaction.atomic():
        for club in _in_the_way(archive):
            if not club.memberships.filter(user=owner, role=Membership.Role.OWNER).exists():
                raise Problem(f"The address “{club.slug}” belongs to someone else's club here.")
        [club] = _restore(archive, replace=replace, by=Actor.of(owner))
        club.memberships.get_or_create(user=owner, defaults={"role": Membership.Role.OWNER})
    return club


@transaction.atomic
def _restore(
    archive: Archive, *, replace: bool, by: Actor, progress: Progress | None = None
) -> list[Club]:
    old_clubs, old_games = _in_the_way(archive), _quick_games_in_the_way(archive)
    if (old_clubs or old_games) and not replace:
        what = ", ".join(map(str, old_clubs)) or f"{len(old_games)} of its quick games"
        raise AlreadyHere(f"This site already has {what}. Nothing was changed.")
    # A club's own archive names no accounts, so whoever ran the old copy runs the new one.
    organisers = list(Membership.objects.filter(club__in=old_clubs))
    for club in old_clubs:
        delete_club(club)
    for game in old_games:
        game.delete()
    loader = Loader(archive)
    loader.load(progress)
    clubs = list(Club.objects.filter(pk__in=loader.ids[Club].values()))
    if archive.manifest.scope == "club":
        if len(clubs) != 1 or Game.objects.filter(hosted=True, link=None).exists():
            raise damaged("it does not hold exactly one club")
        for membership in organisers:
            clubs[0].memberships.create(user_id=membership.user_id, role=membership.role)
    for club in clubs:
        with changing_club(club):
            log(club, by, f"Restored from the backup of {archive.manifest.created_at[:10]}.")
    return clubs


def _in_the_way(archive: Archive) -> list[Club]:
    slugs = {str(row["slug"]) for row in archive.rows(_BY_NAME["clubs"])}
    return [club for club in Club.objects.all() if club.slug in slugs]


def _quick_games_in_the_way(archive: Archive) -> list[Game]:
    if archive.manifest.scope != "site":
        return []
    ids = {str(row["id"]) for row in archive.rows(_BY_NAME["games"]) if not row["hosted"]}
    return [game for game in Game.objects.filter(hosted=False).only("pk") if str(game.pk) in ids]
