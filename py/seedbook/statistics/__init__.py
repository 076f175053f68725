"""The arithmetic, on plain arrays. Nothing here knows of sweeps or of words."""
