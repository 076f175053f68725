import base64
from pathlib import Path

FILES = {}

for _name, _content in FILES.items():
    if not Path(_name).exists():
        Path(_name).parent.mkdir(parents=True, exist_ok=True)
        Path(_name).write_bytes(base64.b64decode(_content))
