"""Textures, decoded no larger than a render can show."""

import io

import numpy as np
from PIL import Image

from shapeseek.errors import UnreadableFileError

MAX_TEXTURE_SIDE = 512
_KTX2_MAGIC = b"\xabKTX 20"
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PSD", "PPM", "AVIF", "TGA")


def decode(content: bytes) -> np.ndarray:
    """(H, W, 4) uint8 RGBA."""
    if content.startswith(_KTX2_MAGIC):
        raise UnreadableFileError("KTX2 (Basis Universal) images cannot be read. Export with PNG or JPEG.")
    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
        image.draft("RGB", (MAX_TEXTURE_SIDE // 2, MAX_TEXTURE_SIDE // 2))
        if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey, not scale it
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
        across, down = (-(-side // MAX_TEXTURE_SIDE) for side in image.size)
        return np.array(_reduce(image, across, down).convert("RGBA"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnreadableFileError("The image is damaged, huge or of a rare kind. Save it as PNG.") from error


def _reduce(image: Image.Image, across: int, down: int) -> Image.Image:
    if across == down == 1:
        return image
    if image.mode == "RGB":
        return image.reduce((across, down))
    # Band by band, because Pillow blackens clear pixels, whose colour an opaque material still shows.
    return Image.merge("RGBA", [band.reduce((across, down)) for band in image.split()])
