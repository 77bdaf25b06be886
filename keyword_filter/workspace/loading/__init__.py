"""From the files to a model, which follows their edits. Start with `snapshot.py`."""
