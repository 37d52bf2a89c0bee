"""Keeps sign-ups in step with the rosters that an organiser types."""

from django.db.models import Count, Q

from leagues.core.names import name_key
from leagues.core.writes import save_fields
from leagues.models import Competition, Entry, Player, SignUp, SignUpPerson

Step = SignUp.Step


def follow_into_entries(competition: Competition, entries: dict[Player, Entry]) -> None:
    """A single who is known to be the player goes wherever the player is put.

    A name that only matches is marked with the entry, so that it takes no second place. It may be a
    stranger's, so its link has no say over that entry until an organiser settles it.
    """
    by_name = {name_key(player.name): entry for player, entry in entries.items()}
    outside = Q(sign_up__step__in=(Step.WAITING, Step.HELD))
    people = SignUpPerson.objects.filter(
        outside | Q(sign_up__step=Step.ENTERED, player__in=entries),
        sign_up__competition=competition,
    ).annotate(size=Count("sign_up__people"))
    in_pairs, singles = competition.entry_kind == Competition.EntryKind.PARTNERSHIP, {}
    for person in people.select_related("sign_up", "player").order_by("pk"):
        entry = by_name.get(name_key(str(person.player or person.name)))
        if in_pairs and person.size == 1 and person.player and person.player in entries:
            singles[person.player] = person
        elif entry and person.sign_up.step != Step.ENTERED:
            save_fields(person, entry=entry)
    for player, latest in singles.items():
        save_fields(latest, entry=entries[player])
        save_fields(latest.sign_up, step=Step.ENTERED)
