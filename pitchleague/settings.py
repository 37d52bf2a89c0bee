"""Django's settings. What an operator may change is in the environment: see docs/settings.md."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from pitchleague import __version__
from pitchleague.environment import Environment
from pitchleague.release import release_name

django_stubs_ext.monkeypatch()

_env = Environment(os.environ)
_package = Path(__file__).resolve().parent
# The wheel carries the templates inside the package; a checkout has them at its root.
_templates = next(p for p in (_package / "templates", _package.parent / "templates") if p.is_dir())

# Pitchleague's own

DATA_DIR = _env.data_dir
PUBLIC_URL = _env.public_url or ""
# On a laptop, where the server listens. The command that starts it sets this: see plumbing/hall.py.
HALL: Any = None
BEHIND_PROXY = PUBLIC_URL.startswith("https:")
SIGNUP_OPEN = _env.signup == "open"
EMAIL_ENABLED = _env.email is not None
# Gmail takes 500 a day, and password resets are not counted here.
EMAIL_DAILY_LIMIT = _env.email_daily_limit or 450
REDIS_URL = _env.redis_url or ""
ENVIRONMENT_PROBLEMS = _env.problems
_static = [_package.parent / app / "static" for app in ("pitchleague", "scoring", "leagues")]
RELEASE = release_name([_templates, *_static])

# Core

DEBUG = _env.debug
SECRET_KEY = _env.secret_key
ROOT_URLCONF = "pitchleague.urls"
WSGI_APPLICATION = "pitchleague.wsgi.application"
LANGUAGE_CODE = "en-us"
USE_I18N = False
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "pitchleague",
    "pitchleague.accounts",
    "scoring",
    "leagues",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "csp",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "pitchleague.compression.TextGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "pitchleague.sent_once.KeepAnswerMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "pitchleague.plumbing.limits.RequestLimitsMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "leagues.core.access.NoIndexMiddleware",
    "pitchleague.refused_forms.RefusedFormMiddleware",
    "pitchleague.sent_once.ClaimFormMiddleware",
    "pitchleague.failures.TryAgainMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {
                feature: f"leagues.{feature}.templatetags"
                for feature in (
                    "clubs",
                    "matches",
                    "ratings",
                    "race",
                    "nights",
                    "public",
                    "notices",
                    "fees",
                    "sign_ups",
                    "navigation",
                    "laptop",
                )
            },
        },
    },
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

# Static files are served from the apps, with no collectstatic. Their addresses name the release,
# so a browser may keep them for ever.

STATIC_URL = f"/static/{RELEASE}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = None if DEBUG else r"^/static/"

# Storage

_database: dict[str, Any] = _env.database or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "pitchleague.sqlite3",
}
if _database["ENGINE"].endswith("sqlite3"):
    # SQLite ignores select_for_update, so IMMEDIATE is what makes writers take turns.
    _database["OPTIONS"] = {
        # A long career or a recompute reads far more than the default cache of 2 MB holds.
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL;PRAGMA cache_size=-32000",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    from pitchleague.postgres_cursor import BindingCursor

    _database["OPTIONS"] = {
        "connect_timeout": 5,
        # Planning a statement costs PostgreSQL more than running it, so each connection prepares
        # those that it has run this often. docs/deployment.md says what a pooler needs.
        "prepare_threshold": 5,
        "cursor_factory": BindingCursor,  # In place of `server_side_binding`.
        **_database.get("OPTIONS", {}),
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# No request may depend on Redis, so caches are in memory and sessions are in the database.
CACHES = {
    name: {
        "BACKEND": "pitchleague.plumbing.made_once.BoundedCache"
        if name == "default"
        else "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": name,
        "OPTIONS": {"MAX_ENTRIES": entries},
    }
    for name, entries in {"default": 300, "throttles": 20_000, "health": 10}.items()
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "start"
LOGOUT_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60

# A whole hall shares one address, so a lock-out is of one name at one address, and it ends.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_VERBOSE = False
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_LOCKOUT_CALLABLE = "pitchleague.accounts.views.signing_in.locked_out"
AXES_CLIENT_IP_CALLABLE = "pitchleague.plumbing.throttles.client_address"

# Security

_public_host = urlsplit(PUBLIC_URL).hostname
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public_host])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "pitchleague.sent_once.csrf_failure"
SECURE_REFERRER_POLICY = "same-origin"
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_PROXY else None  # Needs https.
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # No HSTS preload: it lets anyone put the domain on a list that takes months to leave.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
    # A policy does nothing on a script or a stylesheet, and the pad fetches over twenty of them.
    "EXCLUDE_URL_PREFIXES": [f"{STATIC_URL}scoring/"],
}

# A body's real limit depends on its view: see plumbing/limits.py.
DATA_UPLOAD_MAX_MEMORY_SIZE = None
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

# Background work

# Ratings invert many small matrices. On a busy machine OpenBLAS's threads spin waiting for each
# other, which makes that several times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

CELERY_BROKER_URL = REDIS_URL or "memory://"
# With Celery's defaults, sending to a Redis that accepts and never answers blocks for minutes.
REDIS_TIMEOUTS = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
# With ack_emulation, a worker that holds a task when Redis dies crashes while putting it back
# (kombu 5.7). It would only resend a killed worker's tasks after an hour; the sweep is quicker.
CELERY_BROKER_TRANSPORT_OPTIONS = {**REDIS_TIMEOUTS, "ack_emulation": False}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = CELERY_TASK_REJECT_ON_WORKER_LOST = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # In memory: nothing here needs remembering.
# These expire, so that a worker that was away does not come back to a pile of them.
_often = {"schedule": 10, "options": {"expires": 30}}
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "heartbeat": {"task": "pitchleague.tasks.heartbeat", **_often},
    "sweep": {"task": "leagues.tasks.sweep", **_often},
    "cleanup": {"task": "pitchleague.tasks.cleanup", "schedule": 60 * 60},
}

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacting": {
            "class": "pitchleague.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "WARNING"}, "django.request": {"level": "ERROR"}},
}

# Email

vars().update(_env.email or {})
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _env.email_from or f"Pitchleague <pitchleague@{_public_host or 'localhost'}>"

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "pitchleague.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["pitchleague.plumbing.parsers.StorableJSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "pitchleague.plumbing.schema.SchemaWithErrors",
    "DEFAULT_PAGINATION_CLASS": "pitchleague.plumbing.pagination.Pagination",
    "DEFAULT_THROTTLE_CLASSES": ["pitchleague.plumbing.throttles.AnonymousWriteThrottle"],
    "EXCEPTION_HANDLER": "pitchleague.exception_handler.exception_handler",
    "DEFAULT_METADATA_CLASS": None,  # The schema describes the API, so OPTIONS need not.
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Pitchleague API",
    "DESCRIPTION": "Score games of Pitch, and run the leagues and tournaments they belong to.",
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",  # The dialect that pydantic describes the engine in.
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
}
