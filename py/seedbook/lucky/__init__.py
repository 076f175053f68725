"""Is a notebook's score real, or a lucky seed? Its code is rerun as written, with other seeds.

The first run is the notebook as it stands, and makes a `Survey`: where chance enters, which scores
are computed, and which statements they need. Every other run gives those places other seeds.
"""
