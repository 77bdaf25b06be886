"""From hits to the count matrix, to weights, and to scores and verdicts. Start with `model.py`."""
