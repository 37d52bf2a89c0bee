"""Keeps a file between its preview and its import."""

from datetime import timedelta

from django.utils import timezone

from leagues.core.names import tidy
from leagues.files.reading.limits import check_size
from leagues.limits import NAME_LENGTH
from leagues.models import Club, Upload

KEPT_FOR = timedelta(days=1)
KEPT_IN_A_CLUB = 10


def keep_upload(club: Club, name: str, content: bytes) -> Upload:
    check_size(len(content))
    discard_old_uploads()
    surplus = club.uploads.order_by("-created_at", "pk").values_list("pk")[KEPT_IN_A_CLUB - 1 :]
    Upload.objects.filter(pk__in=[pk for (pk,) in surplus]).delete()
    return club.uploads.create(name=tidy(name)[-NAME_LENGTH:], content=content)


def discard_old_uploads() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    # Looking first spares SQLite a write lock on every sweep.
    if old.exists():
        old.delete()
