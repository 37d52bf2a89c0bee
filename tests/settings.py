"""The product's settings, cut off from the developer's own data and made quick."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="pitchleague-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in list(os.environ):
    if _name.startswith("PITCHLEAGUE_") or _name in {"REDIS_URL", "EMAIL_URL", "SECRET_KEY"}:
        del os.environ[_name]
os.environ["PITCHLEAGUE_DATA_DIR"] = _folder
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from pitchleague.settings import *  # noqa: E402, F403
from pitchleague.settings import ALLOWED_HOSTS, DATABASES  # noqa: E402

ALLOWED_HOSTS += [".test"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client begins by listing every static file.

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file and not memory, so that threads have their own connections and really take turns.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    # The default of 128 is fewer than one test uses, so each would prepare its queries afresh.
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 4000
    # Rows that come in a handy order only by luck, as they may not on PostgreSQL, come backwards.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"
