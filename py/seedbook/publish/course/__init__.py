"""Turns a folder of Markdown and data files into a site. docs/teachers.md describes the format."""
