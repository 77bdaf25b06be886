"""Other people's files of messages, which are only ever read."""
