"""Compresses pages and static text on the way out."""

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

TEXT_MARKERS = ("text/", "json", "javascript", "svg", "openapi")


class TextGZipMiddleware(GZipMiddleware):
    """Leaves alone what is packed already (PDF, XLSX, PNG) and ranges, which count plain bytes."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        content_type = response.get("Content-Type", "")
        if "Content-Range" in response or not any(mark in content_type for mark in TEXT_MARKERS):
            return response
        return super().process_response(request, response)
