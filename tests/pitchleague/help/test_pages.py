"""How Markdown becomes a page, on a small manual of its own."""

import pytest
from PIL import Image

from pitchleague.help import pages, views


@pytest.fixture
def shown(tmp_path, monkeypatch, settings, client, db):
    """`shown(text)` is the page that has this under its title."""
    settings.DEBUG = True  # It then reads the files afresh.
    for module in (pages, views):
        monkeypatch.setattr(module, "DOCS", tmp_path)
    (tmp_path / "README.md").write_text("# Help\n\n[One](one.md) and [two](two.md#top)")
    (tmp_path / "api.md").write_text("# The API")
    (tmp_path / "images").mkdir()
    Image.new("RGB", (300, 150)).save(tmp_path / "images/pad.png")

    def show(text):
        (tmp_path / "one.md").write_text(f"# One\n\n{text}", encoding="utf-8")
        return client.get("/help/one/").text

    yield show
    pages.page_names.cache_clear()
    pages.help_page.cache_clear()


def test_headings_have_githubs_anchors_and_a_long_page_lists_them(shown):
    headings = ["Can't make it?", "The `serve` *command*", "Zoë & José, 2–1", "Can't make it?"]
    anchors = ["cant-make-it", "the-serve-command", "zoë--josé-21", "cant-make-it-1"]

    page = shown("\n".join(f"## {heading}" for heading in headings))

    for anchor in anchors:
        assert f'<h2 id="{anchor}">' in page
        assert f'<a href="#{anchor}">' in page
    assert page.count("<h1") == 1
    assert "On this page" not in shown("## Short")


@pytest.mark.parametrize(
    ("target", "address"),
    [
        ("two.md", "/help/two/"),
        ("two.md#top", "/help/two/#top"),
        ("README.md", "/help/"),
        ("#below", "#below"),
        ("https://example.org/two.md", "https://example.org/two.md"),
    ],
)
def test_a_link_written_for_github_works_in_the_product(shown, target, address):
    assert f'<a href="{address}">this</a>' in shown(f"See [this]({target}).")


@pytest.mark.parametrize("target", ["api.md#tokens", "../CHANGELOG.md", "../README.md"])
def test_a_link_out_of_the_help_keeps_its_words_and_says_where_to_look(shown, target):
    assert (
        '<p>Use <em>tokens</em> (see the <a href="/help/#the-technical-manual">technical '
        'manual</a>) or <a href="/help/two/">two</a>.</p>'
    ) in shown(f"Use [*tokens*]({target}) or [two](two.md).")


def test_a_picture_is_served_and_shown_at_the_size_of_what_it_shows(shown, client):
    page = shown('![The "pad"](images/pad.png)')

    assert 'src="/help/images/pad.png" alt="The &quot;pad&quot;" width="200" height="100"' in page
    assert client.get("/help/images/pad.png")["Content-Type"] == "image/png"


def test_each_cell_names_its_column_and_has_no_style(shown):
    page = shown("| | Wins |\n|---|--:|\n| Ann | 2 |\n| Bea | 1 |\n\n| Fee |\n|---|\n| 5 |")

    assert '<td data-label="">Bea</td>\n<td data-label="Wins">1</td>' in page
    assert '<td data-label="Fee">5</td>' in page
    assert "<th></th>" not in page
    assert "style=" not in page


def test_html_stays_text(shown):
    assert "/c/&lt;club&gt;/" in shown("Go to /c/<club>/")


@pytest.mark.parametrize("path", ["api/", "README/", "none/", "images/none.png", "images/"])
def test_only_what_the_index_lists_is_served(shown, client, path):
    assert client.get(f"/help/{path}").status_code == 404
