"""Works out which files and settings make up a filter. Start with `workspace.py`."""
