"""The stories here are written for the tests. Only the last test reads the real collection."""

import hashlib
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pooch
import pytest

from svmlesson.datasets import reuters21578
from svmlesson.datasets.reuters import load_reuters
from svmlesson.datasets.reuters21578 import fetch_reuters21578, parse_sgml

NORMAL = (
    "<TEXT>&#2;\n<TITLE>OATS &lt;OT> UP</TITLE><DATELINE>X</DATELINE><BODY>Café oats\nrose.&#3;</BODY></TEXT>"
)


def record(number, split="TRAIN", used="YES", text=NORMAL):
    return (
        f'<REUTERS TOPICS="{used}" LEWISSPLIT="{split}" OLDID="0" NEWID="{number}">\n'
        f"<TOPICS><D>oat</D><D>grain</D><D>oat</D></TOPICS><PLACES><D>usa</D></PLACES>\n{text}\n</REUTERS>\n"
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A collection of two files, with no way to reach the real address or the user's cache."""
    monkeypatch.delenv("SVMLESSON_REUTERS", raising=False)
    monkeypatch.setattr(reuters21578, "URLS", ["(no address in tests)"])
    monkeypatch.setattr(reuters21578, "STORIES_IN", {"reut2-000.sgm": 3, "reut2-001.sgm": 2})
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    folder = tmp_path / "download" / "sgml"
    folder.mkdir(parents=True)
    (folder / "reut2-000.sgm").write_text(record(1) + record(2) + record(3), "latin-1")
    (folder / "reut2-001.sgm").write_text(record(4, "TEST") + record(5, used="NO"), "latin-1", newline="\r\n")
    return folder


def pack(folder, kind="gztar"):
    return Path(shutil.make_archive(folder.parent.parent / "reuters21578", kind, folder.parent))


def check(corpus):
    assert (corpus.ids_train.tolist(), corpus.ids_test.tolist()) == ([1, 2, 3], [4])
    assert {story.text for story in corpus.stories} == {"OATS <OT> UP\nCafé oats\nrose."}
    assert corpus.topics == ["grain", "oat"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<TEXT TYPE="BRIEF">&#2;\n***<TITLE>OATS UP\n</TITLE>Blah blah blah.\n&#3;</TEXT>', "OATS UP"),
        ('<TEXT TYPE="UNPROC">&#2;\nOATS\n 5 &amp; 6&#3;\n</TEXT>', "OATS\n 5 & 6"),
    ],
)
def test_stories_without_a_body(text, expected):
    assert parse_sgml(record(7, text=text)) == [(7, expected, {"oat", "grain"}, "train")]


def test_stories_outside_modapte_have_no_split():
    sgml = record(1, "NOT-USED") + record(2, used="BYPASS") + record(3, "TEST")
    assert [story.split for story in parse_sgml(sgml)] == [None, None, "test"]


def test_folders_and_archives_give_the_same_corpus(folder, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "nested.zip", "w") as nested:
        nested.write(pack(folder), "reuters21578.tar.gz")
    for source in folder, folder.parent, pack(folder), pack(folder, "zip"), nested.filename, tmp_path:
        check(fetch_reuters21578(source))
    monkeypatch.setenv("SVMLESSON_REUTERS", str(folder))
    check(fetch_reuters21578())


@pytest.mark.parametrize("kind", ["gztar", "xztar", "zip"])
def test_a_cut_off_archive_is_named(folder, kind):
    archive = pack(folder, kind)
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
    with pytest.raises(OSError, match=r"cut off.*A whole copy is at"):
        fetch_reuters21578(archive)


def test_an_incomplete_folder_is_named(folder):
    with pytest.raises(OSError, match="no such file or folder"):
        fetch_reuters21578(folder / "typo")
    file = folder / "reut2-001.sgm"
    file.write_bytes(file.read_bytes()[:-30])
    with pytest.raises(OSError, match="has 1 whole stories instead of 2"):
        fetch_reuters21578(folder)
    file.unlink()
    with pytest.raises(OSError, match=r"has no reut2-001\.sgm"):
        fetch_reuters21578(folder)


@pytest.fixture
def server(folder, monkeypatch):
    """Serves the archive on loopback. Set `fault` to make it fail at every path but `sound`."""
    archive = pack(folder).read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            fault = server.fault if self.path != server.sound else None
            if fault == "hangs up":
                return
            self.send_response(404 if fault == "missing" else 200)
            self.send_header("Content-Length", str(len(archive)))
            self.end_headers()
            self.wfile.write({"cut off": archive[:99], "altered": archive[::-1]}.get(fault, archive))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.sound, server.requests = None, None, 0
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        addresses = [f"http://127.0.0.1:{server.server_port}/{mirror}" for mirror in ("first", "second")]
        monkeypatch.setattr(reuters21578, "URLS", addresses)
        monkeypatch.setattr(reuters21578, "SHA256", hashlib.sha256(archive).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.allow_hosts(["127.0.0.1"])
def test_the_download_shows_progress_is_cached_and_mends_a_damaged_cache(server, tmp_path, capsys):
    check(fetch_reuters21578())
    assert "100%" in capsys.readouterr().err
    check(fetch_reuters21578())
    assert server.requests == 1
    (tmp_path / "cache" / "reuters21578.tar.gz").write_bytes(b"damaged")
    check(fetch_reuters21578())
    assert server.requests == 2


@pytest.mark.allow_hosts(["127.0.0.1"])
@pytest.mark.parametrize("fault", ["hangs up", "missing", "cut off", "altered"])
def test_a_failed_download_says_what_to_do_and_leaves_nothing_and_either_address_serves(
    server, tmp_path, fault
):
    server.fault = fault
    with pytest.raises(OSError, match="set SVMLESSON_REUTERS"):
        fetch_reuters21578()
    assert not list((tmp_path / "cache").iterdir())
    server.sound = "/second"
    check(fetch_reuters21578())


def test_the_real_collection(data_file):
    full, embedded = fetch_reuters21578(data_file("reuters21578")), load_reuters()
    assert [story.id for story in full.stories] == list(range(1, 21579))
    assert (full.Y_train.shape, full.Y_test.shape) == ((9603, 118), (3299, 118))
    assert ((~full.Y_train.any(axis=1)).sum(), (~full.Y_test.any(axis=1)).sum()) == (1828, 280)
    assert (full.stories[797].split, full.stories[797].topics) == ("train", {"livestock", "hog"})
    assert set(full.shared_topics) == set(embedded.topics)
    shared = full.with_topics(embedded.topics)
    assert shared.Y_train.sum(axis=0)[:10].tolist() == [2877, 1650, 538, 433, 389, 369, 347, 212, 197, 181]
    assert shared.Y_test.sum(axis=0).tolist() == embedded.Y_test.sum(axis=0).tolist()
    texts = [full.stories[number - 1].text for number in full.ids_train[:200]]
    assert (full.count(texts) != full.X_train[:200]).nnz == 0
