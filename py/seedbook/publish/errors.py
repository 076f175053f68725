class BuildError(Exception):
    """A failure whose message tells the person building what to do. Shown without a traceback."""
