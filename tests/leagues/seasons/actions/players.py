"""Changing who plays for an entry, and renaming, merging and erasing people."""

from leagues.clubs.services import erasing, players
from leagues.competitions.services.entries import update_entry
from leagues.core.rosters import Roster
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.actions.results import TWO_SEATS
from tests.leagues.seasons.season import need


def _someone(season):
    """On a roster or in a seat, and not erased."""
    seated = (name for row in season.rows.values() for game in row.games for name in game.seats)
    everyone = {*seated, *(name for own in season.model.rosters.values() for name in own)}
    return season.pick(sorted(name for name in everyone if name.startswith("P")))


def _respelt(season, old, new):
    season.model.rename(old, new)
    season.step.renames[old] = new


def _update(season, entry, names, team_name, *, mends_spelling=False):
    """Matches of nights that are over were played on paper, and the rest are still to play."""
    model, roster = season.model, Roster(tuple(names), team_name)
    own = {pk: row for pk, row in season.rows.items() if entry in row.entries}
    settled = model.settled(season.rows)
    on_paper = [
        pk
        for pk in season.to_play()
        if pk in own and pk not in settled and model.is_over(own[pk].day)
        if model.kind in {"schedule", "swiss", "bracket"} and own[pk].stage == model.stage
    ]
    how = {"mends_spelling": mends_spelling, "played": [own[pk].number for pk in on_paper]}
    season.do(
        lambda: update_entry(season.entry(entry), roster, **how, by=DESK),
        may_refuse=f"played with drawn partners|{TWO_SEATS}",
    )
    for pk, row in own.items() if not mends_spelling else ():
        if pk in on_paper or (pk in settled and (row.finished or model.is_over(row.day))):
            model.earlier_rosters.setdefault((pk, entry), (row.day, model.rosters[entry]))
    season.model.rosters[entry], season.model.team_names[entry] = names, team_name


@action(weight=2)
def change_a_player(season):
    model = season.model
    entry = season.pick(model.field.active)
    names = list(model.rosters[entry])
    names[season.chance.randrange(len(names))] = season.new_name()
    _update(season, entry, names, model.team_names[entry])


@action()
def name_a_team(season):
    model = season.model
    entry = season.pick(entry for entry in model.field.active if model.rosters[entry][1:])
    _update(season, entry, model.rosters[entry], season.new_name("T"))


@action(follows=name_a_team)
def respell_a_team(season):
    model, new = season.model, season.new_name("T")
    entry = season.pick(entry for entry in model.field.active if model.team_names[entry])
    season.step.renames[model.team_names[entry]] = new
    _update(season, entry, model.rosters[entry], new, mends_spelling=True)


@action()
def rename_a_player(season):
    old, new = _someone(season), season.new_name()
    details = {"email": "", "phone": "555-0142", "retired": False}
    season.do(lambda: players.update_player(season.player(old), name=new, **details, by=DESK))
    _respelt(season, old, new)


@action()
def merge_players(season):
    """Into someone who was in the club already, under another spelling."""
    old, new = _someone(season), season.new_name()
    [into] = season.do(lambda: players.add_to_club(season.league.club, [Roster((new,))], by=DESK))
    season.do(lambda: players.merge_players(season.player(old), into=into, by=DESK))
    _respelt(season, old, new)


@action()
def erase_a_player(season):
    need(not season.model.has_erased)
    old = _someone(season)
    # A substitute would give up their seat, which the model does not follow.
    seats = season.model.substitutes.items()
    need(not any(name == old and day >= season.model.today for (day, _), name in seats))
    player = season.player(old)
    found = [match.id for match in erasing.matches_to_decide(player)]
    season.do(lambda: erasing.erase_player(player, replace=found, by=DESK))
    player.refresh_from_db()
    assert old not in player.name
    season.model.absences = {key for key in season.model.absences if key[1] != old}
    signed = season.model.sign_ups.items()
    season.model.sign_ups = {k: s for k, s in signed if isinstance(s, str) or old not in s[1]}
    _respelt(season, old, player.name)
    season.model.has_erased = True
