"""STL, binary or text. Neither the word `solid` nor the file's length can be trusted to say which."""

import re

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits, text
from shapeseek.geometry.readers.colours import unit_to_rgba
from shapeseek.geometry.readers.failures import cut_short
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import UNPAINTED, Geometry

_HEADER_SIZE = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_FLAG = 0x8000


def read(source: Source) -> Geometry:
    content = source.read()
    declared = int.from_bytes(content[80:_HEADER_SIZE], "little")
    fits_binary = len(content) == _HEADER_SIZE + declared * _FACET.itemsize
    if not fits_binary and re.search(rb"outer\s+loop|\nendsolid", text.normalise(content[:4096]), re.I):
        return _mesh(_text_corners(content), None)
    facets = _binary_facets(content, declared, source)
    return _mesh(facets["corners"], _facet_colours(content[:80], facets["attribute"]))


def _mesh(corners: np.ndarray, facet_colours: np.ndarray | None) -> Geometry:
    vertices = corners.astype(np.float64).reshape(-1, 3)
    colours = None if facet_colours is None else np.repeat(facet_colours, 3, axis=0)
    return Geometry(vertices, np.arange(len(vertices), dtype=np.int32).reshape(-1, 3), colours)


def _text_corners(content: bytes) -> np.ndarray:
    content = text.normalise(content).lower().replace(b",", b".")
    corners = re.findall(rb"vertex\s+((?:[-+.\d]|nan|inf)\S*\s+\S+\s+\S+)", content)
    if len(corners) != 3 * len(re.findall(rb"outer\s+loop", content)):
        raise UnreadableFileError(
            "A facet does not have three vertices. The file may be cut short: export it again."
        )
    return text.parse_numbers(b" ".join(corners))


def _binary_facets(content: bytes, declared: int, source: Source) -> np.ndarray:
    if len(content) < _HEADER_SIZE:
        raise cut_short()
    if (len(content) - _HEADER_SIZE) % _FACET.itemsize == _FACET.itemsize - 2:
        content += b"\0\0"  # the last facet's attribute, which says nothing about its shape
    present, spare = divmod(len(content) - _HEADER_SIZE, _FACET.itemsize)
    if declared > present and spare:
        raise cut_short()
    # Exporters that write as they go leave the count at zero, or wrong. Others pad the file.
    is_padding = spare or len(set(content[_HEADER_SIZE + declared * _FACET.itemsize :][:500])) < 3
    count = declared if 0 < declared <= present and is_padding else present
    if declared not in (0, count):
        source.warn(
            f"The header promises {declared:,} triangles, but the file holds {count:,}. Check the model."
        )
    limits.check_counts(triangles=count)
    return np.frombuffer(content, _FACET, count, _HEADER_SIZE)


def _facet_colours(header: bytes, attributes: np.ndarray) -> np.ndarray | None:
    """Magics and VisCAM both keep five bits a channel, but in opposite orders and with opposite flags."""
    flagged = attributes >= _FLAG
    if magics := re.search(rb"COLOR=(...)", header, re.DOTALL):
        own, shifts, default = ~flagged & attributes.any(), (0, 5, 10), (*magics[1], 255)
    elif flagged.any():
        own, shifts, default = flagged, (10, 5, 0), UNPAINTED
    else:
        return None
    colours = unit_to_rgba((attributes[:, None] >> np.array(shifts, np.uint16) & 31) / np.float32(31))
    colours[~own] = default
    return colours
