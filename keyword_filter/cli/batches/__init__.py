"""Takes `score` and `compare` through their messages, batch by batch. Start with `run.py`."""
