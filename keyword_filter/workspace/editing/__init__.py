"""Writes changes to the samples, the lists and the settings."""
