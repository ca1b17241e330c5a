"""The material libraries of an OBJ."""

import posixpath
import re
from dataclasses import dataclass

import numpy as np

from shapeseek.geometry.readers import text
from shapeseek.geometry.readers.parts import WHITE, Material
from shapeseek.geometry.readers.source import Source

_NO_MATERIAL = ("", "(null)", "None")  # as Blender spells it
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_MAP_OPTION = re.compile(
    rf"-(?P<name>[ost]|mm|bm|boost|texres)(?P<numbers>(?: +{_NUMBER}(?= )){{1,3}}) +"
    r"|-(?:blendu|blendv|cc|clamp|imfchan|type|colorspace) +\S+ +"
)


@dataclass(frozen=True)
class Surface:
    """A material, and how its texture is laid over the OBJ's coordinates."""

    material: Material | None = None
    uv_scale: tuple[float, ...] = (1, 1)
    uv_offset: tuple[float, ...] = (0, 0)


def split_statement(line: bytes) -> tuple[str, str]:
    """A line's keyword in lower case, and the rest, decoded as file names are."""
    keyword, _, argument = line.decode(errors="surrogateescape").strip().partition(" ")
    return keyword.lower(), argument.strip()


class Materials:
    """Textures are only decoded for the materials that faces use."""

    def __init__(self, source: Source, references: list[str]) -> None:
        self._source = source
        self._definitions: dict[str, tuple[str, dict[str, str]]] = {}
        for reference in dict.fromkeys(references):
            # One statement may name a file with spaces in it or several files, and people rename both files.
            names = [reference.strip('"'), *re.split(r"(?i)(?<=\.mtl) +", reference)]
            loaded = [self._load(name) for name in dict.fromkeys(names)]
            if not any(loaded) and not self._load(f"{source.stem}.mtl"):
                source.warn(
                    f"The material file {reference} is missing or outside the root. Put it beside the model."
                )

    def _load(self, reference: str) -> bool:
        found = self._source.side_file(reference)
        if found is None:
            return False
        path, content = found
        statements: dict[str, str] = {}
        for keyword, argument in map(split_statement, text.normalise(content).splitlines()):
            if keyword == "newmtl":
                statements = {}
                self._definitions[argument] = posixpath.dirname(path), statements
            else:
                statements[keyword] = argument
        return True

    def surface(self, name: str) -> Surface:
        if not name and len(self._definitions) == 1:  # scanners often leave out `usemtl`
            (name,) = self._definitions
        if name not in self._definitions:
            if name not in _NO_MATERIAL and self._definitions:
                self._source.warn(f"The material {name} is not in the material file. Export the model again.")
            return Surface()
        folder, statements = self._definitions[name]
        colour, opacity = _colour(statements), _opacity(statements)
        if not statements.get("map_kd"):
            return Surface(Material(colour, opacity) if colour else None)
        reference, options = _split_map(statements["map_kd"])
        texture = self._source.texture(reference, folder)
        mask_name, _ = _split_map(statements.get("map_d", ""))
        if texture is not None and mask_name not in ("", reference):
            texture = _masked(texture, self._source.texture(mask_name, folder))
        # Exporters leave any Kd beside a map, black included, and expect the map to replace it.
        colour = colour if colour and texture is None else WHITE
        return Surface(
            Material(colour, opacity, texture, names_texture=True),
            uv_scale=(*options.get("s", ()), 1, 1)[:2],
            uv_offset=(*options.get("o", ()), 0, 0)[:2],
        )


def _masked(texture: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    """The texture with a mask's alpha as its own or, if the mask has none, its brightness."""
    if mask is None:
        return texture
    alpha = mask[..., 3] if mask[..., 3].min() < 255 else mask[..., 1]
    rows = np.arange(texture.shape[0]) * alpha.shape[0] // texture.shape[0]
    columns = np.arange(texture.shape[1]) * alpha.shape[1] // texture.shape[1]
    return np.dstack([texture[..., :3], alpha[np.ix_(rows, columns)]])


def _numbers(argument: str) -> tuple[float, ...]:
    return tuple(map(float, re.findall(_NUMBER, argument.partition("#")[0].replace(",", "."))))


def _colour(statements: dict[str, str]) -> tuple[float, ...] | None:
    values = _numbers(statements.get("kd", ""))
    if not values:
        return None
    full_scale = 255 if max(values) >= 2 else 1
    return tuple(value / full_scale for value in (values * 3)[:3])


def _opacity(statements: dict[str, str]) -> float:
    dissolve, transparency = _numbers(statements.get("d", "")), _numbers(statements.get("tr", ""))
    opacity = dissolve[0] if dissolve else 1 - transparency[0] if transparency else 1
    # Exporters disagree on which end is opaque, and nobody models what cannot be seen at all.
    return opacity if 0 < opacity < 1 else 1


def _split_map(argument: str) -> tuple[str, dict[str, tuple[float, ...]]]:
    """A map statement's file name, which may hold spaces, and its numeric options."""
    options = {}
    while option := _MAP_OPTION.match(argument):
        options[option["name"]] = _numbers(option["numbers"] or "")
        argument = argument[option.end() :]
    return argument.strip('"'), options
