"""Vega-Lite specifications. The page colours their text, axes and background."""
