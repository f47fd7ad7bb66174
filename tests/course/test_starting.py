"""What the commands share as they start: the version, the `teach` extra and the browser."""

import os
import threading
import webbrowser
from pathlib import Path
from queue import Queue
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

import svmlesson
from svmlesson.cli import main
from svmlesson.course import browser, extras, workspace

ADDRESS = "http://127.0.0.1:1/?token=secret"


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out.startswith(f"svmlesson {svmlesson.__version__}")


@pytest.mark.parametrize("command", ["present", "release", "site"])
def test_a_missing_extra_says_what_to_type(command, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert main([command]) == 2
    assert f"{workspace.material()}[teach]" in capsys.readouterr().err
    monkeypatch.setattr(workspace, "PACKAGED", tmp_path)
    assert main([command]) == 2
    assert f"svmlesson[teach]=={svmlesson.__version__}" in capsys.readouterr().err


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """What the browser is given. It is held there until the test ends."""
    given, ended = Queue(), threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda address: given.put(address) or ended.wait())
    monkeypatch.setattr(browser, "START_SECONDS", 0)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.delenv("WSL_DISTRO_NAME", raising=False)
    yield given
    ended.set()


def test_the_token_goes_by_a_private_file_that_a_snap_may_read(opened, tmp_path):
    browser.open_in_browser(ADDRESS)
    page = Path(url2pathname(urlsplit(opened.get(timeout=60)).path))
    assert ADDRESS in page.read_text(encoding="utf-8")
    assert not [part for part in page.relative_to(tmp_path).parts if part.startswith(".")]
    assert os.name == "nt" or page.parent.stat().st_mode & 0o077 == 0


def test_under_wsl_the_browser_gets_the_address(opened, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    browser.open_in_browser(ADDRESS)
    assert opened.get(timeout=60) == ADDRESS
