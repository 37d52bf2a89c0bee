"""The two shapes that most of an organiser's actions take: a short form, or "are you sure?"."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.core.refusals import MatchChanged, NeedsReset
from leagues.models import Club, Competition
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal

MATCH_CHANGED = "match_changed"


def actor(request: HttpRequest) -> Actor:
    assert isinstance(request.user, User)
    return Actor.of(request.user)


def seen_in(request: HttpRequest) -> str:
    """What the page showed of a match. A button in a live list sends it in its address."""
    return request.POST.get("seen") or request.GET.get("seen", "")


def check_question(request: HttpRequest, question: str) -> None:
    """Refuse a yes to another question. For a page that was asked with `seen=question`."""
    if (asked := request.POST.get("seen", question)) != question:
        raise Refusal(
            f"Nothing was done, because that page was out of date. It asked “{asked[:300]}” "
            f"The question is now “{question}”"
        )


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, so that nothing typed is lost."""
    try:
        yield
    except NeedsReset:
        raise  # Not the form's fault: the organiser is asked about it.
    except MatchChanged as changed:
        if changed.other_sides:
            raise  # What was typed was meant for other people.
        message = f"{changed} To go ahead, send the form again."
        form.add_error(None, ValidationError(message, code=MATCH_CHANGED))
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def ask(
    request: HttpRequest,
    scope: Club | Competition,
    question: str,
    *,
    verb: str,
    back: str,
    detail: str = "",
    form: BaseForm | None = None,
    danger: bool = False,
    seen: str = "",
) -> HttpResponse:
    kind = "club" if isinstance(scope, Club) else "competition"
    context = {
        kind: scope,
        "layout": f"leagues/{kind}_desk.html",
        "question": question,
        "detail": detail,
        "form": form,
        "verb": verb,
        "back": back,
        "seen": seen,
        "harmless": not danger,
    }
    return render(request, "confirm.html", context)
