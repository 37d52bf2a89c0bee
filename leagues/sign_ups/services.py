"""Signing up and withdrawing, which anyone may do, and what an organiser does with sign-ups."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from leagues.competitions.changes import reporting_changes
from leagues.competitions.services.entries import remove_entry, withdraw
from leagues.competitions.services.stages import current_stage
from leagues.core.agreeing import agreeing_to, check_agreed
from leagues.core.entries_open import is_field_fixed, takes_sign_ups
from leagues.core.log import log
from leagues.core.names import clean_name, name_key, tidy
from leagues.core.namesakes import check_typed_once
from leagues.core.rosters import split_side
from leagues.core.writes import check_not_over, competition_write, save_fields
from leagues.limits import SIGN_UPS_IN_A_COMPETITION
from leagues.mail.services import forget_address
from leagues.models import Competition, SignUp, SignUpPerson
from leagues.sign_ups.placing import (
    THE_FORM,
    enter,
    give_place,
    identify,
    serve_waiting_list,
    take_typed_entries,
)
from leagues.sign_ups.queries import ClubNames, Kind, SignUpList, State, Step, is_single
from leagues.sign_ups.telling import send_news, send_receipt
from pitchleague.plumbing.throttles import RateLimit
from scoring.actors import Actor
from scoring.engine import Refusal

# Room for a full hall that scans the poster from one address.
SIGN_UPS = RateLimit("sign-ups", tries=300, seconds=3600)
# In place of a refusal's own words, which are for organisers and may name people.
NOT_BY_LINK = "That cannot be done from here now. Tell an organiser."
# The fewest and the most names on one sign-up.
SIZES: dict[str, tuple[int, int]] = {
    Kind.PLAYER: (1, 2),
    Kind.PARTNERSHIP: (1, 2),
    Kind.TEAM: (2, 8),
}


class Closed(Refusal):
    """Sign-up is off, its time has passed, or the draw is made."""


def check_open(competition: Competition) -> None:
    if not takes_sign_ups(competition):
        raise Closed(f"Sign-up for {competition} is closed. Ask an organiser.")


def sign_up(
    competition: Competition,
    players: Sequence[str],
    *,
    team_name: str = "",
    email: str = "",
    phone: str = "",
    sees_the_club: bool,
) -> SignUp:
    """Take a place, or join the waiting list.

    The answer never depends on who is in the club. A name that is already on the list is refused
    only to someone who `sees_the_club`. From anyone else, it is left to an organiser.
    """
    names = _checked_names(competition, players)
    has_team_name = competition.entry_kind != Kind.PLAYER and names[1:] and tidy(team_name)
    with competition_write(competition, reload=competition, even_if_over=True):
        check_open(competition)
        if competition.sign_ups.count() >= SIGN_UPS_IN_A_COMPETITION:
            raise Refusal(f"{competition} can take no more sign-ups. Ask an organiser.")
        listed = SignUpList(competition).name_keys() if sees_the_club else set()
        if twice := next((name for name in names if name_key(name) in listed), None):
            raise Refusal(
                f"{twice} is already on the list. If this is someone else, add an initial."
            )
        new = competition.sign_ups.create(
            team_name=clean_name(team_name) if has_team_name else "", email=email, phone=tidy(phone)
        )
        SignUpPerson.objects.bulk_create(SignUpPerson(sign_up=new, name=name) for name in names)
        log(competition, THE_FORM, "Took a sign-up.")
        serve_waiting_list(competition, newcomer=new)
        send_receipt(new)
    new.refresh_from_db(fields=["step"])
    return new


def withdraw_sign_up(own: SignUp, *, by: Actor = THE_FORM) -> None:
    """After the draw it only asks, since a link must not give walkovers or end a season."""
    competition = own.competition
    with _changing(own), agreeing_to(None):
        everyone = SignUpList(competition)
        listed = everyone.of(own)
        if listed.state == State.WITHDRAWN:
            return
        if listed.entries and is_field_fixed(competition):
            check_not_over(competition)
            if not own.asks_to_leave:
                save_fields(own, asks_to_leave=True)
                log(competition, by, "Took a request to withdraw after the draw.")
            return
        save_fields(own, step=Step.WITHDRAWN)
        log(competition, by, "Withdrew a sign-up.")
        if partner := everyone.partner_of(listed):
            save_fields(partner, step=Step.HELD)
            send_news(partner)
        for entry in listed.entries:
            try:
                remove_entry(entry, by=by)
            except Refusal:  # It has payments, for one.
                withdraw(entry, by=by)


def let_in(waiting: SignUp, *, by: Actor) -> None:
    """Out of turn, over the number of places, or after entries have closed."""
    with _changing(waiting):
        check_not_over(waiting.competition)
        if waiting.step != Step.WAITING:
            raise Refusal(f"{waiting} is no longer on the waiting list.")
        log(waiting.competition, by, "Let in a sign-up from the waiting list.")
        give_place(waiting, by=by)
        send_news(waiting)


def settle(
    held: SignUp, players: Sequence[str], team_name: str | None = None, *, by: Actor
) -> None:
    """Say who each name is. A name that the club has means that player, and any other is new."""
    with _changing(held):
        _check_held(held)
        people, names = list(held.people.all()), [clean_name(name) for name in players]
        if len(names) != len(people):
            raise Refusal(f"Give one name for each of {held}.")
        check_typed_once(names)
        for person, name in zip(people, names, strict=True):
            identify(person, name, by=by)
        log(held.competition, by, "Settled the names of a sign-up.")
        if not (take_typed_entries(held) or is_single(held)):
            if team_name is not None and held.competition.entry_kind != Kind.PLAYER:
                save_fields(held, team_name=tidy(team_name))
            enter([held], by=by)


def settle_exact(competition: Competition, ids: Collection[str], *, by: Actor) -> dict[SignUp, str]:
    """Take each name to mean the player who has it. Returns why each was refused, or “”."""
    refusals = {}
    with competition_write(competition), reporting_changes(current_stage(competition), by):
        for held in competition.sign_ups.filter(step=Step.HELD):
            if str(held.pk) in ids and ClubNames(competition.club).is_exact(held):
                try:
                    settle(held, [str(p.player or p.name) for p in held.people.all()], by=by)
                    refusals[held] = ""
                except Refusal as refusal:
                    refusals[held] = str(refusal)
    return refusals


def ask_about_held_places(competition: Competition) -> None:
    """Before whatever closes entries, so that nobody with a place is left out unawares."""
    held = competition.sign_ups.filter(step=Step.HELD).prefetch_related("people")
    if held and not is_field_fixed(competition):
        check_agreed(
            f"Told that they have a place, but not in this draw: {'; '.join(map(str, held))}. "
            "Settle their names or give them partners first.",
            "This leaves out people who signed up",
            ("See to them", competition.url("sign-ups")),
        )


def pair(one: SignUp, other: SignUp, *, by: Actor) -> None:
    with _changing(one), _changing(other):
        for each in (one, other):
            _check_held(each)
        if one == other or not (is_single(one) and is_single(other)):
            raise Refusal("Choose two people who each want a partner.")
        enter([one, other], by=by)
        for each in (one, other):
            send_news(each)


def mark_seen_to(own: SignUp, *, staying: bool = True, by: Actor) -> None:
    """They have been told their news. If they are `staying`, a request to withdraw is dropped."""
    with _changing(own):
        save_fields(own, news_at=None, asks_to_leave=own.asks_to_leave and not staying)
        log(own.competition, by, "Marked a sign-up as seen to.")


def delete_sign_up(own: SignUp, *, by: Actor) -> None:
    """With its contact details and its emails. An entry that it has become stays."""
    competition = own.competition
    with _changing(own):
        forget_address(competition.club_id, own.email)
        own.delete()
        log(competition, by, "Deleted a sign-up.")


@contextmanager
def _changing(own: SignUp) -> Iterator[None]:
    competition = own.competition
    with competition_write(competition, reload=own, even_if_over=True):
        competition.refresh_from_db()
        own.competition = competition
        yield


def _check_held(own: SignUp) -> None:
    check_not_over(own.competition)
    if own.step != Step.HELD:
        raise Refusal(f"{own} is not holding a place: they are entered, waiting or withdrawn.")


def _checked_names(competition: Competition, players: Sequence[str]) -> list[str]:
    names = [clean_name(name) for name in players]
    fewest, most = SIZES[competition.entry_kind]
    if not fewest <= len(names) <= most:
        raise Refusal(f"Give at least {fewest} and at most {most} names.")
    if joined := next((name for name in names if split_side(name)[1:]), None):
        raise Refusal(f"“{joined}” looks like two people. Give each name by itself.")
    check_typed_once(names)
    return names
