"""A new column that holds typed text, or refers to a player, cannot be forgotten."""

from django.db import models

from leagues.backups.archive.contents import TABLES
from leagues.clubs.services.erasing import _sources
from leagues.clubs.services.players import merge_players
from leagues.models import Partnership, Player
from tests.cast import DESK
from tests.every_route import furnish

# Why erasing need not search a column. One with `choices` needs no line.
NOT_TYPED = {
    "erasing rewrites it": """
        Player.name Player.email Player.phone Entry.name FormerRoster.name Import.changed
    """,
    "it is in addresses, which never change": "Club.slug Competition.slug",
    "it is random": """
        Club.link_key Player.stable_id Entry.stable_id Night.code Table.key Match.key Game.key
        NamedPrize.stable_id CashLine.transfer SignUp.key
        Scorer.phone Scorer.key PersonalLink.key Mailbox.key Mailbox.digest
    """,
    "it holds only numbers, dates and the program's own words": """
        Club.time_zone HouseRules.preset HouseRules.rules Competition.template Stage.rules
        Stage.preset Stage.ranking Stage.tie_decisions Stage.options StageEntry.given_up
        Round.drawn_from Departure.before Match.own_decided_by Match.own_rules Game.rules
        Game.seating Game.dealer_change Game.totals Game.sets Game.winners Game.reason
        Payment.prize Import.summary Import.fingerprints Import.answers Mailing.writer Mailing.about
        Competition.tables_out_of_use
    """,
    "erasing deletes the row": "Email.address Email.problem SignUp.email SignUp.phone",
    "it is too short for a name": "Purse.symbol",
}


def test_erasing_searches_every_column_that_can_hold_a_name(club):
    sources = _sources(Player.objects.create(club=club, name="Una"))
    searched = {f"{source.rows.model.__name__}.{source.field}" for source in sources}
    excused = {column for columns in NOT_TYPED.values() for column in columns.split()}

    texts = {
        f"{table.model.__name__}.{field.name}"
        for table in TABLES
        for field in table.model._meta.fields
        if table.club and isinstance(field, models.CharField | models.TextField | models.JSONField)
        if not field.choices
    }

    assert texts - searched == excused, "Add it to `_sources` in erasing.py, or to NOT_TYPED."


def test_merging_keeps_every_row_that_refers_to_a_player(club):
    furnish(club)
    relations = [r for r in Player._meta.get_fields(include_hidden=True) if r.is_relation]
    keys = [relation.field for relation in relations if relation.auto_created]

    def referring():
        rows = {str(key): key.model.objects.exclude(**{key.name: None}) for key in keys}
        return {key: set(own.values_list("pk", flat=True)) for key, own in rows.items()}

    before, pairs = referring(), Partnership.objects.count()
    assert [key for key, rows in before.items() if not rows] == [], "Add a row in `furnish`."

    for player in list(club.players.all()):
        merge_players(player, into=club.players.create(name=f"{player} II"), by=DESK)

    lost = {key for key, rows in referring().items() if before[key] - rows}
    # A partnership is made anew, since its players are kept in the order of their ids.
    assert lost == {"leagues.Partnership.first", "leagues.Partnership.second"}
    assert Partnership.objects.count() == pairs
