"""Exports and sample files."""

from django.http import Http404, HttpRequest, HttpResponse

from leagues.access import organiser_page
from leagues.exports.downloads import FORMATS, OF_A_CLUB, TABLE_FORMATS, Download, export
from leagues.exports.tables import Format, write
from leagues.imports.samples import SAMPLES
from leagues.models import Club, Competition


@organiser_page
def download(
    request: HttpRequest, scope: Club | Competition, what: str, file_format: str
) -> HttpResponse:
    if file_format not in FORMATS.get(what, ()):
        raise Http404
    if isinstance(scope, Club) and what not in OF_A_CLUB:
        raise Http404
    return export(scope, what, file_format, contact=True).as_response()


def sample(request: HttpRequest, name: str, file_format: str) -> HttpResponse:
    if name not in SAMPLES or file_format not in TABLE_FORMATS:
        raise Http404
    chosen = Format(file_format)
    content = write(SAMPLES[name], chosen)
    return Download(f"sample-{name}.{chosen}", chosen.content_type, content).as_response()
