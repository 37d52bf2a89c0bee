"""What the bundle leaves out. Explorer unzips slowly, so the number of files matters most."""

import shutil
from collections.abc import Iterable
from pathlib import Path

STANDARD_LIBRARY = (
    *("site-packages", "test", "idlelib", "tkinter", "turtledemo", "turtle.py", "ensurepip"),
    *("venv", "distutils", "lib2to3", "msilib", "pydoc_data", "**/test", "**/__pycache__"),
)
EXTENSIONS = ("*test*", "xx*", "_tkinter.pyd", "_msi.pyd")
PACKAGES = (
    # A laptop has no PostgreSQL, no Redis and no Celery command line.
    *("psycopg*", "redis*", "async_timeout*", "click_repl*", "prompt_toolkit*", "wcwidth*"),
    *("bin", "share", ".lock", "celery/utils/static", "PIL/_avif*"),
    # For programmers.
    *("**/tests", "**/*.pyi", "**/py.typed", "**/*.map", "**/*.lib", "**/*.pxd", "**/*.c"),
    *("numpy/f2py", "numpy/distutils", "numpy/_core/include", "numpy/random/_examples"),
    *("django/conf/*_template", "drf_spectacular_sidecar/static/*/redoc"),
    # `direct_url.json` names the folder that it was built in.
    *(f"*.dist-info/{name}" for name in ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")),
    # Pitchleague is in English only.
    *("**/*.po", "**/*.mo", "django/conf/locale/[!e_]*", "django/conf/locale/e[!n]*"),
    # REST framework imports the admin's code, but nothing shows its pages.
    *("django/contrib/gis", "django/contrib/postgres", "django/contrib/admin*/templates"),
    *("django/contrib/admin/static", "reportlab/fonts/DarkGarden*"),
)


def remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
