"""Each reason for a disagreement as a sentence, with the numbers that bear it out."""

from keyword_filter.basics.numbers import exact_percent, told_apart
from keyword_filter.scoring.matrix_rows import MatrixRow
from keyword_filter.scoring.model import Model
from keyword_filter.scoring.reasons import UsualWeights, bayes_bar

# A keyword is called rare if it is in less than this share of either class, and else common.
_RARE = 0.2
# In a smaller class, "2 of 9" says more than a percentage.
_LEAST_FOR_PERCENTAGE = 100
# With so many hits in each sample that has it, a keyword's share no longer explains its weight.
_MANY_HITS = 1.25


def describe_repeats(model: Model, row: MatrixRow, hits: int, heuristic_once: float) -> str:
    times = "twice" if hits == 2 else f"{hits:,} times"
    return (
        f"`{row.keyword}` comes {times}, and only the heuristic counts repeats. With each keyword "
        f"counted once, it would score {_beside_cut(model, heuristic_once)}."
    )


def describe_weights(model: Model, row: MatrixRow, usual: UsualWeights) -> str:
    in_bayes = row.bayes_weight / usual.bayes
    in_heuristic = row.heuristic_weight / usual.heuristic
    evidence = _evidence(model, row)
    if round(in_bayes, 2) * round(in_heuristic, 2) < 0:
        sides = f"to {_side(in_bayes)} for Bayes, but to {_side(in_heuristic)} for the heuristic"
        return f"`{row.keyword}` is {evidence}. So it points {sides}."

    is_rare = max(row.spam_rate, row.ham_rate) < _RARE
    side = _side(in_bayes + in_heuristic)
    sizes = abs(in_bayes), abs(in_heuristic)
    weaker, stronger = told_apart(min(sizes), max(sizes), least_decimals=1, sign="-")
    if abs(in_bayes) > abs(in_heuristic):
        trait = "rare but telling: " if is_rare and abs(in_bayes) > 1 else ""
        swayed, other = "Bayes", "the heuristic"
    else:
        trait = "" if is_rare else "common: "
        swayed, other = "the heuristic", "Bayes"
    by_less = f"only {weaker} times" if float(weaker) else "hardly at all"
    return (
        f"`{row.keyword}` is {trait}{evidence}. It pulls {swayed} to {side} "
        f"{stronger} times as hard as an average keyword, but {other} {by_less}."
    )


def describe_baseline(
    model: Model, heuristic: float, log_odds: float, bayes_start: float, bayes_says_spam: bool
) -> str:
    origin = "the prior" if model.counts_repeats else "the prior and absent keywords"
    _, threshold = model.settings.unsure_range
    total, bar = told_apart(log_odds, bayes_bar(model), least_decimals=2)
    side = "above" if bayes_says_spam else "not above"
    bayes = (
        f"Bayes starts at log odds of {bayes_start:+z.2f}, from {origin}. The keywords found "
        f"bring that to {total}, which is {side} {bar} ({exact_percent(threshold)})."
    )
    demand = "more" if bayes_says_spam else "less"
    score = _beside_cut(model, heuristic)
    return f"The heuristic asks for {demand} than Bayes. It scores {score}. {bayes}"


def describe_lesser_repeats(heuristic_once: float) -> str:
    """A reader who sees repeats will wonder why they are not the reason."""
    return (
        "Repeats widen the gap, but without them the heuristic would still disagree, "
        f"with {heuristic_once:+z.3f}."
    )


def _evidence(model: Model, row: MatrixRow) -> str:
    """Such as "in 13% of spam and 0.1% of ham"."""
    ham_count, spam_count = model.matrix.class_sizes.ravel().tolist()
    in_spam = _share(row.spam_messages, spam_count)
    in_ham = _share(row.ham_messages, ham_count)
    shares = f"in {in_spam} spam and {in_ham} ham"
    if model.counts_repeats and row.spam_likelihood and row.ham_likelihood:
        # These are the rates that the multinomial variant divides.
        of_spam_hits = _percent(row.spam_likelihood)
        of_ham_hits = _percent(row.ham_likelihood)
        return f"{shares}, and makes {of_spam_hits} of the hits in spam and {of_ham_hits} in ham"
    if row.spam_hits + row.ham_hits < _MANY_HITS * (row.spam_messages + row.ham_messages):
        return shares
    per_spam = row.spam_hits / spam_count
    per_ham = row.ham_hits / ham_count
    return f"{shares}, with {per_spam:.3g} hits per spam and {per_ham:.3g} per ham"


def _share(containing: int, class_size: int) -> str:
    if class_size < _LEAST_FOR_PERCENTAGE:
        return f"{containing} of {class_size}"
    if not containing:
        return "no"
    return f"{_percent(containing / class_size)} of"


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def _side(weight: float) -> str:
    return "spam" if weight > 0 else "ham"


def _beside_cut(model: Model, heuristic: float) -> str:
    score, cut = told_apart(heuristic, model.cut, least_decimals=3)
    side = "above" if heuristic > model.cut else "not above"
    return f"{score}, which is {side} its cut of {cut}"
