"""The public page that makes a seating chart for any head count."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from leagues.formats.chart import Kind, make_chart
from leagues.formats.draw import Draw
from leagues.formats.layout import Spare
from leagues.nights.forms import ChartForm
from pitchleague.plumbing.throttles import RateLimit
from scoring.engine import Refusal

# A large chart takes about a second to find.
CHARTS = RateLimit("charts", tries=30, seconds=60)


@dataclass(frozen=True)
class NamedRound:
    tables: list[list[str]]
    out: list[str]


@csrf_exempt  # Nothing is saved. The form posts to keep a list of names out of addresses and logs.
@require_http_methods(["GET", "HEAD", "POST"])
def chart(request: HttpRequest) -> HttpResponse:
    form = ChartForm(request.POST or request.GET or None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        CHARTS.spend(request)
        asked = form.cleaned_data
        kind, spare = Kind(asked["kind"] or Kind.ROTATION), Spare(asked["spare"] or Spare.SIT_OUT)
        try:
            made = make_chart(kind, asked["count"], asked["rounds"], spare)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            names = dict(enumerate(asked["names"], 1))
            context |= {"chart": made, "rounds": [_named(draw, names) for draw in made.rounds]}
    return render(request, "leagues/nights/chart.html", context)


def _named(draw: Draw, names: dict[int, str]) -> NamedRound:
    def name(entrant: int) -> str:
        return names.get(entrant, str(entrant))

    tables = [[" & ".join(map(name, side)) for side in table] for table in draw.tables]
    return NamedRound(tables, [name(entrant) for entrant in draw.out])
