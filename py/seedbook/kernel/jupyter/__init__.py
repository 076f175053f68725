"""Jupyter's habits. None of this is downloaded before a cell or the scratch workbook needs it."""
