"""The Python API, which the commands call too. Start with `filter.py`."""
