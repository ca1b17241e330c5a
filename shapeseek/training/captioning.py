"""Fits the text generation head on captions composed from names, measured colours and likely materials."""

import numpy as np
import torch
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence

from shapeseek.geometry.palette import COLOUR_NAMES
from shapeseek.model.captioner import MATERIALS, MODIFIERS, Captioner
from shapeseek.synthetic.furniture import CLUTTER
from shapeseek.training.fitting import fit
from shapeseek.training.losses import caption_loss
from shapeseek.training.nouns import phrases
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack, from_int8

SECOND_COLOUR, SURE_MATERIAL, MATERIAL_LEAD = 0.28, 0.09, 0.035
MATERIAL_COLOURS = {
    "wooden": ("brown", "beige", "orange"),
    "cardboard": ("brown", "beige"),
    "wicker": ("brown", "beige"),
}
FROM_TEXT = 0.4
"""The share of examples that are made from a noun's embedding alone, so that every noun is practised."""


def fit_captioner(captioner: Captioner, pack: Pack, steps: int, random: np.random.Generator) -> None:
    table = captioner.table.cpu().numpy()
    numbers = {
        token: number for number, token in enumerate(captioner.vocabulary.tokens) if number >= len(MODIFIERS)
    }
    views = from_int8(pack.view_vectors)
    nouns = np.array(
        [
            _noun(str(name), view, numbers, table)
            for name, view in zip(pack.texts[pack.names], views, strict=True)
        ]
    )
    odds = sampling_odds(pack) * np.where(nouns == numbers[CLUTTER], 1e-6, 1)
    # What is left of a picture once its noun is taken out is the most lifelike noise there is.
    likeness = (views * table[nouns]).sum(axis=1, keepdims=True)
    rests = views - likeness * table[nouns]

    zipf = 1 / (150 + np.arange(len(numbers)))  # the vocabulary lists common nouns first

    def loss() -> torch.Tensor:
        shapes = random.choice(len(pack), 128, p=odds / odds.sum())
        made_up = random.random((len(shapes), 1)) < FROM_TEXT
        any_nouns = len(MODIFIERS) + random.choice(len(zipf), len(shapes), p=zipf / zipf.sum())
        said = np.where(made_up[:, 0], any_nouns, nouns[shapes])
        vectors = np.where(made_up, 0.6 * rests[shapes] + 0.35 * table[said], views[shapes])
        palettes = pack.palettes[shapes] * (random.random((len(shapes), 1)) > 0.15)
        captions = [
            [*_modifiers(table, *row), noun] for *row, noun in zip(views[shapes], palettes, said, strict=True)
        ]
        device = captioner.positions.device
        tokens = pad_sequence([torch.tensor(caption) for caption in captions], True, -100).to(device)
        given = F.normalize(torch.tensor(vectors, device=device).float(), dim=1)
        scores = given @ torch.as_tensor(table, device=device).T
        logits = captioner(given, torch.tensor(palettes, device=device), scores, tokens[:, :-1].clamp(min=0))
        return caption_loss(logits, tokens)

    fit("captioner", captioner, loss, steps, 5e-3)


def _noun(name: str, view: np.ndarray, numbers: dict[str, int], table: np.ndarray) -> int:
    """The noun in the name that fits the picture best. A name with no known noun says "object"."""
    found = [numbers[phrase] for phrase in phrases(name) if phrase in numbers]
    return max(found, key=lambda noun: table[noun] @ view, default=numbers[CLUTTER])


def _modifiers(table: np.ndarray, view: np.ndarray, palette: np.ndarray) -> list[int]:
    if not palette.any():
        return []
    # A colour stands out more than the same amount of black, grey or white.
    first, second = np.argsort(-palette * np.where(np.arange(len(palette)) < 3, 1, 1.4))[:2]
    words = [COLOUR_NAMES[first], *(["and", COLOUR_NAMES[second]] if palette[second] > SECOND_COLOUR else [])]
    scores = table[len(MODIFIERS) - len(MATERIALS) : len(MODIFIERS)] @ view
    runner_up, best = np.argsort(scores)[-2:]
    material = MATERIALS[best]
    is_clear = scores[best] > max(SURE_MATERIAL, scores[runner_up] + MATERIAL_LEAD)
    if is_clear and words[0] in MATERIAL_COLOURS.get(material, COLOUR_NAMES):
        words.append(material)
    return [MODIFIERS.index(word) for word in words]
