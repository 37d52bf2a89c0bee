"""Mail and Redis over TLS, against servers on loopback with a certificate made for the test."""

import contextlib
import ssl
import subprocess

import pytest
from aiosmtpd.controller import Controller
from celery import Celery
from django.urls import reverse
from redis import ConnectionError as RedisConnectionError
from redis import Redis as RedisClient

from pitchleague.environment import Environment
from tests.requirements import require_program
from tests.services.processes import Redis, free_port


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A certificate for 127.0.0.1, and its key."""
    folder = tmp_path_factory.mktemp("certificate")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    command = [require_program("OpenSSL", "openssl"), *request.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem", folder / "key.pem"


@pytest.fixture
def read(tmp_path):
    return lambda **variables: Environment({"PITCHLEAGUE_DATA_DIR": str(tmp_path), **variables})


def ping_as_celery(url):
    with Celery(broker=url, set_as_current=False).connection_for_write() as connection:
        return connection.channel().client.ping()


def ping_as_healthz(url):
    with RedisClient.from_url(url) as client:
        return client.ping()


@pytest.mark.drill
@pytest.mark.parametrize("ping", [ping_as_celery, ping_as_healthz])
def test_redis_must_show_a_trusted_certificate_for_its_own_name(ping, certificate, read):
    port, (public, key) = free_port(), certificate
    files = ["--tls-cert-file", public, "--tls-key-file", key]

    def url(host, query=""):
        return read(REDIS_URL=f"rediss://{host}:{port}/0?{query}").redis_url

    with Redis("--tls-port", port, *files, "--tls-auth-clients", "no"):
        assert ping(url("127.0.0.1", f"ssl_ca_certs={public}"))
        assert ping(url("127.0.0.1", "ssl_cert_reqs=CERT_NONE"))
        for refused in (url("127.0.0.1"), url("localhost", f"ssl_ca_certs={public}")):
            with pytest.raises(RedisConnectionError, match="CERTIFICATE_VERIFY_FAILED"):
                ping(refused)


class Mailbox:
    def __init__(self):
        self.received, self.answer = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 (aiosmtpd's name)
        self.received.append(envelope.content.decode())
        return self.answer


@pytest.fixture
def mail_server(certificate, read, settings):
    """`with mail_server(scheme)` runs a server of that kind, and points the site at it."""

    @contextlib.contextmanager
    def running(scheme):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*certificate)
        starttls = {"tls_context": context, "require_starttls": True}
        tls = {"ssl_context": context} if scheme == "smtps" else starttls
        mailbox, port = Mailbox(), free_port()
        for name, value in read(EMAIL_URL=f"{scheme}://127.0.0.1:{port}").email.items():
            setattr(settings, name, value)
        settings.EMAIL_ENABLED = True
        server = Controller(mailbox, "127.0.0.1", port, ready_timeout=60, **tls)
        server.start()
        try:
            yield mailbox
        finally:
            server.stop()

    return running


@pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])
def test_a_reset_email_is_called_sent_only_if_the_server_took_it(
    scheme, mail_server, certificate, client, owner, monkeypatch, caplog
):
    def ask(email=owner.email):
        return client.post(reverse("forgotten-password"), {"email": email}, follow=True).text

    with mail_server(scheme) as mailbox:
        assert "No email was sent" in ask()
        assert "CERTIFICATE_VERIFY_FAILED" in caplog.text

        monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
        assert "a link has been sent" in ask()
        [message] = mailbox.received
        assert "/account/reset/" in message

        mailbox.answer = "554 Not today"
        assert "No email was sent" in ask()

    assert "No email was sent" in ask()
    assert "No email was sent" in ask("nobody@example.org")
