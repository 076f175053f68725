"""The standard library that Seedbook's kernel imports."""

from importlib import import_module

MODULES = """
    ast asyncio base64 contextvars dataclasses hashlib html importlib.metadata json linecache
    platform pyodide.code pyodide.ffi pyodide.webloop random traceback unicodedata warnings
"""
for name in MODULES.split():
    import_module(name)
