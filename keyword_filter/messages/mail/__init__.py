"""Reads mail and mailboxes. Start with `mail_text.py`."""
