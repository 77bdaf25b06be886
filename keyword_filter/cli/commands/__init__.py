"""The commands. Each opens the filter, calls its method of the same name, and prints the result."""
