"""Runs as JSON, for records and for finished fits. Nothing read here is imported or run."""
