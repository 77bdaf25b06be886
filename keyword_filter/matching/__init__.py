"""Finds keywords in messages. Start with `matcher.py`."""
