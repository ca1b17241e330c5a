"""How often a ranking has a right answer near its top."""

from collections.abc import Collection, Hashable, Sequence
from statistics import fmean


def recall_at(k: int, rankings: Sequence[Sequence[Hashable]], right: Sequence[Collection[Hashable]]) -> float:
    """The share of rankings with any of their right answers among the first `k`.

    This is R@k as text-to-shape papers use it, and top-k accuracy when each has one right answer.
    """
    pairs = zip(rankings, right, strict=True)
    return fmean(any(answer in answers for answer in ranking[:k]) for ranking, answers in pairs)
