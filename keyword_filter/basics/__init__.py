"""Small tools that several parts share. None of them knows about spam."""
