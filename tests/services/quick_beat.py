"""Settings for a beat that keeps a drill waiting two seconds, in place of ten."""

from pitchleague.settings import *  # noqa: F403
from pitchleague.settings import CELERY_BEAT_SCHEDULE

for _name in ("heartbeat", "sweep"):
    CELERY_BEAT_SCHEDULE[_name]["schedule"] = 2
