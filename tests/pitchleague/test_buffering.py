import io

from pitchleague.buffering import BufferedApplication
from pitchleague.plumbing.limits import MEGABYTE


def send(body, length):
    statuses = []

    def echo(environ, start_response):
        start_response("200 OK", [])
        return [environ["wsgi.input"].read()]

    environ = {"CONTENT_LENGTH": str(length), "wsgi.input": io.BytesIO(body)}
    chunks = BufferedApplication(echo)(environ, lambda status, _: statuses.append(status))
    return statuses, b"".join(chunks)


def test_a_whole_request_reaches_the_application():
    assert send(b"score=21", 8) == (["200 OK"], b"score=21")


def test_so_does_one_that_is_too_large_to_keep_in_memory():
    body = b"score=21" * MEGABYTE

    assert send(body, len(body)) == (["200 OK"], body)


def test_half_a_request_never_does():
    assert send(b"score=2", 8) == (["400 Bad Request"], b"")
