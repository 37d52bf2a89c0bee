"""A club, the people who run it and its house rules."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from leagues.limits import NAME_LENGTH
from scoring.keys import new_key

DESCRIPTION_LENGTH = 2000
CONTACT_LENGTH = 200
PLACE_LENGTH = 200


class About(models.Model):
    """What a club or a competition says about itself, in public."""

    description = models.CharField(max_length=DESCRIPTION_LENGTH, blank=True)
    contact = models.CharField(max_length=CONTACT_LENGTH, blank=True)
    # The usual ones. `core/night_details.py` works out those of a night or a match.
    starts_at = models.TimeField(null=True, blank=True)
    place = models.CharField(max_length=PLACE_LENGTH, blank=True)

    class Meta:
        abstract = True


class VisibleClubs(models.Manager["Club"]):
    def get_queryset(self) -> "models.QuerySet[Club]":
        return super().get_queryset().filter(hidden_at=None)


class Club(About):
    class Visibility(models.TextChoices):
        PUBLIC = "public", "Anyone can see standings and schedules"
        LINK = "link", "Only people who have the club's private link"

    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(unique=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    # Whether the owner chose to show it on the home page, in the API's list and to search engines.
    listed = models.BooleanField(default=False)
    link_key = models.CharField(max_length=32, default=new_key, unique=True)
    # How far apart players' skills are thought to be before any game is seen.
    rating_prior = models.FloatField(default=0.04)
    # Rises with every change that can move a rating or a statistic.
    results_version = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # Set only on a club that holds an import's rows out of sight: when it was last written to.
    hidden_at = models.DateTimeField(null=True, blank=True, editable=False)

    objects = VisibleClubs()
    with_hidden = models.Manager["Club"]()

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.url("club")

    def url(self, route: str, *args: object) -> str:
        """The address of one of its pages."""
        return reverse(route, args=[self.slug, *args])

    @property
    def is_public(self) -> bool:
        return self.visibility == self.Visibility.PUBLIC

    @property
    def is_listed(self) -> bool:
        return self.listed and self.is_public


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        ORGANISER = "organiser"

    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.ORGANISER)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_membership_each"),
            models.UniqueConstraint(
                fields=["club"], condition=models.Q(role="owner"), name="one_owner_a_club"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Invitation(models.Model):
    """A link that makes one person an organiser. It is deleted when it is used."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="invitations")
    key = models.CharField(max_length=32, default=new_key, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Invitation to {self.club}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.key])


class HouseRules(models.Model):
    """A saved rule set. Competitions and games take copies, so editing it rewrites no history."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="house_rules")
    name = models.CharField(max_length=NAME_LENGTH)
    preset = models.CharField(max_length=40)
    rules = models.JSONField()

    class Meta:
        ordering = ["name", "id"]
        verbose_name_plural = "house rules"
        constraints = [models.UniqueConstraint(fields=["club", "name"], name="house_rules_name")]

    def __str__(self) -> str:
        return self.name
