"""What each command shows in a terminal. `cells_and_columns.py` has what they share."""
