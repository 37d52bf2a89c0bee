"""Reads the settings that come from environment variables.

A bad value never raises here. It falls back to something harmless and is kept as a `Problem`,
which a system check reports with its hint before any command touches data.
"""

import contextlib
import os
import secrets
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from platformdirs import user_data_path

from pitchleague.file_modes import protect_data_files

T = TypeVar("T")

SHORTEST_SECRET_KEY = 50
_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}


@dataclass(frozen=True)
class Problem:
    """A variable that cannot be used. It omits the value, which may hold a password."""

    variable: str
    hint: str


class Environment:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables
        self.problems: list[Problem] = []

        self.data_dir = self._make_data_dir()
        self.secret_key = (
            self._read(
                "SECRET_KEY",
                _parse_secret_key,
                f"Use {SHORTEST_SECRET_KEY} random characters or more, or unset it.",
            )
            or self._stored_secret_key()
        )
        self.public_url = self._read(
            "PITCHLEAGUE_URL",
            _parse_public_url,
            "Give the site's address with no path, such as https://pitch.example.org.",
        )
        self.signup = self._read(
            "PITCHLEAGUE_SIGNUP", _one_of("open", "invitation"), "Use open or invitation."
        )
        self.debug = self._read("PITCHLEAGUE_DEBUG", _one_of("0", "1"), "Use 1 or 0.") == "1"
        self.database = self._read(
            "DATABASE_URL",
            _parse_database,
            "Use postgres://USER:PASSWORD@HOST:5432/NAME, or unset it for SQLite.",
        )
        self.redis_url = self._read(
            "REDIS_URL",
            _parse_redis_url,
            "Use redis://HOST:6379/0 or rediss://HOST:6379/0, or unset it to run tasks in the "
            "server. ssl_cert_reqs can be required or none.",
        )
        self.email = self._read(
            "EMAIL_URL",
            _parse_email,
            "Use smtp+tls://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465, or unset it.",
        )
        self.email_from = self._read(
            "EMAIL_FROM", _parse_sender, "Give an email address, such as pitch@example.org."
        )
        self.email_daily_limit = self._read(
            "EMAIL_DAILY_LIMIT", _parse_count, "Give a whole number above 0, or unset it for 450."
        )

    def _read(self, variable: str, parse: Callable[[str], T], hint: str) -> T | None:
        value = self._variables.get(variable, "").strip()
        if not value:
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(value)
        except (ValueError, KeyError, ImproperlyConfigured):
            self.problems.append(Problem(variable, hint))
            return None

    def _make_data_dir(self) -> Path:
        chosen = self._variables.get("PITCHLEAGUE_DATA_DIR")
        default = user_data_path("pitchleague", appauthor=False)
        folder = Path(chosen).expanduser().absolute() if chosen else default
        # A folder that cannot be made is reported when the secret key cannot be kept in it.
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        protect_data_files(folder)
        return folder

    def _stored_secret_key(self) -> str:
        path = self.data_dir / "secret_key"
        fresh = secrets.token_urlsafe(SHORTEST_SECRET_KEY)
        try:
            if not path.exists():
                _write_once(path, fresh)
            return _parse_secret_key(path.read_text(encoding="ascii").strip())
        except OSError as error:
            hint = f"Choose a folder that you can write to. {self.data_dir}: {error.strerror}."
        except ValueError:
            hint = f"{path} is damaged. Delete it, and everyone will have to sign in again."
        self.problems.append(Problem("PITCHLEAGUE_DATA_DIR", hint))
        return fresh


def _write_once(path: Path, text: str) -> None:
    """Write a file of mode 0600, whole or not at all. Of two racing processes, the first wins."""
    # Not `tempfile`, which on Windows tries two billion names in a folder that refuses them all.
    temporary = path.with_name(f".{path.name}-{secrets.token_hex(8)}")
    temporary.touch(mode=0o600)
    with temporary.open("w", encoding="ascii") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    try:
        path.hardlink_to(temporary)
    except OSError:
        if not path.exists():  # A memory stick has no hard links.
            temporary.replace(path)
    temporary.unlink(missing_ok=True)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _one_of(*choices: str) -> Callable[[str], str]:
    return lambda value: choices[choices.index(value.lower())]


def _parse_secret_key(value: str) -> str:
    _require(len(value) >= SHORTEST_SECRET_KEY)
    return value


def _parse_public_url(value: str) -> str:
    url = urlsplit(value)
    _require(url.scheme in {"http", "https"} and url.hostname and url.port != 0)
    _require(url.path in {"", "/"} and not (url.query or url.fragment or url.username))
    return f"{url.scheme}://{url.netloc.lower()}"


def _parse_database(value: str) -> dict[str, Any]:
    config: dict[str, Any] = Env.db_url_config(value)
    _require(config["ENGINE"].endswith(("postgresql", "sqlite3")))
    _require(config["NAME"] not in {"", ":memory:"})
    options = config.get("OPTIONS", {})
    if options.get("prepare_threshold") == "off":
        options["prepare_threshold"] = None
    _require(isinstance(options.get("prepare_threshold"), int | None))
    return config


def _parse_redis_url(value: str) -> str:
    url = urlsplit(value)
    _require(url.scheme in {"redis", "rediss"} and url.hostname and url.port != 0)
    _require((url.path.strip("/") or "0").isdecimal())
    if url.scheme == "redis":
        return value
    # Celery checks no certificate unless the address says so, and takes an unknown word as "none".
    options = dict(parse_qsl(url.query))
    check = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    _require(check in {"required", "none"})
    options["ssl_cert_reqs"] = check
    options.setdefault("ssl_check_hostname", "true" if check == "required" else "false")
    return url._replace(query=urlencode(options)).geturl()


def _parse_email(value: str) -> dict[str, Any]:
    config: dict[str, Any] = Env.email_url_config(value)
    url = urlsplit(value)
    if url.scheme not in _SMTP_PORTS:
        return config
    _require(url.hostname and url.port != 0)
    port = config["EMAIL_PORT"] = url.port or _SMTP_PORTS[url.scheme]
    if url.scheme != "smtp":
        # Speaking the wrong kind of TLS hangs, so a well-known port decides before the scheme does.
        starttls = port in {25, 587} or (url.scheme == "smtp+tls" and port != 465)
        config |= {"EMAIL_USE_TLS": starttls, "EMAIL_USE_SSL": not starttls}
    return config


def _parse_count(value: str) -> int:
    _require(int(value) > 0)
    return int(value)


def _parse_sender(value: str) -> str:
    _require("@" in value and value.isprintable())
    return value
