"""Block and allow rules. The two methods need none of this. Start with `rule_set.py`."""
