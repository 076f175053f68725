"""Build or serve the project's own site: `python -m seedbook.publish site | serve`."""

import argparse
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from seedbook.publish.assets import write_assets
from seedbook.publish.errors import BuildError

SITE = Path("dist/site").resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["site", "serve"])
    arguments = parser.parse_args()
    SITE.mkdir(parents=True, exist_ok=True)
    write_assets(SITE)
    if arguments.command == "serve":
        handler = partial(SimpleHTTPRequestHandler, directory=str(SITE))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            print(f"Serving at http://127.0.0.1:{server.server_port}/", flush=True)
            server.serve_forever()


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(str(error))
