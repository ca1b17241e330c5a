"""How close captions come to reference sentences, over lower-case words without punctuation."""

import math
import re
from collections import Counter
from collections.abc import Sequence


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def bleu_1(captions: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU over single words, with the brevity penalty. Each caption has its own references."""
    matched = length = expected = 0
    for caption, sentences in zip(captions, references, strict=True):
        said, allowed = Counter(words(caption)), Counter[str]()
        for sentence in sentences:
            allowed |= Counter(words(sentence))
        matched += (said & allowed).total()
        length += said.total()
        lengths = sorted(len(words(sentence)) for sentence in sentences)
        expected += min(lengths, key=lambda other: abs(other - said.total()))
    return matched / length * math.exp(min(0, 1 - expected / length)) if length else 0.0


def rouge_l(captions: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """The mean F1 of the longest common subsequence, each caption against its best reference."""
    best = [
        max(_subsequence_f1(words(caption), words(sentence)) for sentence in sentences)
        for caption, sentences in zip(captions, references, strict=True)
    ]
    return sum(best) / len(best)


def _subsequence_f1(first: list[str], second: list[str]) -> float:
    longest = [0] * (len(second) + 1)
    for word in first:
        before = longest.copy()
        for n, other in enumerate(second):
            longest[n + 1] = before[n] + 1 if word == other else max(longest[n], before[n + 1])
    return 2 * longest[-1] / max(len(first) + len(second), 1)
