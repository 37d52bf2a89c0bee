import stat

import pytest

from pitchleague.environment import Environment


@pytest.fixture
def read(tmp_path):
    return lambda **variables: Environment({"PITCHLEAGUE_DATA_DIR": str(tmp_path), **variables})


def test_the_secret_key_is_made_once_and_kept_private(read, tmp_path):
    first, second = read(), read()

    assert first.secret_key == second.secret_key
    assert first.problems == []
    assert [(path.name, stat.S_IMODE(path.stat().st_mode)) for path in tmp_path.iterdir()] == [
        ("secret_key", 0o600)
    ]


def test_good_values_are_understood(read):
    environment = read(
        PITCHLEAGUE_URL="https://Pitch.example.org/",
        PITCHLEAGUE_SIGNUP="Open",
        DATABASE_URL="postgres://pitch:p%40ss@db:5432/pitch?prepare_threshold=off",
        REDIS_URL="redis://redis:6379/0",
        EMAIL_URL="smtp+tls://ann:word@mail.example.org:587",
    )

    assert environment.problems == []
    assert (environment.public_url, environment.signup) == ("https://pitch.example.org", "open")
    assert environment.database["PASSWORD"] == "p@ss"
    assert environment.database["OPTIONS"] == {"prepare_threshold": None}
    assert environment.email["EMAIL_USE_TLS"] is True


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("SECRET_KEY", "short"),
        ("PITCHLEAGUE_URL", "pitch.example.org"),
        ("PITCHLEAGUE_URL", "https://example.org/pitch"),
        ("PITCHLEAGUE_URL", "https://example.org:port"),
        ("PITCHLEAGUE_SIGNUP", "yes"),
        ("DATABASE_URL", "mysql://ann:hunter2@db/pitch"),
        ("DATABASE_URL", "postgres://ann:hunter2@db"),
        ("DATABASE_URL", "postgres://ann:hunter2@db:port/pitch"),
        ("DATABASE_URL", "nonsense"),
        ("DATABASE_URL", "postgres://ann:hunter2@db/pitch?prepare_threshold=never"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@redis/first"),
        ("REDIS_URL", "rediss://:hunter2@redis/0?ssl_cert_reqs=yes"),
        ("EMAIL_URL", "smtps://"),
        ("EMAIL_URL", "pigeon://loft"),
        ("EMAIL_FROM", "nobody"),
    ],
)
def test_a_bad_value_is_a_problem_that_keeps_its_password_to_itself(read, variable, value):
    [problem] = read(**{variable: value}).problems

    assert problem.variable == variable
    assert "hunter2" not in problem.hint


def test_a_data_folder_that_cannot_be_made_is_a_problem(read, tmp_path):
    (tmp_path / "file").touch()

    [problem] = read(PITCHLEAGUE_DATA_DIR=str(tmp_path / "file" / "data")).problems

    assert "Choose a folder that you can write to" in problem.hint


def test_a_bad_setting_stops_a_command_before_it_falls_back_to_sqlite(installation):
    installation.environment["DATABASE_URL"] = "postgress://db/pitch"

    done = installation.run("serve", check=False)

    assert done.returncode == 1
    assert "DATABASE_URL" in done.stderr
    assert "HINT: Use postgres://" in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(installation.data_dir.glob("*.sqlite3"))


@pytest.mark.drill
def test_the_deployment_checks_are_clean_under_https_and_hsts_does_not_preload(installation):
    installation.environment["PITCHLEAGUE_URL"] = "https://pitch.example.org"

    # The silenced one is Django's warning that HSTS does not ask for preloading.
    assert "no issues (1 silenced)" in installation.run("check", "--deploy").stdout


@pytest.mark.parametrize(
    ("url", "port", "starttls"),
    [
        ("smtps://mail.test", 465, False),
        ("smtps://mail.test:587", 587, True),
        ("smtp+tls://mail.test", 587, True),
        ("smtp+tls://mail.test:465", 465, False),
    ],
)
def test_a_well_known_mail_port_gets_its_own_kind_of_tls(read, url, port, starttls):
    email = read(EMAIL_URL=url).email

    assert email["EMAIL_PORT"] == port
    assert (email["EMAIL_USE_TLS"], email["EMAIL_USE_SSL"]) == (starttls, not starttls)
