import subprocess
import sys
import types


async def _install(packages, **_):
    names = [packages] if isinstance(packages, str) else list(packages)
    subprocess.check_call([sys.executable, "-m", "pip", "install", "--quiet", *names])


if sys.platform != "emscripten":
    sys.modules["micropip"] = types.SimpleNamespace(install=_install)
