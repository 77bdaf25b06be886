"""The commands. Most open the filter, call its method of the same name, and print the result."""
