"""A host whose connection fails, and files that are damaged on their way."""

import contextlib

from support.server import SITE, Handler, serve


class _Unreliable(Handler):
    def do_GET(self):
        host = self.server.host
        if host.is_cut and self.name not in host.passing:
            host.refused.add(self.name)
            self.close_connection = True
        else:
            super().do_GET()


@contextlib.contextmanager
def serve_unreliably(folder=SITE):
    """While `is_cut`, only the files in `passing` arrive. The others are noted in `refused`."""
    with serve(folder, _Unreliable) as host:
        host.is_cut, host.passing, host.refused = False, set(), set()
        yield host


def flipped(content):
    """With one bit changed."""
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def mistyped(script):
    """A script that carries a file, with one letter of its base64 changed."""
    at = len(script) - 40
    return script[:at] + (b"B" if script[at : at + 1] == b"A" else b"A") + script[at + 1 :]
