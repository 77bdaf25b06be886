"""Results as tables for a terminal, or as CSV and JSON Lines."""
