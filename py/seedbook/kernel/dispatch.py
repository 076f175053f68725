"""Turns a request from the page into a call of a function in `seedbook.kernel.calls`."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

from seedbook import i18n, progress
from seedbook.i18n import t
from seedbook.kernel import figures, host, outputs
from seedbook.kernel.interruptions import DownloadFailed, failing_with_downloads
from seedbook.kernel.tracebacks import error_report

_page_language = "en"


async def dispatch(
    target: str, args: dict[str, Any], language: str, encode: Callable[[object], object]
) -> object:
    """The `Reply`, after `encode`. No exception gets out: the page would wait for ever."""
    _follow_language(language)
    host.current.send("setCutNotice", t("kernel.output_cut"))
    try:
        with failing_with_downloads():
            return await _reply(target, args, encode)
    except DownloadFailed as error:
        # Without `error_report`, which may itself need a download.
        failure = {"type": type(error).__name__, "message": "", "traceback": "", "line": None}
        return encode({"value": None, "error": failure})


async def _reply(target: str, args: dict[str, Any], encode: Callable[[object], object]) -> object:
    try:
        return encode({"value": await _call(target, args), "error": None})
    except BaseException as error:
        return encode({"value": None, "error": error_report(error)})


async def _call(target: str, args: dict[str, Any]) -> object:
    module, _, name = target.partition(".")
    try:
        with progress.listening(lambda event: outputs.emit(**event)):
            value = getattr(import_module(f"seedbook.kernel.calls.{module}"), name)(**args)
            return await value if inspect.isawaitable(value) else value
    finally:
        figures.show()
        outputs.flush()


def _follow_language(tag: str) -> None:
    """Only when the page's language changes, so that a cell's own `set_language` lasts."""
    global _page_language
    language = tag.partition("-")[0].lower()
    if language != _page_language:
        _page_language = language
        i18n.set_language(language if language in i18n.LANGUAGES else "en")
