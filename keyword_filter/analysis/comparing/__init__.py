"""Where the two methods part, why, and which is right. Start with `comparison.py`."""
