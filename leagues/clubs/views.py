"""A club's own pages: its front page, settings, log, players, organisers and house rules."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from leagues.clubs import forms
from leagues.clubs.services import clubs, erasing, organisers, players
from leagues.core import access
from leagues.core.access import club_page, organiser_button, organiser_page, owner_page
from leagues.core.log import read_log
from leagues.core.names import in_name_order, sort_key
from leagues.core.namesakes import ask_about_namesakes, check_typed_once
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, confirmed, done, render_page, signed_in_user, submit
from leagues.models import Club, Competition, Match, Stage
from pitchleague.accounts.models import User
from pitchleague.accounts.views.signing_in import sign_up_page
from pitchleague.plumbing.cookies import set_lasting_cookie
from pitchleague.plumbing.errors import error_response
from pitchleague.plumbing.links import public_link
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal, Rules, resolve_rules
from scoring.engine.oddities import oddities
from scoring.engine.wording import listed
from scoring.views.referee import referee_for
from scoring.views.rules import preset_or_404

_CHANGES_A_PAGE = 100


@login_required
def new_club(request: HttpRequest) -> HttpResponse:
    form = forms.ClubForm(request.POST or None)
    form.fields["name"].widget.attrs["autofocus"] = True
    if club := submit(form, lambda data: clubs.create_club(owner=signed_in_user(request), **data)):
        return redirect(club.result.url("choose-template"))
    return render(request, "leagues/clubs/new_club.html", {"form": form})


@club_page
def front_page(request: HttpRequest, club: Club) -> HttpResponse:
    today = tonights_date(club)
    upcoming = Match.objects.filter(stage__competition=OuterRef("pk"), night__date__gte=today)
    dates = upcoming.exclude(status=Match.Status.FINISHED).order_by("night__date")
    competitions = club.competitions.annotate(
        entry_count=Count("entries"), next_night=Subquery(dates.values("night__date")[:1])
    ).order_by("-created_at", "-id")
    current = [competition for competition in competitions if not competition.archived]
    past = [competition for competition in competitions if competition.archived]
    return render_page(request, club, "clubs/club", current=current, past=past, today=today)


def follow_private_link(request: HttpRequest, club: str, key: str) -> HttpResponse:
    """Swap the key for a cookie, so that it stays out of the address bar from here on."""
    found = get_object_or_404(Club, slug=club)
    if not constant_time_compare(key, found.link_key):
        raise Http404
    response = redirect(found.competitions.filter(slug=request.GET.get("to")).first() or found)
    set_lasting_cookie(request, response, access.link_cookie(found), found.link_key)
    return response


@organiser_page
def club_settings(request: HttpRequest, club: Club) -> HttpResponse:
    form = forms.ClubForm(request.POST or None, initial=vars(club))
    if submit(form, lambda data: clubs.update_club(club, by=actor(request), **data)):
        return done(request, club.url("club-settings"), "Saved.")
    path = club.url("club") if club.is_public else club.url("private-link", club.link_key)
    link, owns = public_link(request, path), access.is_owner(club, request)
    return render_page(request, club, "clubs/club_settings", form=form, link=link, owns=owns)


@require_POST
@owner_page
def set_listed(request: HttpRequest, club: Club) -> HttpResponse:
    clubs.set_listed(club, request.POST.get("listed") == "yes", by=actor(request))
    message = "The club is listed." if club.is_listed else "The club is unlisted."
    return done(request, club.url("club-settings"), message)


@organiser_page
def revoke_private_link(request: HttpRequest, club: Club) -> HttpResponse:
    question, back = "Replace the private link?", club.url("club-settings")
    if confirmed(request, question):
        clubs.revoke_private_link(club, by=actor(request))
        return done(request, back, "The old link no longer works. Share the new one.")
    detail = "The old link stops working at once, for everyone who has it and in their calendars."
    return ask(request, club, question, detail, verb="Replace it", back=back, danger=True)


@organiser_page
def change_log(request: HttpRequest, scope: Club | Competition) -> HttpResponse:
    club = scope if isinstance(scope, Club) else scope.club
    page = Paginator(read_log(scope), _CHANGES_A_PAGE).get_page(request.GET.get("page"))
    with timezone.override(club.time_zone):
        return render_page(request, scope, "clubs/log", page=page)


@club_page
def player_list(request: HttpRequest, club: Club) -> HttpResponse:
    return render_page(request, club, "clubs/directory", **_players_context(club))


@organiser_page
def manage_players(request: HttpRequest, club: Club) -> HttpResponse:
    form = forms.AddPlayersForm(request.POST or None)
    if submit(form, lambda data: check_typed_once(_on_their_own(data["names"]))):
        typed, known = _on_their_own(form.cleaned_data["names"]), map(str, club.players.all())
        where = {"field": "names", "already": "in the club", "back": request.path}
        if question := ask_about_namesakes(request, club, typed=typed, known=known, **where):
            return question
    if message := submit(form, lambda data: _add_players(club, data["names"], actor(request))):
        return done(request, club.url("club-manage"), message.result)
    return render_page(request, club, "clubs/players", form=form, **_players_context(club))


@organiser_page
def edit_player(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    form = forms.PlayerForm(request.POST or None, initial=vars(found))
    if submit(form, lambda data: players.update_player(found, by=actor(request), **data)):
        return done(request, club.url("club-manage"), f"Saved {found}.")
    context = {"removable": players.is_removable(found), "owns": access.is_owner(club, request)}
    return render_page(request, club, "clubs/player", player=found, form=form, **context)


@organiser_page
def remove_player(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    question, back = f"Remove {found}?", club.url("edit-player", player)
    if confirmed(request, question):
        players.remove_player(found, by=actor(request))
        return done(request, club.url("club-manage"), f"Removed {found}.")
    return ask(request, club, question, verb="Remove", back=back, danger=True)


@owner_page
def erase_player(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    ticked, shown = request.POST.getlist("replace"), set(request.POST.get("shown", "").split())
    refusal = ""
    if request.method == "POST":
        try:
            erasing.erase_player(found, replace=ticked, keep=shown - set(ticked), by=actor(request))
        except Refusal as refused:
            refusal = str(refused)
        else:
            message = f"Erased. The results now belong to “{found}”."
            return done(request, club.url("club-manage"), message)
    matches = erasing.matches_to_decide(found)
    suggested = [match.id for match in matches if match.likely and match.id not in shown]
    context = {"matches": matches, "ticked": {*ticked, *suggested}, "refusal": refusal}
    return render_page(request, club, "clubs/erase", player=found, **context)


@organiser_page
def organiser_list(request: HttpRequest, club: Club) -> HttpResponse:
    invitations = organisers.open_invitations().filter(club=club)
    context = {
        "memberships": club.memberships.select_related("user"),
        "invitations": [(one, public_link(request, one.get_absolute_url())) for one in invitations],
        "owns": access.is_owner(club, request),
        "days": organisers.INVITATION_DAYS,
    }
    return render_page(request, club, "clubs/organisers", **context)


@organiser_button
def invite(request: HttpRequest, club: Club) -> HttpResponse:
    organisers.invite_organiser(club, by=actor(request))
    return redirect("organisers", club.slug)


@organiser_button
def revoke_invitation(request: HttpRequest, club: Club, invitation: int) -> HttpResponse:
    found = get_object_or_404(club.invitations, pk=invitation)
    organisers.revoke_invitation(found, by=actor(request))
    return redirect("organisers", club.slug)


def accept_invitation(request: HttpRequest, key: str) -> HttpResponse:
    invitation = organisers.open_invitations().filter(key=key).select_related("club").first()
    if invitation is None:
        return error_response(request, 404, "not_found", organisers.NO_SUCH_INVITATION)
    club = invitation.club

    def join(user: User) -> str:
        organisers.accept_invitation(invitation, user)
        messages.success(request, f"You are an organiser of {club}.")
        return club.url("club-start")

    try:
        if not request.user.is_authenticated:
            return sign_up_page(request, f"Help run {club}", join)
        if request.method != "POST":
            return render(request, "leagues/clubs/invitation.html", {"invitation": invitation})
        return redirect(join(request.user))
    except Refusal:
        return error_response(request, 404, "not_found", organisers.NO_SUCH_INVITATION)


@owner_page
def remove_organiser(request: HttpRequest, club: Club, membership: int) -> HttpResponse:
    found = get_object_or_404(club.memberships, pk=membership)
    question, back = f"Remove {found.user}?", club.url("organisers")
    if confirmed(request, question):
        cards = bool(request.POST.get("replace_cards"))
        organisers.remove_organiser(found, replace_cards=cards, by=actor(request))
        to_do = ["send out any match links that are in use"]
        to_do += [] if club.is_public else ["share the new private link from Club details"]
        to_do += ["print the new table cards"] if cards else []
        return done(request, back, f"{found.user} is removed. Next, {listed(to_do)}.")
    private = "" if club.is_public else ", with the private link, calendars and embedded brackets"
    detail = (
        "They can no longer change anything or see contact details. Whatever they could have seen "
        f"stops working for everybody: open invitations, match links and night codes{private}."
    )
    form = forms.ReplaceCardsForm()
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


@club_page
def club_rules(request: HttpRequest, club: Club) -> HttpResponse:
    return _rules_list(request, club, layout="leagues/club_base.html")


@organiser_page
def manage_rules(request: HttpRequest, club: Club) -> HttpResponse:
    return _rules_list(request, club, managing=True)


def _rules_list(request: HttpRequest, club: Club, **context: object) -> HttpResponse:
    saved = [(each, resolve_rules(each.rules)) for each in in_name_order(club.house_rules.all())]
    stages = Stage.objects.filter(competition__club=club, competition__archived=False)
    stages = stages.select_related("competition")
    stages = stages.order_by("-competition__created_at", "competition", "number")
    return render_page(request, club, "clubs/rules/list", saved=saved, stages=stages, **context)


@club_page
def rules_sheet(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    edit, referee = (club.url(f"house-rules-{page}", saved.pk) for page in ("edit", "referee"))
    return _sheet(request, club, saved.name, resolve_rules(saved.rules), edit, referee)


@club_page
def stage_sheet(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    """The copy that a competition plays by, which its organisers may have changed."""
    found = get_object_or_404(competition.stages, number=stage)
    edit, referee = competition.url("stage-rules", stage), competition.url("stage-referee", stage)
    name = f"{competition.name}: {found.rules_name}"
    return _sheet(request, competition, name, found.rule_set, edit, referee)


@club_page
def saved_referee(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    rules, address = resolve_rules(saved.rules), club.url("house-rules", saved.pk)
    return referee_for(request, rules, rules_name=saved.name, rules_url=address)


@club_page
def stage_referee(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    address = competition.url("stage-sheet", stage)
    frame = {"base": "leagues/competition_base.html", "competition": competition}
    return referee_for(
        request, found.rule_set, rules_name=found.rules_name, rules_url=address, **frame
    )


@organiser_page
def add_rules(request: HttpRequest, club: Club) -> HttpResponse:
    """Asks first for a preset to start from, which then stays in the address."""
    if "preset" not in request.GET:
        return render_page(request, club, "clubs/rules/start", presets=PRESETS.values())
    preset, by = preset_or_404(request.GET["preset"]), actor(request)
    initial = {"name": f"House {preset.title}"}
    form = forms.NamedRulesForm(request.POST or None, rules=preset.rules, initial=initial)
    add = partial(clubs.add_house_rules, club, preset=preset.key, by=by)
    if added := submit(form, lambda data: add(data["name"], form.rules), field="name"):
        message = "Saved. Choose these rules when you start a competition."
        return done(request, club.url("house-rules", added.result.pk), message)
    return render_page(request, club, "clubs/rules/edit", form=form)


@organiser_page
def edit_rules(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved, by = get_object_or_404(club.house_rules, pk=house_rules), actor(request)
    rules = resolve_rules(saved.rules)
    form = forms.NamedRulesForm(request.POST or None, rules=rules, initial={"name": saved.name})
    change = partial(clubs.change_house_rules, saved, by=by)
    if submit(form, lambda data: change(data["name"], form.rules), field="name"):
        return done(request, club.url("house-rules", saved.pk), "Saved.")
    return render_page(request, club, "clubs/rules/edit", form=form, saved=saved)


@organiser_page
def delete_rules(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    question, back = f"Delete “{saved.name}”?", club.url("house-rules", saved.pk)
    if confirmed(request, question):
        clubs.delete_house_rules(saved, by=actor(request))
        return done(request, club.url("manage-house-rules"), f"Deleted “{saved.name}”.")
    detail = "Competitions and games that began with these rules keep them."
    return ask(request, club, question, detail, verb="Delete these rules", back=back, danger=True)


def _on_their_own(rosters: list[Roster]) -> list[str]:
    """A name in a pair may well be known already, since that is how partnerships are made."""
    return [roster.players[0] for roster in rosters if len(roster.players) == 1]


def _add_players(club: Club, rosters: list[Roster], by: Actor) -> str:
    """Returns the message to show."""
    before = club.players.count()
    given = players.add_to_club(club, rosters, by=by)
    new = club.players.count() - before
    known = f" {len(given) - new} already in the club." if new < len(given) else ""
    return f"Added {new} player{pluralize(new)}.{known}"


def _players_context(club: Club) -> dict[str, object]:
    pairs = in_name_order(club.partnerships.select_related("first", "second"))
    players = sorted(club.players.all(), key=lambda player: (player.retired, sort_key(player.name)))
    return {"players": players, "pairs": pairs}


def _sheet(
    request: HttpRequest, of: Club | Competition, name: str, rules: Rules, edit: str, referee: str
) -> HttpResponse:
    club = of if isinstance(of, Club) else of.club
    context = {"club": club, "warnings": oddities(rules), "edit_url": edit, "referee_url": referee}
    return render_page(request, of, "clubs/rules/sheet", name=name, rules=rules, **context)
