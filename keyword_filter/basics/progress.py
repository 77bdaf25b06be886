"""How slow work tells its caller how far it has come."""

from collections.abc import Callable

# It is called with the name of the present step, and the share of that step that is done.
Progress = Callable[[str, float], None]


def no_progress(step: str, share_done: float) -> None:
    """The `Progress` of a caller who does not want to know."""
