"""The everyday names of colours."""

import numpy as np

COLOUR_NAMES = (
    "black",
    "grey",
    "white",
    "beige",
    "brown",
    "red",
    "orange",
    "yellow",
    "green",
    "blue",
    "purple",
    "pink",
)
NO_COLOUR = np.zeros(len(COLOUR_NAMES), np.float32)
"""The palette of a thing whose file has no colour."""


def palette(colours: np.ndarray) -> np.ndarray:
    """The share of the (P, 3) sRGB colours that goes by each of `COLOUR_NAMES`."""
    red, green, blue = colours.T / 255
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    saturation = chroma / (value + 1e-6)
    hue = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue)) % 360
    neutral = (saturation < 0.13) | (chroma < 0.055)
    warm, reddish = (hue >= 13) & (hue < 50), (hue < 13) | (hue > 335)
    first_match = [
        ("black", (value < 0.1) | (neutral & (value < 0.26))),
        ("white", neutral & (value > 0.74)),
        ("grey", neutral),
        ("beige", (hue >= 13) & (hue < 66) & (saturation < 0.42) & (value > 0.62)),
        ("orange", warm & (hue < 39) & (saturation > 0.68) & (value > 0.76)),
        ("yellow", (hue >= 39) & (hue < 68) & (saturation > 0.5) & (value > 0.66)),
        ("brown", warm | (reddish & (saturation < 0.58) & (value < 0.58))),
        ("pink", (reddish | (hue > 305)) & (value > 0.62) & ((saturation < 0.5) | ~reddish)),
        ("red", reddish),
        ("green", hue < 170),
        ("blue", hue < 258),
    ]
    named = np.select(
        [matches for _, matches in first_match],
        [COLOUR_NAMES.index(name) for name, _ in first_match],
        COLOUR_NAMES.index("purple"),
    )
    return (np.bincount(named, minlength=len(COLOUR_NAMES)) / max(len(named), 1)).astype(np.float32)
