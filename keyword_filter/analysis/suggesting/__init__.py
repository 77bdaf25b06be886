"""Chooses keywords from the samples. Start with `suggestions.py`."""
