"""The past stays put: only a step that names a settled match or a finished night changes it."""

from typing import NamedTuple

from tests.leagues.seasons.shown import Shown


class Before(NamedTuple):
    """How things stood as the step began."""

    shown: Shown
    settled: set
    nights_over: set
    in_playoffs: bool

    @classmethod
    def of(cls, season):
        model, shown = season.model, season.shown
        over = set(filter(model.is_over, shown.night_states))
        return cls(shown, model.settled(shown.rows), over, model.stage > 1)

    @property
    def rows(self):
        return self.shown.rows


def _respelt(name, step):
    for old, new in step.renames.items():
        name = name.replace(old, new)
    return name


def check_settled_matches(season, before):
    step, model = season.step, season.model
    for pk in sorted(before.settled - step.matches - step.moved):
        old, new = before.rows[pk], season.rows.get(pk)
        assert new, f"A settled match is gone: {old}"
        assert new.result == old.result
        if pk not in step.reseated:
            assert new.names == [_respelt(name, step) for name in old.names]
        if old.stage == 1 and model.first_kind != "bracket":
            assert new.round == old.round
        # A forfeit given ahead moves with its round.
        assert new.day == old.day or pk not in model.started


def check_finished_nights(season, before):
    step, model, shown = season.step, season.model, season.shown
    both = (rows[pk] for rows in (before.rows, season.rows) for pk in step.matches if pk in rows)
    named, since = step.nights | {row.day for row in both}, step.since
    if "average" in (model.bye[1], model.walkover[1]):
        since = min([since, *named])  # An average may be taken over earlier nights.
    for day in sorted(before.nights_over - named):
        if day < since:
            assert shown.figures_of(day) == before.shown.figures_of(day), f"{day} has changed."
    if before.in_playoffs or step.changes_nothing:
        assert shown.table == before.shown.table
        assert shown.names == {pk: _respelt(name, step) for pk, name in before.shown.names.items()}
    if step.changes_nothing:
        assert shown.sheet == before.shown.sheet
