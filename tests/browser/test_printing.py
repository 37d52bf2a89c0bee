from io import BytesIO

import pytest
from pypdf import PdfReader

from leagues.core.tonight import tonights_date
from leagues.knockouts.services import start_pools
from leagues.matches.services.results import enter_score
from tests.cast import DESK, start

LONG_NAMES = [f"Margaret-Anne O’Sullivan {n} & Bartholomew Featherstone {n}" for n in range(10, 26)]


@pytest.mark.drill
def test_standings_and_seating_for_sixteen_long_names_print_on_one_sheet(desktop, club):
    name = "The Elks Lodge Winter Championship"
    event = start(club, "open-tournament", LONG_NAMES, name=name, format="round_robin")
    stage, entries = event.stages.first(), [entry.pk for entry in event.entries.all()]
    start_pools(stage, entries, 4, day=tonights_date(club), by=DESK)
    # Level on wins, so that each row also says how its tie was broken.
    for at, match in enumerate(stage.matches.filter(round__number=1)):
        enter_score(match, (11, at), by=DESK)

    for address in (event.url("print-standings"), event.url("print-seating") + "?rounds=1.2"):
        desktop.goto(address)
        for paper in ("Letter", "A4"):
            (sheet,) = PdfReader(BytesIO(desktop.pdf(format=paper))).pages
            assert sheet.extract_text().count("Margaret") >= 16
