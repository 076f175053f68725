"""Runs in the browser worker: cells, outputs, exercise checks and the worker pool."""
