"""The command line.

Commands import the library and rich when they run, so that `--help` waits for neither.
"""
