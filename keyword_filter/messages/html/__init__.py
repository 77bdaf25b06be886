"""Takes the text out of HTML. Start with `visible_text.py`."""
