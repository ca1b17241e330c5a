"""What a PLY's header says about its body."""

import re
from dataclasses import dataclass, field
from typing import IO

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import text

_MAX_HEADER_SIZE = 2**18
_C_TYPES = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "float": "f4",
}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}


@dataclass(frozen=True)
class Property:
    name: str
    dtype: np.dtype
    size_dtype: np.dtype | None
    """The type of a list's length; None for a single value."""


@dataclass(frozen=True)
class Element:
    name: str
    count: int
    properties: list[Property] = field(default_factory=list)


@dataclass(frozen=True)
class Header:
    is_text: bool
    elements: list[Element]
    comments: list[str]


def read_header(stream: IO[bytes]) -> Header:
    """Leaves the stream at the start of the body."""
    start = stream.read(_MAX_HEADER_SIZE)
    # The body may begin with the byte of a line feed, so the header must end as its first line does.
    first_line = re.match(rb"\W*ply[ \t]*(\r*\n|\r)", start, re.IGNORECASE)
    last_line = first_line and re.search(rb"[\r\n]\s*end_header[ \t]*(?:%b|\r?\n|\r)" % first_line[1], start)
    if not last_line:
        raise UnreadableFileError("The file has no complete PLY header. Export it again.")
    stream.seek(last_line.end())

    encoding, elements, comments = "ascii", [], []
    for line in text.normalise(start[: last_line.start()]).decode(errors="surrogateescape").split("\n"):
        match line.lower().split():
            case ["format", name, *_]:
                encoding = name
            case ["comment" | "obj_info", _, *_]:
                comments.append(line.split(maxsplit=1)[1].strip())
            case ["element", name, count]:
                elements.append(Element(name, int(count)))
            case ["property", "list", size_type, item_type, name]:
                dtypes = _dtype(item_type, encoding), _dtype(size_type, encoding)
                elements[-1].properties.append(Property(name, *dtypes))
            case ["property", value_type, *words]:
                elements[-1].properties.append(Property("_".join(words), _dtype(value_type, encoding), None))
    return Header(encoding == "ascii", elements, comments)


def _dtype(name: str, encoding: str) -> np.dtype:
    return np.dtype(_C_TYPES.get(name, name)).newbyteorder(_BYTE_ORDERS[encoding])  # type: ignore[arg-type]
