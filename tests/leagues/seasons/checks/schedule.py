"""Dates, who meets whom in a round robin, walkovers, and what an action says that it changes."""

import re
from collections import Counter
from itertools import combinations


def check_dates(season, before):
    model, step = season.model, season.step
    states = season.shown.night_states
    assert states == {day: model.night_state(day, season.rows) for day in states}
    assert states.keys() >= model.called_off | model.finished
    assert model.called_off.isdisjoint(season.rows[pk].day for pk in season.to_play())
    if model.kind == "bracket":
        return  # Its rounds are all dated when it starts.
    for pk, new in season.rows.items():
        old = before.rows.get(pk)
        if not old or old.day != new.day:
            assert model.may_use(new.day), f"{new} is on a date that cannot be used."
        elif pk not in step.matches and (old.entries, old.states) != (new.entries, new.states):
            assert new.day not in before.nights_over, f"{old} changed after its night was over."
        if old and old.is_postponed and pk not in step.moved:
            assert new.day == old.day, f"{old} lost the date that it was postponed to."


def check_meetings(season, before):
    """Within a division, each place meets each other once in every cycle."""
    model, places = season.model, season.model.field.places
    if before.rows.keys().isdisjoint(season.rows):  # It was drawn whole.
        seated = {places[entry] for row in season.rows.values() for entry in row.entries}
        model.left_out = set(places.values()) - seated
    if not season.rows:
        return
    model.left_out -= {places[entry] for entry in model.field.active}
    holders = {place: entry for entry, place in places.items() if place not in model.left_out}
    met = Counter(frozenset(map(places.get, row.entries)) for row in season.rows.values())
    for one, other in combinations(holders, 2):
        meetings = met[frozenset((one, other))]
        if model.divisions[holders[one]] == model.divisions[holders[other]]:
            is_empty = not model.field.gone.isdisjoint((holders[one], holders[other]))
            assert meetings == model.cycles or (model.regrouped and is_empty), (one, other)
        else:
            assert not meetings or model.regrouped


def check_walkovers(season):
    """Whoever has gone has nothing left to play, and whoever is here gives no walkover to come."""
    model, field, rows = season.model, season.model.field, season.rows
    for pk in season.to_play():
        if pk not in model.started | model.left_open:
            assert field.gone.isdisjoint(rows[pk].entries), f"{rows[pk]} is not a walkover."
    in_use, settled = {field.places[entry] for entry in field.active}, model.settled(rows)
    for pk, row in rows.items():
        absent = {field.places[e] for s in row.sides if s.state == "withdrawn" for e in s.entries}
        if pk not in settled and not model.is_over(row.day):
            assert absent.isdisjoint(in_use), f"{row} should have been given back."


def _said(words, phrase):
    found = re.search(rf"(\d+) match(?:es)? {phrase}", words)
    return int(found[1]) if found else 0


def check_words(season, before):
    """What was said is what changed. An action that names its matches need say nothing."""
    step, words = season.step, season.step.words
    old, new = (
        {k: r for k, r in rows.items() if not r.is_bye} for rows in (before.rows, season.rows)
    )
    if step.changes_nothing or step.asks_nobody or not old:
        return
    # A move names its matches, and any words are about the new date.
    if not words or (step.moved and step.moved == step.matches):
        unnamed = (old.keys() | new.keys()) - step.matches
        if old.keys() <= new.keys():
            assert {pk: _place(new[pk]) for pk in unnamed} == {
                pk: pk in old and _place(old[pk]) for pk in unnamed
            }
        else:
            assert Counter(map(_place, new.values())) == Counter(map(_place, old.values()))
        return
    assert _said(words, "(is|are) added") - _said(words, "(is|are) taken") == len(new) - len(old)
    ended, ends = (max((row.day for row in rows.values()), default=None) for rows in (old, new))
    assert ("season ends" in words) == (ends not in (ended, None))
    assert ends in (ended, None) or f"ends on {ends:%B} {ends.day}" in words
    if not old.keys() <= new.keys():
        return  # A match that was drawn again cannot be followed.
    both = [(row, new[pk]) for pk, row in old.items()]
    assert _said(words, "on") == sum((a.day, a.round) != (b.day, b.round) for a, b in both)
    assert _said(words, "pass") == sum(a.entries != b.entries for a, b in both)
    same = [(a.is_walkover, b.is_walkover) for a, b in both if a.entries == b.entries]
    assert _said(words, "become") == same.count((False, True))
    assert _said(words, "(is|are) no longer") == same.count((True, False))


def _place(row):
    return row.day, row.round, frozenset(row.entries), row.is_walkover
