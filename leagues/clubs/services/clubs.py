"""Founding a club, and changing its settings and saved house rules."""

from zoneinfo import available_timezones

from django.db import IntegrityError, transaction

from leagues.core.log import log
from leagues.core.names import NameIndex, choose_slug, clean_name
from leagues.core.writes import club_write, lock_club, save_fields
from leagues.models import Club, HouseRules, Membership
from leagues.ranking.ratings.skills import POINTS_PER_SKILL
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal, Rules, resolve_rules
from scoring.engine.rulebook import in_words
from scoring.keys import new_key


def create_club(
    name: str,
    *,
    owner: User | None,
    slug: str = "",
    time_zone: str = "UTC",
    visibility: str = Club.Visibility.PUBLIC,
    listed: bool = False,
) -> Club:
    """A club made by a command has no owner until someone accepts an invitation to it."""
    name = clean_name(name)
    check_time_zone(time_zone)
    taken = set(Club.objects.values_list("slug", flat=True))
    slug = choose_slug(name, slug, taken=taken, fallback="club")
    try:
        with transaction.atomic():
            club = Club.objects.create(
                name=name, slug=slug, time_zone=time_zone, visibility=visibility, listed=listed
            )
            if owner:
                club.memberships.create(user=owner, role=Membership.Role.OWNER)
            log(club, Actor.of(owner) if owner else Actor.system("Set-up"), "Founded the club.")
    except IntegrityError:
        raise Refusal(f"The address “{slug}” has just been taken. Try again.") from None
    return club


def update_club(club: Club, *, name: str, time_zone: str, visibility: str, by: Actor) -> None:
    check_time_zone(time_zone)
    with club_write(club, reload=club):
        before = _summary(club)
        save_fields(club, name=clean_name(name), time_zone=time_zone, visibility=visibility)
        if _summary(club) != before:
            log(club, by, "Changed the club's settings.", before=before, after=_summary(club))


def set_listed(club: Club, listed: bool, *, by: Actor) -> None:
    """Whether the home page, the API's list and search engines may show it. For its owner only."""
    with club_write(club):
        if Club.objects.filter(pk=club.pk).exclude(listed=listed).update(listed=listed):
            log(club, by, "Listed the club." if listed else "Stopped listing the club.")
        club.listed = listed


def set_rating_spread(club: Club, points: int, *, by: Actor) -> None:
    """The ratings' prior, given in rating points."""
    with club_write(club, reload=club):
        before = round(club.rating_prior * POINTS_PER_SKILL)
        save_fields(club, rating_prior=points / POINTS_PER_SKILL)
        if points != before:
            log(club, by, "Changed the spread of ratings.", before=str(before), after=str(points))


def revoke_private_link(club: Club, *, by: Actor) -> None:
    """The old link, and the cookies that it set, stop working."""
    with club_write(club):
        save_fields(club, link_key=new_key())
        log(club, by, "Replaced the club's private link.")


def check_time_zone(time_zone: str) -> None:
    if time_zone != "UTC" and time_zone not in available_timezones():
        raise Refusal(f"“{time_zone}” is not a time zone. Use a name such as America/Chicago.")


@transaction.atomic
def add_house_rules(club: Club, name: str, rules: Rules, *, preset: str, by: Actor) -> HouseRules:
    """Competitions and games take copies, so changing or deleting these never affects them."""
    lock_club(club)
    name = _free_rules_name(club, name)
    saved = club.house_rules.create(name=name, preset=preset, rules=rules.as_json())
    log(club, by, f"Saved the house rules “{name}”.")
    return saved


@transaction.atomic
def change_house_rules(saved: HouseRules, name: str, rules: Rules, *, by: Actor) -> None:
    """The log gets the sentences of the rules sheet that were removed and added."""
    lock_club(saved.club)
    current = saved.club.house_rules.filter(pk=saved.pk).first()
    if current is None:
        raise Refusal("Another organiser has just deleted these rules.")
    save_fields(saved, name=_free_rules_name(saved.club, name, own=saved.pk), rules=rules.as_json())
    old = [f"{current.name}.", *in_words(resolve_rules(current.rules))]
    new = [f"{saved.name}.", *in_words(rules)]
    if old != new:
        before = " ".join(sentence for sentence in old if sentence not in new)
        after = " ".join(sentence for sentence in new if sentence not in old)
        log(saved.club, by, f"Changed the house rules “{saved.name}”.", before=before, after=after)


@transaction.atomic
def delete_house_rules(saved: HouseRules, *, by: Actor) -> None:
    saved.delete()
    log(saved.club, by, f"Deleted the house rules “{saved.name}”.")


def _summary(club: Club) -> str:
    return f"{club.name}, {club.time_zone}, {'public' if club.is_public else 'by link only'}"


def _free_rules_name(club: Club, text: str, own: int | None = None) -> str:
    name = clean_name(text)
    taken = NameIndex(club.house_rules.all()).get(name)
    if taken and taken.pk != own:
        raise Refusal(f"The club already has rules called “{name}”. Choose another name.")
    return name
