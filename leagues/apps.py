from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        from leagues.host import LeagueHost
        from scoring.host import register

        register(LeagueHost())
