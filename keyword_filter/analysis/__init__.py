"""Measuring a keyword list, and improving it."""
