"""Serve the marking page on loopback. Only its scripts can be had without the token."""

import asyncio
import logging
import secrets
import signal
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from tornado import escape, httpserver, web

from svmlesson.course.browser import open_in_browser
from svmlesson.course.desk.answers import Answers
from svmlesson.course.errors import CommandError
from svmlesson.course.loopback import bind

STATIC = Path(__file__).with_name("static")
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:"
)


class Guarded(web.RequestHandler):
    """There is no cookie, so another site cannot make the browser act for it."""

    def prepare(self) -> None:
        token = self.get_query_argument("token", "")
        if not secrets.compare_digest(token.encode(), self.settings["token"].encode()):
            self.set_status(403)
            self.finish({"error": "Open the address that `svmlesson mark` printed."})
        self.answers: Answers = self.settings["answers"]

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")

    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish({"error": str(details["exc_info"][1])})

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, CommandError | OSError | ValueError):  # those, the page shows
            super().log_exception(kind, error, traceback)


class Page(Guarded):
    def get(self) -> None:
        self.finish((STATIC / "page.html").read_bytes())


class Overview(Guarded):
    def get(self) -> None:
        self.finish({"questions": self.answers.overview()})


class Answer(Guarded):
    def get(self, question: str, number: str) -> None:
        self.finish(self.answers.answer(question, int(number)))

    def put(self, question: str, number: str) -> None:
        mark = escape.json_decode(self.request.body)
        self.answers.save(question, int(number), mark["points"], mark["comment"])
        self.finish({})


def serve(answers: Answers, port: int, open_browser: bool) -> None:
    """Return when the user stops the command."""
    sockets, address = bind(port)
    token = secrets.token_hex(24)
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax"
    routes: list[Any] = [
        ("/", Page),
        ("/questions", Overview),
        (r"/answers/([^/]+)/(\d+)", Answer),
        ("/static/(.*)", web.StaticFileHandler, {"path": str(STATIC)}),
        ("/mathjax/(.*)", web.StaticFileHandler, {"path": str(mathjax)}),
    ]

    async def listen() -> None:
        httpserver.HTTPServer(web.Application(routes, token=token, answers=answers)).add_sockets(sockets)
        print(f"The marking page is at {address}?token={token}")
        print("Each mark is saved at once. Press Ctrl-C here to stop, and to update the results.", flush=True)
        if open_browser:
            open_in_browser(f"{address}?token={token}")
        await asyncio.Event().wait()

    logging.getLogger("tornado.access").disabled = True  # its lines would hold the token
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(listen())
