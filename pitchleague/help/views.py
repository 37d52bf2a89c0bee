"""The help's index, pages and pictures. Anyone may read them."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views import static
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from pitchleague.help.pages import DOCS, INDEX, help_page, page_names

_SECTIONS_OF_A_LONG_PAGE = 4


@require_safe
def page(request: HttpRequest, page: str | None = None) -> HttpResponse:
    if settings.DEBUG:
        page_names.cache_clear()
        help_page.cache_clear()
    if page and page not in page_names():
        raise Http404
    shown = help_page(page or INDEX)
    is_long = page and len(shown.sections) >= _SECTIONS_OF_A_LONG_PAGE
    context = {"page": shown, "is_index": not page, "contents": shown.sections if is_long else []}
    return render(request, "help/page.html", context)


@require_safe
@cache_control(no_cache=True)  # A browser keeps it, and asks whether an upgrade has changed it.
def picture(request: HttpRequest, picture: str) -> HttpResponseBase:
    return static.serve(request, f"{picture}.png", str(DOCS / "images"))
