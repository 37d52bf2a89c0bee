"""Going home in the middle of a round in which partners change."""

from collections import Counter

from leagues.nights.services import leaving
from tests.cast import DESK
from tests.leagues.seasons.actions.attendance import tonight
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import Refused


def _leave(season):
    """Returns the match's id, who left it, and whoever took their seat."""
    day, rows = tonight(season), season.rows
    playing = (pk for pk in season.to_play() if rows[pk].round_status != "closed")
    pk = season.pick([pk for pk in playing if rows[pk].day == day][:2])
    leaver = season.entry(season.pick(rows[pk].entries))
    sitter = season.pick([None, *leaving.free_to_sit_in(season.match(pk))])
    byes = (own for own, row in rows.items() if row.is_bye and row.round == rows[pk].round)
    seat = (leaver.number, sitter and sitter.number)
    season.do(
        lambda: leaving.leave_table(season.match(pk), *seat, by=DESK),
        names=[pk, *(own for own in byes if sitter and sitter.pk in rows[own].entries)],
    )
    season.model.left_early.add(day)
    return pk, leaver, sitter


def _gone_home(season, pk, leaver, sitter):
    season.model.tick([leaver.pk], here=False)
    season.model.field.interrupted.add(leaver.pk)
    if not sitter:
        season.model.forget_result(pk)


@action("partners", weight=3)
def leave_in_mid_round(season):
    """Whoever sits out takes the seat, or else the rest of the table sit the round out."""
    before = season.rows
    pk, leaver, sitter = _leave(season)
    _gone_home(season, pk, leaver, sitter)
    others = set(before[pk].entries) - {leaver.pk}
    now = [row for row in season.rows.values() if row.round == before[pk].round]
    assert not any(leaver.pk in row.entries for row in now)
    if sitter:
        assert set(season.rows[pk].entries) == others | {sitter.pk}
    else:
        assert {entry for row in now if row.is_bye for entry in row.entries} >= others


@action("partners")
def leave_and_take_it_back(season):
    model, before = season.model, season.rows
    pk, leaver, sitter = _leave(season)
    round_ = season.round(before[pk].round)
    try:
        season.do(
            lambda: leaving.take_back_leaving(round_, leaver.number, by=DESK),
            may_refuse="been (played|drawn) since|withdrawn since|sitting in for",
        )
    except Refused:
        _gone_home(season, pk, leaver, sitter)
        raise
    assert Counter(season.rows.values()) == Counter(before.values())
    season.step.changes_nothing = True
    if pk in model.started:  # The match may have been made again, under another id.
        model.started.remove(pk)
        model.started.update(own for own, row in season.rows.items() if row == before[pk])
