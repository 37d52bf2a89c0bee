"""The steps that organisers' pages share. A view with a form reads:

    form = WithdrawForm(request.POST or None)
    if submit(form, lambda data: withdraw(entry, by=actor(request), **data)):
        return done(request, back, f"{entry} withdrew.")
    return ask(request, competition, f"Withdraw {entry}?", form=form, verb="Withdraw", back=back)

One that only asks "are you sure?" tests `confirmed` in place of `submit`. One with a template of
its own ends with `render_page` in place of `ask`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from leagues.core.refusals import MatchChanged, NeedsReset
from leagues.models import Club, Competition
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal

T = TypeVar("T")

MATCH_CHANGED = "match_changed"


@dataclass(frozen=True)
class Submitted(Generic[T]):
    """Holds what the service returned, and is true even if that is None or empty."""

    result: T


def signed_in_user(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def actor(request: HttpRequest) -> Actor:
    return Actor.of(signed_in_user(request))


def seen_in(request: HttpRequest) -> str:
    """What the page showed of a match. A button in a live list sends it in its address."""
    return request.POST.get("seen") or request.GET.get("seen", "")


def submit(
    form: BaseForm, service: Callable[[dict[str, Any]], T], *, field: str | None = None
) -> Submitted[T] | None:
    """Call the service with a valid form's cleaned data. None means "show the form".

    A refusal becomes an error on the form, or on `field`, so that nothing typed is lost.
    """
    if not form.is_valid():
        return None
    try:
        return Submitted(service(form.cleaned_data))
    except NeedsReset:
        raise  # Not the form's fault: the organiser is asked about it.
    except MatchChanged as changed:
        if changed.other_sides:
            raise  # What was typed was meant for other people.
        message = f"{changed} To go ahead, send the form again."
        form.add_error(None, ValidationError(message, code=MATCH_CHANGED))
    except Refusal as refusal:
        form.add_error(field, str(refusal))
    return None


def confirmed(request: HttpRequest, question: str) -> bool:
    """Whether this is a yes to `ask`. A yes to a question that has since changed is refused."""
    if (asked := request.POST.get("asked", question)) != question:
        raise Refusal(
            f"Nothing was done, because that page was out of date. It asked “{asked[:300]}” "
            f"The question is now “{question}”"
        )
    return request.method == "POST"


def done(request: HttpRequest, address: str, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(address)


def ask(
    request: HttpRequest,
    scope: Club | Competition | None,
    question: str,
    detail: str = "",
    *,
    verb: str,
    back: str,
    form: BaseForm | None = None,
    danger: bool = False,
    seen: str = "",
) -> HttpResponse:
    """A page with one question, the button `verb`, and a Cancel link to `back`."""
    context = {
        **(desk_context(scope) if scope else {}),
        "question": question,
        "detail": detail,
        "form": form,
        "verb": verb,
        "back": back,
        "seen": seen,
        "harmless": not danger,
    }
    return render(request, "confirm.html", context)


def render_page(
    request: HttpRequest, scope: Club | Competition, template: str, /, **context: object
) -> HttpResponse:
    """For `template` "a/b": `leagues/a/b.html`, which gets `scope` as `club` or `competition`."""
    return render(request, f"leagues/{template}.html", desk_context(scope) | context)


def desk_context(scope: Club | Competition) -> dict[str, object]:
    """For a template that serves both a club and a competition, by `{% extends layout %}`."""
    kind = "club" if isinstance(scope, Club) else "competition"
    return {kind: scope, "layout": f"leagues/{kind}_desk.html"}
