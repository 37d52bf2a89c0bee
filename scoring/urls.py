from django.urls import include, path

urlpatterns = [
    path("", include("scoring.rules_urls")),
]
