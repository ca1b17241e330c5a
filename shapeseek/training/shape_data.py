"""Point clouds of the pack's shapes, as varied as the ones that people bring."""

from collections import Counter

import numpy as np

from shapeseek.geometry.camera import View, frame
from shapeseek.geometry.pose import UPRIGHT, yaw
from shapeseek.geometry.sampling import sample_surface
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


def augmented_cloud(pack: Pack, shape: int, most_points: int, random: np.random.Generator) -> np.ndarray:
    """(P, 3) upright points: stretched, mirrored, turned, noisy, and now and then seen from one side only."""
    partial = random.random() < 0.18
    count = 2 * most_points if partial else int(most_points * random.choice([0.3, 0.5, 0.5, 0.75, 1]))
    points = sample_surface(pack.mesh(shape), 2 * count, random).vertices
    points = points[random.permutation(len(points))[:count]] * random.uniform(0.8, 1.25, 3)
    points = _reproportioned(points, random)
    if random.random() < 0.01 + 0.14 * (role_of(str(pack.texts[pack.names[shape]])) == CLUTTER):
        points = (
            points @ list(UPRIGHT.values())[random.integers(len(UPRIGHT))]
        )  # small things lie on any side
    if partial:
        views = [View(random.uniform(0, 360), random.uniform(0, 50)) for _ in range(random.integers(1, 4))]
        points = points[np.any([frame(points, view, 24).sees(points, 0.06) for view in views], axis=0)][
            :most_points
        ]
    turn = (
        random.uniform(0, 360) if random.random() < 0.1 else 90 * random.integers(4) + random.normal(0, 1.5)
    )
    points = points @ (yaw(turn) * np.array([random.choice([-1, 1]), 1, 1])).T
    return points + random.normal(0, random.exponential(0.006 if partial else 0.002), points.shape)


def _reproportioned(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Longer legs or a shorter back, a thicker rim, a taper: another design of the same thing."""
    half = np.abs(points.T.copy()).max(axis=1) + 1e-6
    shares = points / half
    bent = shares + random.normal(0, 0.07, 3) * np.sin(np.pi * shares)
    bent[:, 2] += random.normal(0, 0.12) * (1 - shares[:, 2] ** 2)
    bent[:, :2] *= 1 + random.normal(0, 0.06) * shares[:, 2:]
    return bent * half
