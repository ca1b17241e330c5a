"""The text generation head: writes a caption for a fused vector, one token at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.geometry.palette import COLOUR_NAMES
from shapeseek.model.attention import Attention, FeedForward
from shapeseek.model.config import EMBEDDING
from shapeseek.synthetic.furniture import CLUTTER

MATERIALS = (
    "wooden",
    "metal",
    "glass",
    "plastic",
    "leather",
    "fabric",
    "stone",
    "ceramic",
    "wicker",
    "cardboard",
)
MODIFIERS = ("and", *COLOUR_NAMES, *MATERIALS)
LONGEST = 6
HEAD_START, RECOGNISED = 0.12, 0.35
"""In a scan: what an expected noun gains, and the likeness below which a thing is just an "object"."""


@dataclass(frozen=True)
class Vocabulary:
    """A noun is one token even if it has several words, such as "coffee table". It ends the caption."""

    places: tuple[str, ...]
    things: tuple[str, ...]

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return (*MODIFIERS, *self.places, *self.things)


@dataclass(frozen=True)
class Caption:
    modifiers: tuple[str, ...]
    noun: str

    def __str__(self) -> str:
        phrase = " ".join([*self.modifiers, self.noun])
        head = self.noun.partition(" of ")[0]
        if head.endswith("s") and not head.endswith(("ss", "us", "is", "canvas", "lens", "ceratops")):
            return phrase
        vowel = phrase[0] in "aeiou" and not phrase.startswith(("uni", "ur", "ut", "uk", "us", "eu"))
        return f"{'an' if vowel else 'a'} {phrase}"


class Captioner(nn.Module):
    """As in the paper, tokens are scored through their text embeddings.

    The state also sets how much a token's likeness to the fused vector counts, so the head can say nouns
    that no training mesh had.
    """

    embeddings: torch.Tensor

    def __init__(self, vocabulary: Vocabulary, width: int = 64, layers: int = 2) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.register_buffer("embeddings", torch.zeros(len(vocabulary.tokens), EMBEDDING, dtype=torch.int8))
        self.read_token, self.read_vector = nn.Linear(EMBEDDING, width), nn.Linear(EMBEDDING, width)
        self.read_looks = nn.Linear(len(COLOUR_NAMES) + len(MODIFIERS), width)
        self.positions = nn.Parameter(0.02 * torch.randn(LONGEST, width))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(layers + 1))
        self.attentions = nn.ModuleList(Attention(width, 4) for _ in range(layers))
        self.feed_forwards = nn.ModuleList(FeedForward(width) for _ in range(layers))
        self.write = nn.Linear(width, len(MODIFIERS) + 2)
        self.familiarity = nn.Parameter(torch.zeros(len(vocabulary.tokens) - len(MODIFIERS)))
        """How readily each noun is said: "chair" before "fauteuil"."""

    @cached_property
    def table(self) -> torch.Tensor:
        """(V, 768) unit embeddings of the tokens, kept from when they are first asked for."""
        return F.normalize(self.embeddings.float(), dim=-1)

    def forward(
        self, vectors: torch.Tensor, palettes: torch.Tensor, likeness: torch.Tensor, written: torch.Tensor
    ) -> torch.Tensor:
        """The (B, T + 1, V) logits that follow each prefix of the (B, T) tokens.

        `likeness` is the (B, V) inner product of each vector with `table`.
        """
        known = len(MODIFIERS)
        looks = self.read_looks(torch.cat([4 * palettes, 10 * likeness[:, :known]], dim=1))
        words = self.read_token(10 * self.table[written])
        start = looks + self.read_vector(F.dropout(vectors, 0.3, self.training))
        x = torch.cat([start[:, None], words + looks[:, None]], dim=1)
        x = x + self.positions[: x.shape[1]]
        causal = torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).tril()
        for norm, attention, feed_forward in zip(
            self.norms, self.attentions, self.feed_forwards, strict=False
        ):
            normed = norm(x)
            x = feed_forward(x + attention(normed, normed, normed, causal))
        modifiers, noun_now, gain = self.write(self.norms[-1](x)).split([known, 1, 1], dim=-1)
        nouns = 40 * (1 + 0.2 * gain.tanh()) * likeness[:, None, known:] + self.familiarity
        return torch.cat([modifiers, noun_now + nouns.log_softmax(dim=-1)], dim=-1)

    def describe(
        self,
        vectors: torch.Tensor,
        palettes: torch.Tensor,
        *,
        places: bool = False,
        expected: Sequence[str] = (),
    ) -> list[Caption]:
        """Greedy captions for (B, 768) vectors. A colour that is not in a (B, 12) palette is never said.

        The nouns are places or else things, and the `expected` ones get a head start.
        """
        tokens, known = self.vocabulary.tokens, len(MODIFIERS)
        numbers = torch.arange(len(tokens), device=vectors.device)
        wrong_kind = (numbers >= known) & ((numbers < known + len(self.vocabulary.places)) != places)
        likeness = (vectors @ self.table.T).masked_fill(wrong_kind, -10)
        likeness[:, [tokens.index(noun) for noun in expected]] += HEAD_START
        barred = torch.zeros_like(likeness, dtype=torch.bool)
        barred[:, 1 : 1 + len(COLOUR_NAMES)] = palettes < 0.05
        barred[:, 1 + len(COLOUR_NAMES) : known] = places | (palettes.sum(dim=1, keepdim=True) == 0)

        written = numbers.new_zeros(len(vectors), 0)
        while not (written >= known).any(dim=1).all():
            logits = self(vectors, palettes, likeness, written)[:, -1].masked_fill(barred, -torch.inf)
            # Thousands of nouns share their chance, so they compete with the modifiers as one.
            modifier, nouns = logits[:, :known].max(dim=1), logits[:, known:]
            noun_now = (nouns.logsumexp(dim=1) > modifier.values) | (written.shape[1] == LONGEST - 2)
            chosen = torch.where(noun_now, known + nouns.argmax(dim=1), modifier.indices)[:, None]
            written, barred = torch.cat([written, chosen], dim=1), barred.scatter(1, chosen, True)
        vague = (likeness[:, known:].amax(dim=1) < RECOGNISED) & (bool(expected) and not places)
        return [self._caption(*row) for row in zip(written.tolist(), vague.tolist(), strict=True)]

    def _caption(self, tokens: list[int], vague: bool) -> Caption:
        words = [self.vocabulary.tokens[token] for token in tokens]
        end = next(place for place, token in enumerate(tokens) if token >= len(MODIFIERS))
        noun = CLUTTER if vague else words[end]
        modifiers = [word for word in words[:end] if word not in noun.split()]
        if "cardboard" in modifiers and "box" not in noun:  # any plain brown render looks like it
            modifiers.remove("cardboard")
        colours = [word for word in modifiers if word in COLOUR_NAMES]
        return Caption(tuple(word for word in modifiers if word != "and" or len(colours) > 1), noun)
