"""The WSGI application, for servers other than `pitchleague serve`."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pitchleague.settings")

application = get_wsgi_application()
