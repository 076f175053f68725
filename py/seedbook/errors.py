"""The exception that callers are expected to catch."""


class SeedbookError(ValueError):
    """A mistake that is the user's to fix. The message names the value and the way out."""
