"""Finding, reading and safely rewriting the files of users."""
