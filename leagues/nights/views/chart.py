"""The public page that makes a seating chart for any head count."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from leagues.core.views import submit
from leagues.formats.chart import Chart, Kind, make_chart
from leagues.formats.draw import Draw, Spare
from leagues.nights.forms import ChartForm
from pitchleague.plumbing.made_once import made_once
from pitchleague.plumbing.throttles import RateLimit

# A large chart takes about a second to find.
CHARTS = RateLimit("charts", tries=30, seconds=60)
_VERSUS = ' <i class="muted">v</i> '


@csrf_exempt  # Nothing is saved. The form posts to keep a list of names out of addresses and logs.
@require_http_methods(["GET", "HEAD", "POST"])
def chart(request: HttpRequest) -> HttpResponse:
    form = ChartForm(request.POST or request.GET or None)
    context: dict[str, object] = {"form": form}

    def make(asked: dict[str, Any]) -> Chart:
        CHARTS.spend(request)
        kind, spare = Kind(asked["kind"] or Kind.ROTATION), Spare(asked["spare"] or Spare.SIT_OUT)
        choices = (kind, asked["count"], asked["rounds"], spare)
        return made_once(f"chart {choices}", None, lambda: make_chart(*choices))

    if made := submit(form, make):
        numbers = range(1, form.cleaned_data["count"] + 1)
        typed = dict(enumerate(form.cleaned_data["names"], 1))
        names = {number: escape(typed.get(number, number)) for number in numbers}
        context |= {"chart": made.result, "rounds": [_named(d, names) for d in made.result.rounds]}
    return render(request, "leagues/nights/chart.html", context)


def _named(draw: Draw, names: dict[int, SafeString]) -> dict[str, object]:
    """`names` are escaped. A chart can have 20,000 rows, which is too many for a template."""
    rows = []
    for number, table in enumerate(draw.tables, 1):
        sides = _VERSUS.join(" &amp; ".join([names[each] for each in side]) for side in table)
        rows.append(f'<tr><th scope="row">{number}</th><td>{sides}</td></tr>')
    return {"rows": SafeString("\n".join(rows)), "out": [names[each] for each in draw.out]}
