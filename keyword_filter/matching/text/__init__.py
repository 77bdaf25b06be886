"""Makes different spellings of a text equal. Start with `normalizing.py`."""
