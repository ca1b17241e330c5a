"""A user's photo, as the image tower wants it."""

import numpy as np
from PIL import Image, ImageOps

SIZE = 224


def to_picture(photo: Image.Image) -> np.ndarray:
    """(224, 224, 3) uint8: the right way up, white where it is clear, and squashed as SigLIP expects."""
    upright = ImageOps.exif_transpose(photo).convert("RGBA").resize((SIZE, SIZE), Image.Resampling.BICUBIC)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB"))
