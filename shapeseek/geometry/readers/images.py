"""Textures, decoded no larger than a render can show."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from shapeseek.errors import UnreadableFileError

MAX_TEXTURE_SIDE = 512
_KTX2_MAGIC = b"\xabKTX 20"
_JPEG_MAGIC = b"\xff\xd8\xff"
_OTHER_FORMATS = ("PNG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PSD", "PPM", "AVIF", "TGA")


def decode(content: bytes) -> np.ndarray:
    """(H, W, 4) uint8 RGBA."""
    if content.startswith(_KTX2_MAGIC):
        raise UnreadableFileError("KTX2 (Basis Universal) images cannot be read. Export with PNG or JPEG.")
    return _decode_cached(content).copy()


@lru_cache(maxsize=2)  # the models of an asset pack tend to share one atlas
def _decode_cached(content: bytes) -> np.ndarray:
    try:
        image = _open(content)
        if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey, not scale it
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
        across, down = (-(-side // MAX_TEXTURE_SIDE) for side in image.size)
        return np.array(_reduce(image, across, down).convert("RGBA"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnreadableFileError("The image is damaged, huge or of a rare kind. Save it as PNG.") from error


def _open(content: bytes) -> Image.Image:
    if not content.startswith(_JPEG_MAGIC):
        return Image.open(io.BytesIO(content), formats=_OTHER_FORMATS)
    # Image.open would refuse a scan's 16K photograph, which is cheap to decode at a smaller size.
    image = JpegImageFile(io.BytesIO(content))
    image.draft("RGB", (MAX_TEXTURE_SIDE // 2 + 1,) * 2)
    return image


def _reduce(image: Image.Image, across: int, down: int) -> Image.Image:
    if across == down == 1:
        return image
    if image.mode == "RGB":
        return image.reduce((across, down))
    # Band by band, because Pillow blackens clear pixels, whose colour an opaque material still shows.
    return Image.merge("RGBA", [band.reduce((across, down)) for band in image.split()])
