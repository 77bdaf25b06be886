"""Measures a filter on held-out samples, and improves its lists. Scoring needs none of this."""
