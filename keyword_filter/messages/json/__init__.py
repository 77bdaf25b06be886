"""Reads JSON, JSON Lines and chat exports. Start with `json_files.py`."""
