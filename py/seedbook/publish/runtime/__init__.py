"""Builds the Python that the browser runs: official wheels in, packs and a snapshot out."""
