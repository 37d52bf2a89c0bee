import gzip

from django.templatetags.static import static

from pitchleague.release import release_name


def test_a_static_file_is_compressed_and_kept_for_ever(client, db):
    response = client.get(static("site.css"), headers={"Accept-Encoding": "gzip"})

    assert b":root" in gzip.decompress(b"".join(response.streaming_content))
    assert "immutable" in response["Cache-Control"]


def test_a_range_is_not_compressed(client, db):
    headers = {"Accept-Encoding": "gzip", "Range": "bytes=0-499"}

    assert len(b"".join(client.get(static("site.css"), headers=headers).streaming_content)) == 500


def test_an_edit_changes_the_release(tmp_path):
    (tmp_path / "site.css").write_text("a {}")
    before = release_name([tmp_path])
    assert release_name([tmp_path]) == before

    (tmp_path / "site.css").write_text("b {}")

    assert release_name([tmp_path]) != before
