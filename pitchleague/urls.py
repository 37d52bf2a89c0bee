"""The site's addresses. Each app lists its own."""

from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from leagues.urls import api_urlpatterns
from pitchleague import failures, health

api_docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api_docs.html")
api_v1: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", api_docs, name="api-docs"),
    path("", include("scoring.api.urls")),
    path("", include(api_urlpatterns)),
]

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("account/", include("pitchleague.accounts.urls")),
    path("help/", include("pitchleague.help.urls")),
    path("api/v1/", include(api_v1)),
    path("", include("scoring.urls")),
    path("", include("leagues.urls")),
]

handler400 = failures.bad_request
handler403 = failures.forbidden
handler404 = failures.not_found
handler500 = failures.server_error
