"""Reads CSV, TSV and xlsx files as people save and type them.

The way of a file: `sources` (bytes to delimited text), `layout` (where the table is in it),
`grid` (pandas parses the body), `columns` (numbers, dates or text), `reading` (the result).
"""
