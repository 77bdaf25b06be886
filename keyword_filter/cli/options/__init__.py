"""The options that several commands take, and how `--help` lists them."""
