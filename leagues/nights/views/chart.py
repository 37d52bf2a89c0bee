"""The public page that makes a seating chart for any head count."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from leagues.core.views import submit
from leagues.formats.chart import Chart, Kind, make_chart
from leagues.formats.draw import Draw, Side, Spare
from leagues.nights.forms import ChartForm
from pitchleague.plumbing.throttles import RateLimit

# A large chart takes about a second to find.
CHARTS = RateLimit("charts", tries=30, seconds=60)


@csrf_exempt  # Nothing is saved. The form posts to keep a list of names out of addresses and logs.
@require_http_methods(["GET", "HEAD", "POST"])
def chart(request: HttpRequest) -> HttpResponse:
    form = ChartForm(request.POST or request.GET or None)
    context: dict[str, object] = {"form": form}

    def make(asked: dict[str, Any]) -> Chart:
        CHARTS.spend(request)
        kind, spare = Kind(asked["kind"] or Kind.ROTATION), Spare(asked["spare"] or Spare.SIT_OUT)
        return make_chart(kind, asked["count"], asked["rounds"], spare)

    if made := submit(form, make):
        names = dict(enumerate(form.cleaned_data["names"], 1))
        context |= {"chart": made.result, "rounds": [_named(d, names) for d in made.result.rounds]}
    return render(request, "leagues/nights/chart.html", context)


def _named(draw: Draw, names: dict[int, str]) -> dict[str, object]:
    def named(side: Side) -> list[str]:
        return [names.get(entrant, str(entrant)) for entrant in side]

    tables = [[" & ".join(named(side)) for side in table] for table in draw.tables]
    return {"tables": tables, "out": named(draw.out)}
