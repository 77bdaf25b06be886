"""The `score` command. Start with `command.py`."""
