"""Who runs the club, and inviting someone else to."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from leagues.access import organiser_page, owner_page, role_in
from leagues.models import Club, Membership
from leagues.problems import Problem
from leagues.services.club import organisers
from leagues.views.asking import actor, ask
from pitchleague.accounts.signup import invite_to_sign_up
from pitchleague.plumbing.errors import error_response
from pitchleague.plumbing.links import public_link


@organiser_page
def listing(request: HttpRequest, club: Club) -> HttpResponse:
    invitations = organisers.open_invitations().filter(club=club)
    context = {
        "club": club,
        "memberships": club.memberships.select_related("user"),
        "invitations": [
            (each, public_link(request, each.get_absolute_url())) for each in invitations
        ],
        "owns": role_in(club, request) == Membership.Role.OWNER,
        "days": organisers.INVITATION_DAYS,
    }
    return render(request, "leagues/setup/organisers.html", context)


@require_POST
@organiser_page
def invite(request: HttpRequest, club: Club) -> HttpResponse:
    organisers.invite_organiser(club, by=actor(request))
    return redirect("organisers", club.slug)


@require_POST
@organiser_page
def revoke_invitation(request: HttpRequest, club: Club, invitation: int) -> HttpResponse:
    found = get_object_or_404(club.invitations, pk=invitation)
    organisers.revoke_invitation(found, by=actor(request))
    return redirect("organisers", club.slug)


def accept(request: HttpRequest, key: str) -> HttpResponse:
    invitation = organisers.open_invitations().filter(key=key).select_related("club").first()
    if invitation is None:
        return error_response(request, 404, "not_found", organisers.SPENT)
    if not request.user.is_authenticated:
        return redirect(invite_to_sign_up(request))
    if request.method != "POST":
        return render(request, "leagues/setup/invitation.html", {"invitation": invitation})
    try:
        organisers.accept_invitation(invitation, request.user)
    except Problem:
        return error_response(request, 404, "not_found", organisers.SPENT)
    messages.success(request, f"You are an organiser of {invitation.club}.")
    return redirect(invitation.club)


@owner_page
def remove(request: HttpRequest, club: Club, membership: int) -> HttpResponse:
    found = get_object_or_404(club.memberships, pk=membership)
    back = reverse("organisers", args=[club.slug])
    if request.method == "POST":
        organisers.remove_organiser(found, by=actor(request))
        return redirect(back)
    detail = "They can no longer change anything or see contact details."
    question = f"Remove {found.user}?"
    return ask(request, club, question, detail=detail, verb="Remove", back=back, danger=True)


@owner_page
def hand_over(request: HttpRequest, club: Club, membership: int) -> HttpResponse:
    found = get_object_or_404(club.memberships, pk=membership)
    back = reverse("organisers", args=[club.slug])
    if request.method == "POST":
        organisers.hand_over(found, by=actor(request))
        return redirect(back)
    detail = "You stay on as an organiser. Only the new owner can hand it back."
    question = f"Make {found.user} the owner?"
    return ask(request, club, question, detail=detail, verb="Hand over", back=back, danger=True)
