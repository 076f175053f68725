"""Runs on a desktop: downloads the runtime, builds its image, and turns lessons into a site."""
