"""Finds the entries that a filter would be better without. Start with `findings.py`."""
