"""Numbers as a reader should see them."""

from collections.abc import Sequence

_MOST_DECIMALS = 15
_MOST_DECIMALS_APART = 6


def counted(number: int, noun: str) -> str:
    """Such as "1 message" or "2,000 messages"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def exact_percent(probability: float) -> str:
    """With as many decimals as it has, such as 50% or 99.95%."""
    return f"{probability * 100:.13f}".rstrip("0").rstrip(".") + "%"


def rounded_percent(probability: float, unsure_range: tuple[float, float]) -> str:
    """Never 0% or 100%, as nothing is certain; and never rounded across the edge of a verdict."""
    low, high = unsure_range
    lowest_shown = min(low, 0.001) if low > 0 else 0.001
    highest_shown = max(high, 0.999) if high < 1 else 0.999
    if probability < lowest_shown:
        return "<" + exact_percent(lowest_shown)
    if probability > highest_shown:
        return ">" + exact_percent(highest_shown)
    decimals = decimals_needed(probability, edges=(0, low, high, 1), least=3)
    return f"{probability:.{decimals - 2}%}"  # A percentage has two decimals fewer.


def decimals_needed(value: float, edges: Sequence[float], least: int) -> int:
    """Enough decimals to show on which side of each edge a value lies."""
    other_edges = [edge for edge in edges if abs(value - edge) > 10**-_MOST_DECIMALS]
    for decimals in range(least, _MOST_DECIMALS + 1):
        rounded = round(value, decimals)
        stays_on_its_side = ((rounded - edge) * (value - edge) > 0 for edge in other_edges)
        if all(stays_on_its_side):
            return decimals
    return least


def told_apart(
    first: float, second: float, least_decimals: int, sign: str = "+"
) -> tuple[str, str]:
    """Two numbers, with more decimals if they differ and would otherwise look the same."""
    tried = range(least_decimals, _MOST_DECIMALS_APART + 1)
    enough = (decimals for decimals in tried if round(first, decimals) != round(second, decimals))
    number_format = f"{sign}z.{next(enough, least_decimals)}f"
    return format(first, number_format), format(second, number_format)
