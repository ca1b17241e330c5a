"""Likely colours for rooms and what is in them."""

import numpy as np


def some_colour(random: np.random.Generator) -> np.ndarray:
    """(3,) sRGB: homes are mostly white, grey and wood."""
    kind = random.random()
    if kind < 0.33:
        return random.uniform(200, 245) + random.normal(0, 4, 3)
    if kind < 0.52:
        return random.uniform(20, 190) + random.normal(0, 4, 3)
    if kind < 0.78:
        return random.uniform(70, 230) * np.array([1, 0.78, 0.55]) ** random.uniform(0.4, 1.4)
    return random.uniform(20, 235, 3)


def repaint(face_colours: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Give the parts of a mesh new colours, or one for all, or leave them be. Glass stays glass."""
    choice = random.random()
    if choice < 0.35:
        return face_colours
    paints = np.array([some_colour(random) for _ in range(1 if choice < 0.55 else 5)])
    parts = (face_colours[:, :3] // 64) @ np.array([16, 4, 1]) % len(paints)
    return np.column_stack([paints[parts].clip(0, 255), face_colours[:, 3]]).astype(np.uint8)
