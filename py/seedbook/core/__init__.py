"""A sweep as a labelled table of runs. NumPy only: nothing here fits, draws or saves."""
