"""Helps a notebook that was written elsewhere, and earlier, to run here as it is."""
