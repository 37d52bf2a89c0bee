"""The organiser's pages for absences and substitutes, and a player's own page."""

from collections.abc import Callable
from datetime import date
from functools import partial

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from leagues.absences import answers, forms, queries, services
from leagues.absences.rolls import Away, Roll, load_rolls, roll_of
from leagues.absences.wording import reminder_text
from leagues.core.access import organiser_button, organiser_page
from leagues.core.fields import NameChoiceField
from leagues.core.names import in_name_order
from leagues.core.night_details import Timetable, scheduled
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, done, render_page, submit
from leagues.mail.links import player_with
from leagues.mail.services import can_send_mail, digest_of
from leagues.models import Club, Competition, Player
from scoring.engine import Refusal


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def personal_page(request: HttpRequest, key: str) -> HttpResponse:
    player, form = player_with(key), forms.AnswerForm(request.POST)
    if request.method == "POST":
        try:
            if not form.is_valid():
                raise Refusal("That could not be read. Try again.")
            data = form.cleaned_data
            competition = get_object_or_404(player.club.competitions, slug=data["competition"])
            words = answers.answer(competition, data["night"], player, data["answer"])
            messages.success(request, words)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(request.path)
    context = {
        "player": player,
        "offers": answers.offers_for(player),
        "mailbox": player.club.mailboxes.filter(digest=digest_of(player.email)).first(),
    }
    return render(request, "leagues/absences/personal.html", context)


@organiser_page
def absences(request: HttpRequest, competition: Competition) -> HttpResponse:
    settings, tonight = queries.settings_of(competition), tonights_date(competition.club)
    initial = {"reminds": settings.reminds, "asks_at_once": settings.asks_at_once}
    form = forms.SettingsForm(request.POST or None, initial=initial)
    if submit(form, lambda data: services.change_settings(competition, by=actor(request), **data)):
        return done(request, request.get_full_path(), "Saved.")
    timetable, asked = Timetable(competition), forms.NightForm(request.GET)
    over = set(competition.nights.filter(finished=True).values_list("date", flat=True))
    nights = [night.date for night in timetable.to_come() if night.date not in over]
    day = asked.cleaned_data["night"] if asked.is_valid() else next(iter(nights), tonight)
    rolls = load_rolls(competition, competition.nights.exclude(absences=None), only=())
    roll = roll_of(competition, day)
    playing = Player.objects.filter(roster_places__entry__competition=competition).distinct()
    gone = [away.player.pk for away in roll.aways] if roll else []
    context = {
        "day": day,
        "details": timetable.on(day),
        "nights": sorted({day, *nights}) if scheduled(competition).exists() else None,
        "is_over": day < tonight or day in over,
        "playing": in_name_order(playing.exclude(pk__in=gone)),
        "other_nights": [each for each in rolls if each.night.date != day],
        "reminder": reminder_text(competition, timetable.on(day)) if day in nights else "",
        "can_send_mail": can_send_mail(),
        **(_seats(roll) if roll else {}),
    }
    return render_page(request, competition, "absences/night", form=form, **context)


def _seats(roll: Roll) -> dict[str, object]:
    free = queries.free_substitutes(roll)
    willing = [each.player for each in free if each.answer != "no"]
    reserves = [(player, at.entry) for player, at in roll.expected.items() if at.is_reserve]

    def choices(away: Away) -> list[Player]:
        own = [player for player, entry in reserves if away.seat and entry == away.seat.entry]
        return list(dict.fromkeys([*own, *willing])) if away.is_open else []

    seats = [away.absence for away in roll.open_seats if away.absence]
    return {
        "rows": [(away, choices(away)) for away in roll.aways],
        "free": free,
        "open_seats": len(seats),
        "asking": seats and all(absence.asking for absence in seats),
        "nobody_left": any(absence.nobody_left for absence in seats),
    }


@organiser_button
def away(request: HttpRequest, competition: Competition) -> HttpResponse:
    return _press(request, competition, services.mark_away, "{} can’t make it.")


@organiser_button
def coming(request: HttpRequest, competition: Competition) -> HttpResponse:
    day, player = _posted_night(request), _posted_player(request, competition, "player")
    untold = services.mark_coming(competition, day, player, by=actor(request))
    more = f" Tell {untold} {untold.phone}".rstrip() + "." if untold else ""
    return _back(request, competition, f"{player} is coming.{more}")


@organiser_button
def said_yes(request: HttpRequest, competition: Competition) -> HttpResponse:
    absent = _posted_player(request, competition, "absent")
    return _press(request, competition, partial(services.take_seat, absent=absent), "{} sits in.")


@organiser_button
def said_no(request: HttpRequest, competition: Competition) -> HttpResponse:
    return _press(request, competition, services.decline, "{} is not sitting in.")


@organiser_button
def forget_answer(request: HttpRequest, competition: Competition) -> HttpResponse:
    return _press(request, competition, services.forget_answer, "{} can be asked again.")


@organiser_button
def ask_by_email(request: HttpRequest, competition: Competition) -> HttpResponse:
    day, asking = _posted_night(request), "stop" not in request.POST
    services.set_asking(competition, day, asking=asking, by=actor(request))
    words = "The site is asking, a few at a time." if asking else "Nobody more will be asked."
    return _back(request, competition, words)


@organiser_page
def substitutes(request: HttpRequest, club: Club) -> HttpResponse:
    form = forms.SubstituteForm(request.POST or None)
    if added := submit(form, lambda data: services.add_substitute(club, by=actor(request), **data)):
        return done(request, request.path, f"{added.result} is on the list.")
    members = club.players.filter(retired=False, is_substitute=False).values_list("name", flat=True)
    context = {"substitutes": queries.substitutes_of(club), "members": in_name_order(members)}
    return render_page(request, club, "absences/substitutes", form=form, **context)


@organiser_button
def unlist_substitute(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    services.set_listed(found, listed=False, by=actor(request))
    return done(
        request, club.url("substitutes"), f"{found} is off the list, and still in the club."
    )


def _press(
    request: HttpRequest, competition: Competition, service: Callable[..., None], words: str
) -> HttpResponse:
    day, player = _posted_night(request), _posted_player(request, competition, "player")
    service(competition, day, player, by=actor(request))
    return _back(request, competition, words.format(player))


def _back(request: HttpRequest, competition: Competition, words: str) -> HttpResponse:
    return done(request, f"{competition.url('absences')}?night={_posted_night(request)}", words)


def _posted_night(request: HttpRequest) -> date:
    if not (form := forms.NightForm(request.POST)).is_valid():
        raise Refusal("Choose a night.")
    day: date = form.cleaned_data["night"]
    return day


def _posted_player(request: HttpRequest, competition: Competition, field: str) -> Player:
    try:
        chosen = NameChoiceField(competition.club.players.all()).clean(request.POST.get(field))
    except ValidationError:
        raise Refusal("Choose a player from the list.") from None
    assert isinstance(chosen, Player)
    return chosen
