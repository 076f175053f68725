"""Finds a Chromium for the browser tests. Run as a script, installs one if there is none."""

import os
import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome")
#: Reaches loopback, but the browser treats it as any plain-http host: not as a secure one.
SCHOOL_HOST = "school.test"


def system_chromium():
    return os.environ.get("SEEDBOOK_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch_options():
    """Without a system Chromium, Playwright uses its own."""
    return {
        "executable_path": system_chromium(),
        "args": [f"--host-resolver-rules=MAP {SCHOOL_HOST} 127.0.0.1"],
    }


def install():
    if system_chromium():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update"])
        subprocess.call(
            ["apt-get", "install", "-y", "chromium", "fonts-noto-core", "fonts-noto-cjk"]
        )
        if system_chromium():
            return
    if subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]):
        sys.exit(
            "No browser could be installed. Install Chromium, or set SEEDBOOK_CHROMIUM to one."
        )


if __name__ == "__main__":
    install()
