"""A port that only this computer can reach."""

import socket

from tornado import netutil

from svmlesson.course.errors import CommandError

LOOPBACK = "127.0.0.1"


def bind(port: int) -> tuple[list[socket.socket], str]:
    """The listening sockets and their address. Port 0 is any free one."""
    try:
        if not 0 <= port < 2**16:
            raise OSError("there is no such port")
        sockets = netutil.bind_sockets(port, LOOPBACK)
    except OSError as error:
        raise CommandError(f"cannot listen on port {port}: {error}. Leave out --port.") from error
    return sockets, f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/"
