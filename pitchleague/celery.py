"""The Celery application: `celery -A pitchleague worker` and `celery -A pitchleague beat`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pitchleague.settings")

app = Celery("pitchleague")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # Otherwise only the importing thread would know of this app.
