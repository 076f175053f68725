"""The files that this reads make one download."""

from importlib import import_module

for name in ("cluster", "compose", "dummy", "ensemble", "impute", "neighbors", "tree"):
    import_module(f"sklearn.{name}")
