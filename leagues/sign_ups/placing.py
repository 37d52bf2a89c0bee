"""Gives out places, and turns a sign-up that has one into an entry."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction

from leagues.clubs.services.players import find_or_add_players
from leagues.competitions.services.entries import add_entries
from leagues.core.agreeing import agreeing_to
from leagues.core.entries_open import takes_sign_ups
from leagues.core.log import log
from leagues.core.rosters import Roster
from leagues.core.writes import competition_write, lock_club, save_fields
from leagues.models import Competition, RosterPlace, SignUp, SignUpPerson
from leagues.sign_ups.queries import ClubNames, Kind, SignUpList, Step, is_single
from leagues.sign_ups.telling import send_news
from pitchleague.plumbing.gone import Gone
from scoring.actors import Actor
from scoring.engine import Refusal

THE_FORM = Actor.system("Sign-up")


def serve_waiting_list(competition: Competition, *, newcomer: SignUp | None = None) -> None:
    """It ends every write, so whatever frees a place fills it. A `newcomer` is sent no news."""
    if not (competition.sign_up_open and _next_in_line(competition)):
        return
    # The organiser agreed to their own action's words. What this moves is logged separately.
    with competition_write(competition, reload=competition, even_if_over=True), agreeing_to(None):
        # Ask again, since those who turn out to be playing already leave their place free.
        while fitting := _next_in_line(competition):
            for sign_up in fitting:
                if sign_up != newcomer:
                    log(competition, THE_FORM, "Gave a free place to the next on the waiting list.")
                    send_news(sign_up)
                give_place(sign_up, by=THE_FORM)


def serve_where_due() -> None:
    """For the sweep: erasing a player can free a place without a write to the competition."""
    waiting = SignUp.objects.filter(step=Step.WAITING).values("competition")
    competitions = Competition.objects.filter(sign_up_open=True, archived=False, pk__in=waiting)
    for competition in competitions.filter(club__hidden_at=None).select_related("club"):
        with suppress(Gone):
            serve_waiting_list(competition)


def give_place(sign_up: SignUp, *, by: Actor) -> None:
    """If it cannot be entered as it stands, the place is held for an organiser to settle."""
    save_fields(sign_up, step=Step.HELD)
    if not is_single(sign_up):
        with suppress(Refusal):
            enter([sign_up], by=by)


@transaction.atomic
def enter(sign_ups: Sequence[SignUp], *, by: Actor) -> None:
    """One sign-up, or two singles as a pair. Call it inside `competition_write`."""
    competition = sign_ups[0].competition
    lock_club(competition.club)
    known = ClubNames(competition.club)
    if doubt := next((name for each in sign_ups for name in known.doubts(each)), None):
        raise Refusal(f"The club has a name like {doubt}. Settle who they are first.")
    # Read afresh, so that a refusal leaves no loaded row with a player who was rolled back.
    people = list(SignUpPerson.objects.filter(sign_up__in=sign_ups))
    for person in people:
        if person.player is None:
            identify(person, person.name, by=by)
    apart = competition.entry_kind == Kind.PLAYER
    groups = [[person] for person in people] if apart else [people]
    rosters = [Roster(tuple(str(p.player) for p in own), sign_ups[0].team_name) for own in groups]
    for entry, own in zip(add_entries(competition, rosters, by=by), groups, strict=True):
        SignUpPerson.objects.filter(pk__in=[person.pk for person in own]).update(entry=entry)
    for sign_up in sign_ups:
        save_fields(sign_up, step=Step.ENTERED)


def take_typed_entries(held: SignUp) -> bool:
    """If an organiser has typed its people in, and no other sign-up has them there."""
    people = list(SignUpPerson.objects.filter(sign_up=held))
    own = RosterPlace.objects.filter(
        player__in=[person.player_id for person in people],
        entry__competition=held.competition,
        entry__places__withdrawn_from=None,
    )
    entries: dict[int | None, int] = dict(own.values_list("player", "entry"))
    is_split = held.competition.entry_kind != Kind.PLAYER and len(set(entries.values())) > 1
    others = SignUpPerson.objects.filter(
        sign_up__step=Step.ENTERED, entry__in=entries.values(), player__in=entries
    )
    if len(entries) < len(people) or is_split or others.exists():
        return False
    for person in people:
        save_fields(person, entry_id=entries[person.player_id])
    save_fields(held, step=Step.ENTERED)
    return True


def identify(person: SignUpPerson, name: str, *, by: Actor) -> None:
    """Only a player who is new, and is named first, gets the sign-up's contact details."""
    sign_up = person.sign_up
    club = sign_up.competition.club
    lock_club(club)
    before = set(club.players.values_list("pk", flat=True))
    player = find_or_add_players(club, [name], by=by)[name]
    if player.pk not in before and person == sign_up.people.first():
        save_fields(player, email=sign_up.email, phone=sign_up.phone)
    save_fields(person, player=player)


def _next_in_line(competition: Competition) -> list[SignUp]:
    is_due = competition.sign_ups.filter(step=Step.WAITING).exists() and takes_sign_ups(competition)
    return SignUpList(competition).next_in_line() if is_due else []
