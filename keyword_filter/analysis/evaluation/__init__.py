"""Measures a filter on messages that it has not seen. Start with `evaluate.py`."""
