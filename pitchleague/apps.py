from importlib import import_module

from django.apps import AppConfig


class PitchleagueConfig(AppConfig):
    name = "pitchleague"

    def ready(self) -> None:
        import_module("pitchleague.celery")
        import_module("pitchleague.checks")
        import_module("pitchleague.sqlite_lookups").install()
