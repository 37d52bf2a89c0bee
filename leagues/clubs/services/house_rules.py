"""A club's saved rule sets. Competitions and games hold copies, which these never touch."""

from django.db import transaction

from leagues.core.log import log
from leagues.core.names import NameIndex, clean_name
from leagues.core.writes import lock_club
from leagues.models import Club, HouseRules
from scoring.actors import Actor
from scoring.engine import Refusal, Rules, resolve_rules
from scoring.engine.rulebook import in_words


@transaction.atomic
def add_house_rules(club: Club, name: str, rules: Rules, *, preset: str, by: Actor) -> HouseRules:
    lock_club(club)
    name = _free_name(club, name)
    saved = club.house_rules.create(name=name, preset=preset, rules=rules.as_json())
    log(club, by, f"Saved the house rules “{name}”.")
    return saved


@transaction.atomic
def change_house_rules(saved: HouseRules, name: str, rules: Rules, *, by: Actor) -> None:
    """The log gets the sentences of the rules sheet that went, and those that came."""
    lock_club(saved.club)
    current = saved.club.house_rules.filter(pk=saved.pk).first()
    if current is None:
        raise Refusal("Another organiser has just deleted these rules.")
    saved.name, saved.rules = _free_name(saved.club, name, own=saved.pk), rules.as_json()
    saved.save(update_fields=["name", "rules"])
    old = [f"{current.name}.", *in_words(resolve_rules(current.rules))]
    new = [f"{saved.name}.", *in_words(rules)]
    if old != new:
        before = " ".join(sentence for sentence in old if sentence not in new)
        after = " ".join(sentence for sentence in new if sentence not in old)
        log(saved.club, by, f"Changed the house rules “{saved.name}”.", before=before, after=after)


@transaction.atomic
def delete_house_rules(saved: HouseRules, *, by: Actor) -> None:
    saved.delete()
    log(saved.club, by, f"Deleted the house rules “{saved.name}”.")


def _free_name(club: Club, text: str, own: int | None = None) -> str:
    name = clean_name(text)
    taken = NameIndex(club.house_rules.all()).get(name)
    if taken and taken.pk != own:
        raise Refusal(f"The club already has rules called “{name}”. Choose another name.")
    return name
