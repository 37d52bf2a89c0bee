import gzip
from unittest.mock import Mock

from scoring.polling import fragment, fragment_response


def test_a_version_is_rendered_once_for_the_page_and_all_its_polls(rf):
    render = Mock(return_value="<p>11–7</p>")

    page = fragment("table", 1, render)
    plain = fragment_response(rf.get("/"), "table", 1, render)
    packed = fragment_response(rf.get("/", headers={"Accept-Encoding": "gzip"}), "table", 1, render)

    assert page.html == plain.text == gzip.decompress(packed.content).decode() == "<p>11–7</p>"
    assert render.call_count == 1


def test_a_browser_that_is_up_to_date_costs_no_rendering(rf):
    request = rf.get("/", headers={"If-None-Match": fragment("table", 1, lambda: "old").etag})
    render = Mock()

    assert fragment_response(request, "table", 1, render).status_code == 304
    render.assert_not_called()


def test_a_new_version_or_release_replaces_what_the_browser_has(rf, settings):
    request = rf.get("/", headers={"If-None-Match": fragment("table", 1, lambda: "old").etag})

    assert fragment_response(request, "table", 2, lambda: "new").text == "new"
    settings.RELEASE = "next"
    assert fragment_response(request, "table", 1, lambda: "restyled").text == "restyled"
