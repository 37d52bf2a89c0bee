"""Whatever is done to a file, it is imported whole or refused with a message."""

import io
import zipfile

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from leagues.core.spreadsheets import to_csv, to_xlsx
from leagues.files.exports.downloads import SAMPLES, export
from leagues.models import MatchGame, NightTotal
from scoring.engine import Refusal
from tests.leagues.files.exports.test_round_trips import eventful_league
from tests.leagues.files.reading.workbooks import zipped
from tests.leagues.files.services.scenes import attempt, new, row_counts

SCRAPS = [
    *(b",", b";", b"\t", b"\n", b'"', b"\x00", b"\xff", b" & ", b"-", b"(", b"/", b"{", b"]"),
    *(b"0", b"99999", b"1e9", b"bye", b"forfeit", b"Total", b"Ann Lee", b"1/2", b"x" * 120),
    *(b"null", b"true", b" (for Ann)", "²".encode(), "ß".encode(), b"\\ud800", b"\\u0000"),
]
PLACE = st.floats(0, 1, exclude_max=True)
BYTE_EDITS = st.tuples(st.just("bytes"), PLACE, st.integers(0, 12), st.sampled_from([b"", *SCRAPS]))
CELL_EDITS = st.tuples(
    st.sampled_from(["cell", "swap", "row"]), PLACE, PLACE, st.sampled_from(SCRAPS)
)
EDITS = st.lists(BYTE_EDITS | CELL_EDITS, min_size=1, max_size=4)


def sizes(usual, drill, soak):
    return [
        usual,
        pytest.param(drill, marks=pytest.mark.drill),
        pytest.param(soak, marks=pytest.mark.soak),
    ]


def mangle(data, edits):
    for how, place, amount, scrap in edits:
        joint = b"\n" if how == "row" else b","
        parts = data.split(joint)
        one, other = int(place * len(parts)), int(amount % 1 * len(parts))
        if how == "bytes":
            start = int(place * len(data))
            parts = [data[:start] + scrap + data[start + amount :]]
        else:
            parts[one] = scrap if how == "cell" else parts[other]
        data = joint.join(parts)
    return data


def mangle_inside(book, edits):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(parts | {sheet: mangle(parts[sheet], edits)})


def check(where, data, kind):
    def results():
        return MatchGame.objects.count() + NightTotal.objects.count()

    before, had = row_counts(), results()
    with transaction.atomic():
        try:
            outcome = attempt(where, data, kind, accept_all=len(data) % 2)
            saved, lines = outcome.saved, outcome.lines
            messages = outcome.objections or [line.effect for line in lines]
        except Refusal as refusal:
            saved, messages = None, [str(refusal)]
        assert messages
        assert all(messages)
        if saved:
            assert not outcome.objections
            records = outcome.reading.contents.results
            scored = {r.row for r in records if r.what in {"game", "night total"}}
            added = [line for line in lines if line.effect in {"added", "fills"}]
            assert results() - had >= sum(line.row in scored for line in added)
        else:
            assert row_counts() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize("examples", sizes(15, 100, 700))
def test_mangled_text(club, examples):
    league = eventful_league(club)
    files = [
        *((to_csv(SAMPLES[name]), "roster") for name in ("players", "teams")),
        *((to_csv(SAMPLES[name]), "results") for name in ("games", "weekly-totals")),
        *((export(league, "results", f, contact=True).content, "results") for f in ("csv", "json")),
    ]

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(files), EDITS, st.sampled_from([new(club), league]))
    def imports_whole_or_not_at_all(file, edits, where):
        check(where, mangle(file[0], edits), file[1])

    imports_whole_or_not_at_all()


@pytest.mark.parametrize("examples", sizes(10, 30, 200))
def test_mangled_workbooks(club, examples):
    book = to_xlsx(SAMPLES["games"])

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from([mangle, mangle_inside]), st.lists(BYTE_EDITS, min_size=1, max_size=2))
    def imports_whole_or_not_at_all(spoil, edits):
        check(new(club), spoil(book, edits), "results")

    imports_whole_or_not_at_all()
