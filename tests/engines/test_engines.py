"""The five seeds and Stop in Firefox and WebKitGTK, over http and from file://.

Playwright cannot drive either as Debian ships them, so the home page gets a script that drives it
and reports to a loopback server.
"""

import contextlib
import json
import os
import queue
import shutil
import signal
import socket
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from seedbook.publish.course.folder import read_course
from seedbook.publish.course.site import build_site
from support.offline import build_offline_folder
from support.server import ROOT, Handler, serve

DRIVER = Path(__file__).with_name("driver.js").read_text()
PACKAGES = "apt-get install firefox-esr webkit2gtk-driver xvfb"


def firefox(profile, dead_port):
    # A proxy that is not there keeps the browser's own start-up traffic on this machine.
    preferences = {"network.proxy.type": 1}
    for scheme in ("http", "ssl"):
        preferences |= {
            f"network.proxy.{scheme}": "127.0.0.1",
            f"network.proxy.{scheme}_port": dead_port,
        }
    preferences |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, f"Firefox was not found. On Debian: {PACKAGES}"
    return [program, "--headless", "--no-remote", "--profile", profile]


def webkit(profile, dead_port):
    programs = sorted(Path("/usr/lib").glob("*/webkit*gtk*/MiniBrowser"))
    assert programs, f"WebKitGTK's MiniBrowser was not found. On Debian: {PACKAGES}"
    return ["xvfb-run", "--auto-servernum", programs[0]]


@pytest.fixture(scope="module", params=["http", "file"])
def built(request, tmp_path_factory):
    parent = tmp_path_factory.mktemp("site")
    if request.param == "file":
        return request.param, build_offline_folder(parent)
    return request.param, build_site(read_course(ROOT / "site/lessons"), parent).path


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_five_seeds_and_stop(engine, built, tmp_path):
    scheme, folder = built
    reports = queue.Queue()

    class Listener(Handler):
        def do_GET(self):
            if self.name == "report":
                reports.put(json.loads(unquote(self.path.partition("?")[2])))
            super().do_GET()

    with serve(folder, Listener) as host, socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        page = folder / "driven.html"
        script = f'<script data-report="{host.url}report">{DRIVER}</script></body>'
        page.write_text(
            (folder / "index.html").read_text("utf-8").replace("</body>", script), "utf-8"
        )
        address = page.as_uri() if scheme == "file" else host.url + page.name
        command = [*engine(tmp_path, unanswered.getsockname()[1]), address]
        environment = os.environ | {"HOME": str(tmp_path)}
        with subprocess.Popen(command, env=environment, start_new_session=True) as browser:
            try:
                report = reports.get(timeout=240)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(browser.pid, signal.SIGTERM)

    print(report.pop("browser"))
    assert report == {
        "scores": ["0.918", "0.898", "0.909", "0.916", "0.916"],
        "stopped": True,
        "warnings": [],
        "afterStop": {"stdout": "True False 3\n", "error": None},
        "sameBits": {"stdout": "True\n", "error": None},
    }
