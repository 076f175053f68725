"""The offline folder of Seedbook's own course, as it sits on someone's USB stick."""

from seedbook.publish.course.folder import read_course
from seedbook.publish.course.site import build_site
from support.server import ROOT


def build_offline_folder(parent):
    folder = parent / "授業 資料" / "seed book"
    build_site(read_course(ROOT / "site/lessons"), folder, offline=True)
    return folder
