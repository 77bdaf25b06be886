"""Reads and writes one of the filter's files. Start with `filter_file.py`."""
