"""Saying when and where, putting up notices, and emailing everyone."""

from datetime import date, time

from django.db.models import Exists, OuterRef, Q

from leagues.core.log import log, log_match
from leagues.core.names import tidy
from leagues.core.night_details import About, about, current_notices, time_and_place, to_the_minute
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import club_write, competition_write, save_fields
from leagues.mail.services import can_send_mail, queue_mail, reachable
from leagues.models import Club, Competition, Match, Night, Notice
from leagues.notices.queries import everyone_in
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted

# Each is a banner on every page.
MOST_NOTICES = 5


def own_about(scope: Club | Competition) -> About:
    """Without what a competition takes from its club."""
    return About._make(getattr(scope, name) for name in About._fields)


def describe(scope: Club | Competition, new: About, *, by: Actor) -> None:
    """Nights that have been played keep the usual time and place that they had."""
    with (
        club_write(scope, reload=scope)
        if isinstance(scope, Club)
        else competition_write(scope, reload=scope, even_if_over=True)
    ):
        before, usual = own_about(scope), about(scope)
        save_fields(
            scope,
            description="\n".join(map(tidy, new.description.splitlines())).strip(),
            contact=tidy(new.contact),
            starts_at=to_the_minute(new.starts_at),
            place=tidy(new.place),
        )
        _keep_on_past_nights(scope, usual)
        if (after := own_about(scope)) != before:
            words = "Changed the description, contact, or usual time or place."
            log(scope, by, words, before=_summary(before), after=_summary(after))


def describe_match(match: Match, *, starts_at: time | None, place: str, by: Actor) -> None:
    """What is left empty is its night's."""
    with competition_write(match.stage.competition, reload=match):
        before = time_and_place(match.own_starts_at, match.own_place)
        save_fields(match, own_starts_at=to_the_minute(starts_at), own_place=tidy(place))
        if (after := time_and_place(match.own_starts_at, match.own_place)) != before:
            log_match(match, by, ": changed its time or place.", before=before, after=after)


def post_notice(competition: Competition, text: str, ends_on: date, *, by: Actor) -> Notice:
    """Posting one that is up already changes its last day."""
    if not (text := tidy(text)):
        raise Refusal("Type what the notice says.")
    if ends_on < tonights_date(competition.club):
        raise Refusal(f"{day_name(ends_on)} has passed. Choose today or a later day.")
    with competition_write(competition, even_if_over=True):
        current = current_notices(competition)
        if current.exclude(text=text).count() >= MOST_NOTICES:
            raise Refusal(f"{MOST_NOTICES} notices are up already. Take one down first.")
        notice = current.filter(text=text).first() or Notice(competition=competition, text=text)
        notice.ends_on = ends_on
        notice.save()
        log(competition, by, f"Put up a notice until {day_name(ends_on)}.", after=text)
    return notice


def take_down(notice: Notice, *, by: Actor) -> None:
    with competition_write(notice.competition, reload=notice, even_if_over=True):
        log(notice.competition, by, "Took down a notice.", before=notice.text)
        notice.delete()


def email_everyone(competition: Competition, subject: str, text: str, *, by: Actor) -> int:
    """Returns how many it goes to."""
    if not can_send_mail():
        raise Refusal("This site cannot send email. Copy the message and the addresses instead.")
    with competition_write(competition, even_if_over=True):
        players = reachable(competition.club, everyone_in(competition))
        if not players:
            raise Refusal("Nobody here can be emailed. Add addresses under People › All players.")
        queue_mail(competition, players, subject, text)
        log(competition, by, f"Emailed {counted(len(players), 'player')}.", after=tidy(subject))
    return len(players)


def _keep_on_past_nights(scope: Club | Competition, usual: About) -> None:
    club = scope if isinstance(scope, Club) else scope.club
    played = Exists(Match.objects.filter(night=OuterRef("pk")))
    past = Night.objects.filter(played, Q(date__lt=tonights_date(club)) | Q(finished=True))
    for name, empty in (("starts_at", None), ("place", "")):
        if (old := getattr(usual, name)) and old != getattr(about(scope), name):
            which: dict[str, object] = {name: empty} if scope is club else {"pk": scope.pk}
            following = club.competitions.filter(**which)
            past.filter(competition__in=following, **{name: empty}).update(**{name: old})


def _summary(told: About) -> str:
    return "; ".join(filter(None, [told.in_words, told.contact, told.description]))
