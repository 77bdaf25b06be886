"""Text to hits: keyword syntax, folding and the search."""
