from django.urls import path

from leagues.public.views import printables, profiles, schedule, tv

club = [
    path("player/<int:player>/", profiles.player, name="player"),
    path("pair/<int:first>-<int:second>/", profiles.partnership, name="partnership"),
]

competition = [
    path("schedule/", schedule.schedule, name="schedule"),
    path("schedule.ics", schedule.calendar, name="calendar"),
    path("tables/", schedule.tables, name="live-tables"),
    path("match/<int:stage>/<int:match>/", schedule.match, name="match"),
    path("me/", profiles.my_night, name="my-night"),
    path("no/<int:entry>/", profiles.entry, name="entry"),
    path("no/<int:entry>/schedule.ics", schedule.calendar, name="entry-calendar"),
    path("tv/", tv.tv, name="tv"),
    path("print/", printables.index, name="printables"),
    path("print/seating/", printables.seating, name="print-seating"),
    path("print/slips/", printables.slips, name="print-slips"),
    path("print/schedule/", printables.schedule, name="print-schedule"),
    path("print/standings/", printables.standings, name="print-standings"),
    path("print/sheets/", printables.sheets, name="print-sheets"),
]
