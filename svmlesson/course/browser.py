"""Open an address that holds a token, without showing the token to the computer's other users."""

import html
import os
import tempfile
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

START_SECONDS = 120  # the longest that a browser may take to read the redirect file


def open_in_browser(address: str) -> None:
    """Return at once. If this fails, the user still has the address that the command printed."""
    threading.Thread(target=_open, args=[address], daemon=True).start()


def _open(address: str) -> None:
    if "WSL_DISTRO_NAME" in os.environ:  # Windows's browser cannot follow a Linux path
        webbrowser.open(address)
        return
    # Anyone can read a command line, so go by way of a private file. A browser that is a snap, as Ubuntu's
    # Firefox is, may read the home folder, but not its hidden folders or /tmp.
    with suppress(OSError), tempfile.TemporaryDirectory(prefix="svmlesson-", dir=Path.home()) as folder:
        page = Path(folder, "open.html")
        redirect = f'<meta charset="utf-8"><meta http-equiv="refresh" content="0;url={html.escape(address)}">'
        page.write_text(redirect, encoding="utf-8")
        webbrowser.open(page.as_uri())
        time.sleep(START_SECONDS)
