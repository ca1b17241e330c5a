"""How often each of the pack's shapes is learnt from."""

from collections import Counter

import numpy as np

from shapeseek.synthetic.furniture import CLUTTER, role_of
from shapeseek.training.pack import Pack, from_int8


def sampling_odds(pack: Pack) -> np.ndarray:
    """(N,) chances that even out large collections and common names, and favour names that fit the looks."""
    names = [str(text) for text in pack.texts[pack.names]]
    families = [
        (collection, name.partition(" ")[0]) for collection, name in zip(pack.collections, names, strict=True)
    ]
    family_sizes, collection_sizes = Counter(families), Counter(pack.collections)
    crowding = np.array(
        [family_sizes[family] ** 0.5 * max(collection_sizes[family[0]], 200) ** 0.4 for family in families]
    )
    fit = (from_int8(pack.view_vectors) * from_int8(pack.text_vectors)[pack.names]).sum(axis=1)
    furniture = np.array([role_of(name) != CLUTTER for name in names])
    odds = np.clip(fit / np.median(fit), 0.4, 1.5) * (1 + 1.5 * furniture) / crowding * ~pack.held_out
    return odds / odds.sum()
