"""Finds a Chromium for the browser tests. Run as a script, installs one if there is none."""

import os
import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome")
#: Reaches loopback, but the browser treats it as any plain-http host: not as a secure one.
SCHOOL_HOST = "school.test"
#: The address bar's own pages cost half a second of CPU for each window, even a headless one.
#: This list replaces Playwright's, so it also names what would go online or delay a page.
UNWANTED_FEATURES = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI WebUIReloadButton
    PreloadTopChromeWebUI AimEnabled HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose
"""


def system_chromium():
    return os.environ.get("SEEDBOOK_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch_options():
    """Without a system Chromium, Playwright uses its own."""
    arguments = [
        f"--host-resolver-rules=MAP {SCHOOL_HOST} 127.0.0.1",
        f"--disable-features={','.join(UNWANTED_FEATURES.split())}",
    ]
    return {"executable_path": system_chromium(), "args": arguments}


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
