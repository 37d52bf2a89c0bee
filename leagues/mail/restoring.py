"""What a club's mail and links keep when a backup replaces the club."""

from leagues.models import Club, Mailbox, PersonalLink


class KeptMail:
    """A stop made since the backup holds, and a link replaced since does not come back."""

    def __init__(self, club: Club) -> None:
        links = PersonalLink.objects.filter(player__club=club)
        self.links = list(links.values_list("player__stable_id", "key"))
        self.mailboxes = list(club.mailboxes.values("digest", "key", "stopped"))

    def attach_to(self, club: Club) -> None:
        players = dict(club.players.values_list("stable_id", "pk"))
        PersonalLink.objects.filter(player__club=club).delete()
        PersonalLink.objects.bulk_create(
            PersonalLink(player_id=players[player], key=key)
            for player, key in self.links
            if player in players
        )
        Mailbox.objects.bulk_create(
            (Mailbox(club=club, **values) for values in self.mailboxes),
            update_conflicts=True,
            unique_fields=["club", "digest"],
            update_fields=["key", "stopped"],
        )
