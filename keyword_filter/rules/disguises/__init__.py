"""Lets a block rule see through disguises. Start with `spellings.py`."""
