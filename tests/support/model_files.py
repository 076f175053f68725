"""Model files as someone who knows the format would alter them: with a matching checksum."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from seedbook.models import dump_model
from seedbook.models.archive import _digest


def members_of(content):
    archive = ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def rewritten(content, *, manifest=None, members=None):
    contents = members_of(content) | (members or {})
    kept = json.loads(contents.pop("seedbook.json"))
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
        changed = kept | {"sha256": _digest(archive)} | (manifest or {})
        archive.writestr("seedbook.json", json.dumps(changed))
    return buffer.getvalue()


def edited(model, numbers):
    """With its self-check, and some of its numbers replaced wherever they stand."""
    content = dump_model(model)
    schema = members_of(content)["schema.json"].decode()
    for old, new in numbers.items():
        assert f'"content": "{old}"' in schema
        schema = schema.replace(f'"content": "{old}"', f'"content": "{new}"')
    return rewritten(content, members={"schema.json": schema})
