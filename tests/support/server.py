"""A plain static host on loopback: a sub-path, and no special headers unless a test asks."""

import contextlib
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).parents[2]
SITE = ROOT / "dist/site"
SUB_PATH = "/some/sub path/"


class Host:
    """`files` maps a path under the site to text or bytes to serve there, or to None for a 404."""

    def __init__(self, folder):
        self.folder = folder
        self.files = {}
        self.headers = {}
        self.requests = []
        self.url = None

    def publish(self, name, content):
        self.files[name] = content
        return self.url + name


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    @property
    def name(self):
        return unquote(urlsplit(self.path).path).removeprefix(SUB_PATH)

    def do_GET(self):
        host = self.server.host
        host.requests.append(self.name)
        content = host.files.get(self.name)
        if self.name.startswith("/") or (self.name in host.files and content is None):
            self.send_error(404)
        elif content is None:
            super().do_GET()
        else:
            body = content.encode() if isinstance(content, str) else content
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(self.name))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def translate_path(self, path):
        self.directory = str(self.server.host.folder)
        return super().translate_path("/" + unquote(path).removeprefix(SUB_PATH))

    def end_headers(self):
        for header in self.server.host.headers.items():
            self.send_header(*header)
        super().end_headers()

    def handle(self):
        with contextlib.suppress(ConnectionError):  # A closed page drops its downloads.
            super().handle()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(folder=SITE, handler=Handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.host = Host(folder)
        server.host.url = f"http://127.0.0.1:{server.server_port}{SUB_PATH.replace(' ', '%20')}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.host
        finally:
            server.shutdown()
