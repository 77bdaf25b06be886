"""Reads messages from other people's files, in any format. Start with `reader.py`."""
