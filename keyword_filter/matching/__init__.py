"""Finds keywords and rules in messages. Start with `matcher.py`."""
