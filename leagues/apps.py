from django.apps import AppConfig
from django.urls import register_converter

from leagues.core.converters import DateConverter


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        """Give the lower packages what they call but may not import."""
        from leagues.competitions.handlers import RoundRobin
        from leagues.core.access import COMPETITION_PAGE_WRAPPERS
        from leagues.core.agreeing import asking_before_changes
        from leagues.core.writes import AFTER_WRITE
        from leagues.host import LeagueHost
        from leagues.knockouts.handlers import Consolation, DoubleElimination, SingleElimination
        from leagues.matches.services.table_queue import call_to_tables
        from leagues.matches.views.results import asking_before_resets
        from leagues.models.stages import HANDLERS
        from leagues.navigation.last_competition import remembering_competition
        from leagues.nights.handlers import ChangingPartners, OpenPlay, ProgressiveParty, Swiss
        from leagues.sign_ups.placing import serve_waiting_list
        from scoring.host import register

        register(LeagueHost())
        COMPETITION_PAGE_WRAPPERS[:] = [
            asking_before_resets,
            asking_before_changes,
            remembering_competition,
        ]
        AFTER_WRITE[:] = [serve_waiting_list, call_to_tables]
        for handler in (
            RoundRobin,
            ChangingPartners,
            ProgressiveParty,
            Swiss,
            OpenPlay,
            SingleElimination,
            DoubleElimination,
            Consolation,
        ):
            HANDLERS[handler.format] = handler
        register_converter(DateConverter, "date")
