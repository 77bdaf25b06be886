"""What each command shows in a terminal. `parts.py` has what they share."""
