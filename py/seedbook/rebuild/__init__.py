"""From a record back to objects, a replay, or Python source."""
