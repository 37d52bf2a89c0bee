from django.urls import path

from scoring.api.score import score_document

urlpatterns = [
    path("score/", score_document, name="api-score"),
]
