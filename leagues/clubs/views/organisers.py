"""Who runs the club, and inviting someone else to."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leagues.clubs.forms import ReplaceCardsForm
from leagues.clubs.services import organisers
from leagues.core.access import is_owner, organiser_button, organiser_page, owner_page
from leagues.core.views import actor, ask, confirmed, done
from leagues.models import Club
from pitchleague.accounts.models import User
from pitchleague.accounts.views.signing_in import sign_up_page
from pitchleague.plumbing.errors import error_response
from pitchleague.plumbing.links import public_link
from scoring.engine import Refusal
from scoring.engine.wording import listed


@organiser_page
def listing(request: HttpRequest, club: Club) -> HttpResponse:
    invitations = organisers.open_invitations().filter(club=club)
    context = {
        "club": club,
        "memberships": club.memberships.select_related("user"),
        "invitations": [
            (each, public_link(request, each.get_absolute_url())) for each in invitations
        ],
        "owns": is_owner(club, request),
        "days": organisers.INVITATION_DAYS,
    }
    return render(request, "leagues/clubs/organisers.html", context)


@organiser_button
def invite(request: HttpRequest, club: Club) -> HttpResponse:
    organisers.invite_organiser(club, by=actor(request))
    return redirect("organisers", club.slug)


@organiser_button
def revoke_invitation(request: HttpRequest, club: Club, invitation: int) -> HttpResponse:
    found = get_object_or_404(club.invitations, pk=invitation)
    organisers.revoke_invitation(found, by=actor(request))
    return redirect("organisers", club.slug)


def accept(request: HttpRequest, key: str) -> HttpResponse:
    invitation = organisers.open_invitations().filter(key=key).select_related("club").first()
    if invitation is None:
        return error_response(request, 404, "not_found", organisers.NO_SUCH_INVITATION)
    club = invitation.club

    def join(user: User) -> str:
        organisers.accept_invitation(invitation, user)
        messages.success(request, f"You are an organiser of {club}.")
        return club.get_absolute_url()

    try:
        if not request.user.is_authenticated:
            return sign_up_page(request, f"Help run {club}", join)
        if request.method != "POST":
            return render(request, "leagues/clubs/invitation.html", {"invitation": invitation})
        return redirect(join(request.user))
    except Refusal:
        return error_response(request, 404, "not_found", organisers.NO_SUCH_INVITATION)


@owner_page
def remove(request: HttpRequest, club: Club, membership: int) -> HttpResponse:
    found = get_object_or_404(club.memberships, pk=membership)
    question, back = f"Remove {found.user}?", club.url("organisers")
    if confirmed(request, question):
        cards = bool(request.POST.get("replace_cards"))
        organisers.remove_organiser(found, replace_cards=cards, by=actor(request))
        to_do = ["send out any match links that are in use"]
        to_do += [] if club.is_public else ["share the new private link from Settings"]
        to_do += ["print the new table cards"] if cards else []
        return done(request, back, f"{found.user} is removed. Next, {listed(to_do)}.")
    private = "" if club.is_public else ", with the private link, calendars and embedded brackets"
    detail = (
        "They can no longer change anything or see contact details. Whatever they could have seen "
        f"stops working for everybody: open invitations, match links and night codes{private}."
    )
    form = ReplaceCardsForm()
    return ask(request, club, question, detail, form=form, verb="Remove", back=back, danger=True)


@owner_page
def hand_over(request: HttpRequest, club: Club, membership: int) -> HttpResponse:
    found = get_object_or_404(club.memberships, pk=membership)
    question, back = f"Make {found.user} the owner?", club.url("organisers")
    if confirmed(request, question):
        organisers.hand_over(found, by=actor(request))
        return redirect(back)
    detail = "You stay on as an organiser. Only the new owner can hand it back."
    return ask(request, club, question, detail, verb="Hand over", back=back, danger=True)
