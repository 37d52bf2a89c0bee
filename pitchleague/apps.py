from importlib import import_module

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from pitchleague.file_modes import protect_database
from pitchleague.sqlite_waiting import wait_in_short_steps


class PitchleagueConfig(AppConfig):
    name = "pitchleague"

    def ready(self) -> None:
        import_module("pitchleague.celery")
        import_module("pitchleague.checks")
        import_module("pitchleague.sqlite_lookups").install()
        connection_created.connect(protect_database)
        connection_created.connect(wait_in_short_steps)
