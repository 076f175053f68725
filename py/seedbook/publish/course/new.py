"""Starts a course from the one in starter/."""

import json
import re
import secrets
import shutil
from pathlib import Path

from seedbook.publish.course.settings import FILE_NAME
from seedbook.publish.errors import BuildError

STARTER = Path(__file__).parent / "starter"


def create_course(folder: Path) -> None:
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise BuildError(f"{folder} already holds files. Choose a new or empty folder.")
    for source in (path for path in STARTER.rglob("*") if path.is_file()):
        target = folder / source.relative_to(STARTER)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            shutil.copyfile(source, target)  # Not its permissions: it may be installed read-only.
    name = folder.resolve().name
    # Two teachers' courses on one host must not share their students' saved work.
    words = re.findall(r"[a-z0-9]+", name.lower()) or ["course"]
    course_id = "-".join([*words, secrets.token_hex(3)])
    title = re.sub(r"[-_]+", " ", name)
    settings = (folder / FILE_NAME).read_text(encoding="utf-8")
    settings = settings.replace('"my-course"', f'"{course_id}"').replace(
        '"My course"', json.dumps(title[:1].upper() + title[1:], ensure_ascii=False)
    )
    (folder / FILE_NAME).write_text(settings, encoding="utf-8")
