"""Reads CSV and TSV. Start with `csv_files.py`."""
