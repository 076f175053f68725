"""The one module that talks to Pyodide and, through it, to the worker's JavaScript."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import js
from pyodide.ffi import JsException, JsProxy, can_run_sync, create_proxy, jsnull, run_sync, to_js

from seedbook.kernel import host, startup
from seedbook.kernel.dispatch import dispatch

DOWNLOAD_TIMEOUT_MS = 300_000
HTTP_OK = 200


class BrowserHost(host.Host):
    def __init__(self, worker: Any) -> None:
        self._worker = worker
        self.workers = worker.workers

    def send(self, message: str, *arguments: object) -> Any:
        return _from_js(self._call(message, arguments))

    def ask(self, message: str, *arguments: object) -> Any:
        return _from_js(run_sync(self._call(message, arguments)))

    def can_wait(self) -> bool:
        # Needs JavaScript Promise Integration, which not every browser has.
        return bool(can_run_sync())

    def wait(self, work: Awaitable[object]) -> None:
        run_sync(work)

    def download(self, url: str) -> bytes:
        request = js.XMLHttpRequest.new()
        try:
            request.open("GET", url, False)
            request.responseType, request.timeout = "arraybuffer", DOWNLOAD_TIMEOUT_MS
            request.send()
        except JsException as error:
            raise ConnectionError(error.message) from None
        if request.status != HTTP_OK:
            raise ConnectionError(f"HTTP {request.status}")
        return bytes(request.response.to_bytes())

    def _call(self, message: str, arguments: tuple[object, ...]) -> Any:
        return getattr(self._worker, message)(*map(_to_js, arguments))


def connect(worker: Any) -> Any:
    """Make this Python ready for calls, and return the function that takes them."""
    host.current = BrowserHost(worker)
    startup.prepare()
    running = set()

    async def answer(request: dict[str, Any], done: Callable[[object], None]) -> None:
        done(await dispatch(**request, encode=_to_js))

    def handle(request: Any, done: Callable[[object], None]) -> None:
        # In a task, because only there can Python wait for the page in the middle of a call.
        task = asyncio.ensure_future(answer(_from_js(request), done))
        running.add(task)
        task.add_done_callback(running.discard)

    return create_proxy(handle, roundtrip=False)


def _to_js(value: object) -> Any:
    return to_js(value, dict_converter=js.Object.fromEntries, create_pyproxies=False)


def _from_js(value: Any) -> Any:
    if isinstance(value, JsProxy):
        return _from_js(value.to_py())
    if isinstance(value, dict):
        return {key: _from_js(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_from_js(item) for item in value]
    if isinstance(value, memoryview):
        return value.tobytes()
    return None if value is jsnull else value
