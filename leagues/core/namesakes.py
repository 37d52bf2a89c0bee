"""Asks whether a typed name is the person who already has it, so that nobody vanishes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.http import HttpRequest, HttpResponse

from leagues.core.names import NameIndex, name_key
from leagues.core.views import render_page
from leagues.models import Club, Competition
from scoring.engine import Refusal
from scoring.engine.wording import listed

_MOST_NAMED = 8


def check_typed_once(names: Sequence[str]) -> None:
    counts = Counter(map(name_key, names))
    if twice := next((name for name in names if counts[name_key(name)] > 1), None):
        raise Refusal(f"{twice} is typed twice. If these are two people, add an initial to one.")


def ask_about_namesakes(
    request: HttpRequest,
    scope: Club | Competition,
    *,
    field: str,
    typed: Iterable[str],
    known: Iterable[str],
    already: str,
    back: str,
) -> HttpResponse | None:
    """The question, if a name `typed` in the posted `field` is `known` and it is not answered yet.

    `already` ends the sentence "Bo is already …". Either answer posts the form again.
    """
    index = NameIndex(known)
    same = [found for name in typed if (found := index.get(name))]
    if not same or "same_person" in request.POST:
        return None
    more = len(same) - _MOST_NAMED
    names = listed([*same[:_MOST_NAMED], f"{more} more"] if more > 1 else same)
    context = {
        "question": "Are these the same people?" if same[1:] else f"Is this the same {names}?",
        "detail": f"{names} {'are' if same[1:] else 'is'} already {already}.",
        "field": field,
        "text": request.POST[field],
        "has_lines": len(request.POST[field].strip().splitlines()) > 1,
        "unchanged": "renamed" in request.POST,
        "others": [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name not in {"csrfmiddlewaretoken", "renamed", field}
        ],
        "back": back,
    }
    return render_page(request, scope, "namesakes", **context)
