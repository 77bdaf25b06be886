"""What adding or removing an entry would do. Start with `proposals.py`."""
