"""A host that gzips what it sends, over one link of limited speed, and counts the bytes."""

import gzip
import threading
import time
from functools import cache
from pathlib import Path

from support.server import Handler

CHUNK = 32_768


@cache
def gzipped(path):
    return gzip.compress(path.read_bytes(), 6)


def slow_link(megabits):
    class SlowHandler(Handler):
        sent = 0
        free_at = 0.0
        lock = threading.Lock()

        def do_GET(self):
            path = Path(self.translate_path(self.path))
            if not path.is_file():
                return super().do_GET()
            body = gzipped(path)
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(path))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            for start in range(0, len(body), CHUNK):
                self.send_slowly(body[start : start + CHUNK])
            return None

        def send_slowly(self, chunk):
            with self.lock:
                # The slack keeps a late wake-up from wasting the link's time.
                start = max(SlowHandler.free_at, time.monotonic() - 0.02)
                due = SlowHandler.free_at = start + len(chunk) * 8 / (megabits * 1e6)
                SlowHandler.sent += len(chunk)
            time.sleep(max(0, due - time.monotonic()))
            self.wfile.write(chunk)

    return SlowHandler
