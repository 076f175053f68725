"""How results are shown: views, wording, markup and charts."""
