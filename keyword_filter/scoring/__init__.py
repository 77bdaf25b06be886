"""Hits to count matrix, to weights, to scores and verdicts."""
