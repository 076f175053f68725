"""What the page can call: `python.call("cell.run", {...})` is `run` in `calls/cell.py`."""
