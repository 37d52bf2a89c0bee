"""The public form, a sign-up's own page, and the organiser's pages."""

from typing import Any, NamedTuple

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from leagues.competitions.services.competitions import set_sign_up
from leagues.core.access import (
    club_form_page,
    feed_link,
    may_read,
    organiser_button,
    organiser_page,
)
from leagues.core.entries_open import is_field_fixed
from leagues.core.night_details import about
from leagues.core.printed import note_printing
from leagues.core.views import actor, ask, confirmed, done, render_page, submit
from leagues.mail.wording import Wording
from leagues.models import Competition, SignUp
from leagues.sign_ups import forms, services
from leagues.sign_ups.queries import ClubNames, ListedSignUp, SignUpList, State, sign_up_with
from leagues.sign_ups.telling import message_to, state_in_words, when_in_words
from pitchleague.plumbing.links import public_link
from scoring.engine import Refusal
from scoring.engine.wording import counted

_TITLES = {State.WAITING: "Waiting list", State.IN: "In", State.WITHDRAWN: "Withdrawn"}


class ListRow(NamedTuple):
    listed: ListedSignUp
    doubts: dict[str, list[str]]
    message: Wording | None


@club_form_page
def public_form(request: HttpRequest, competition: Competition) -> HttpResponse:
    """A private club's poster opens only this page, so it must name nobody."""
    form = forms.SignUpForm(request.POST or None, competition=competition)
    sees = may_read(competition.club, request)

    def sign_up(data: dict[str, Any]) -> SignUp:
        services.SIGN_UPS.spend(request)
        return services.sign_up(competition, sees_the_club=sees, **data)

    if new := submit(form, sign_up):
        return redirect(new.result)
    return render(request, "leagues/sign_ups/form.html", _event(competition) | {"form": form})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def own_page(request: HttpRequest, club: str, competition: str, key: str) -> HttpResponse:
    own = sign_up_with(club, competition, key)
    if request.method == "POST":
        try:
            services.withdraw_sign_up(own)
        except Refusal:
            messages.error(request, services.NOT_BY_LINK)
        return redirect(request.path)
    everyone = SignUpList(own.competition)
    listed = everyone.of(own)
    context = {
        "listed": listed,
        "words": state_in_words(listed),
        "partner": everyone.partner_of(listed),
        "link": public_link(request, request.path),
        "only_asks": listed.entries and is_field_fixed(own.competition),
    }
    return render(request, "leagues/sign_ups/own.html", _event(own.competition) | context)


@organiser_page
def sign_ups(request: HttpRequest, competition: Competition) -> HttpResponse:
    with timezone.override(competition.club.time_zone):
        form = forms.SettingsForm(request.POST or None, competition=competition)
        if submit(form, lambda data: set_sign_up(competition, by=actor(request), **data)):
            return done(request, request.path, "Saved.")
        everyone = SignUpList(competition)
        known = ClubNames(competition.club) if everyone.held else None

        def row(each: ListedSignUp) -> ListRow:
            link = public_link(request, each.sign_up.get_absolute_url())
            doubts = known.doubts(each.sign_up) if known and each.is_held else {}
            return ListRow(each, doubts, message_to(each, link) if each.to_tell else None)

        groups: dict[str, list[ListRow]] = {title: [] for title in ("To see to", *_TITLES.values())}
        for each in everyone.all:
            needs = each.is_held or each.to_tell or each.asks_to_leave
            groups["To see to" if needs else _TITLES[each.state]].append(row(each))
        exact = [each.sign_up for each in everyone.held if known and known.is_exact(each.sign_up)]
        link = _form_link(request, competition)
        context = {"everyone": everyone, "groups": groups, "exact": exact, "link": link}
        return render_page(request, competition, "sign_ups/list", form=form, **context)


@organiser_page
def poster(request: HttpRequest, competition: Competition) -> HttpResponse:
    note_printing(competition, "The sign-up poster", request.path)
    link = _form_link(request, competition)
    code = segno.make_qr(link).svg_data_uri(scale=8, light="#fff")
    shown = _event(competition) | {"link": link, "code": code}
    return render_page(request, competition, "sign_ups/poster", **shown)


@organiser_page
def settle(request: HttpRequest, competition: Competition, sign_up: int) -> HttpResponse:
    held, back = _found(competition, sign_up), competition.url("sign-ups")
    form = forms.SettleForm(request.POST or None, held=held)
    if submit(form, lambda data: services.settle(held, by=actor(request), **data)):
        return done(request, back, f"Settled {held}.")
    detail = "A player whom the club already has keeps their own contact details and link."
    return ask(request, competition, f"Settle {held}", detail, form=form, verb="Save", back=back)


@organiser_button
def settle_exact(request: HttpRequest, competition: Competition) -> HttpResponse:
    shown = request.POST.get("exact", "").split()
    refusals = services.settle_exact(competition, shown, by=actor(request))
    if refused := [f"{held}: {why}" for held, why in refusals.items() if why]:
        messages.error(request, " ".join(refused))
    settled = counted(len(refusals) - len(refused), "sign-up")
    return done(request, competition.url("sign-ups"), f"Settled {settled}.")


@organiser_page
def pair(request: HttpRequest, competition: Competition, sign_up: int) -> HttpResponse:
    one, back = _found(competition, sign_up), competition.url("sign-ups")
    singles = (each.sign_up for each in SignUpList(competition).held if each.wants_partner)
    others = [each for each in singles if each != one]
    if not others:
        raise Refusal("Nobody else who has a place wants a partner.")
    form = forms.PairForm(request.POST or None, others=others)
    if submit(form, lambda data: services.pair(one, by=actor(request), **data)):
        return done(request, back, f"Paired {one} with {form.cleaned_data['other']}.")
    return ask(request, competition, f"Pair {one}", form=form, verb="Pair them", back=back)


@organiser_button
def let_in(request: HttpRequest, competition: Competition, sign_up: int) -> HttpResponse:
    services.let_in(found := _found(competition, sign_up), by=actor(request))
    return done(request, competition.url("sign-ups"), f"Gave {found} a place.")


@organiser_button
def seen_to(request: HttpRequest, competition: Competition, sign_up: int) -> HttpResponse:
    staying = "staying" in request.GET
    services.mark_seen_to(_found(competition, sign_up), staying=staying, by=actor(request))
    return redirect(competition.url("sign-ups"))


@organiser_page
def delete(request: HttpRequest, competition: Competition, sign_up: int) -> HttpResponse:
    found, back = _found(competition, sign_up), competition.url("sign-ups")
    if confirmed(request, question := f"Delete the sign-up of {found}?"):
        services.delete_sign_up(found, by=actor(request))
        return done(request, back, "Deleted the sign-up.")
    detail = (
        "Its link and contact details go, and a place that it holds goes to the next in line. "
        "If it has become an entry, that and its players stay: remove them under Who plays."
    )
    return ask(request, competition, question, detail, verb="Delete", back=back, danger=True)


def _found(competition: Competition, sign_up: int) -> SignUp:
    return get_object_or_404(competition.sign_ups, pk=sign_up)


def _form_link(request: HttpRequest, competition: Competition) -> str:
    return feed_link(request, competition.club, competition.url("sign-up-form"))


def _event(competition: Competition) -> dict[str, object]:
    when = when_in_words(competition)
    return {"competition": competition, "about": about(competition), "when": when}
