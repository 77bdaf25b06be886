"""The command line. Start with `app.py`."""
