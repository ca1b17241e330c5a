"""One model file of a 3MF package, parsed as a stream so that a million triangles take little memory."""

from array import array
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

import numpy as np

from shapeseek.errors import UnreadableFileError

Attributes = dict[str, str]


@dataclass(frozen=True)
class Placement:
    """A build item or a component."""

    object_id: str
    path: str | None
    """The model file that holds the object, if it is another one."""
    matrix: np.ndarray


@dataclass(frozen=True)
class Object:
    default_group: int
    default_entry: int
    coordinates: array = field(default_factory=lambda: array("d"))
    corners: array = field(default_factory=lambda: array("i"))
    paints: array = field(default_factory=lambda: array("i"))
    """Five numbers for each triangle with a paint of its own: triangle, group, and an entry per corner."""
    components: list[Placement] = field(default_factory=list)


@dataclass(frozen=True)
class Group:
    """What triangles are painted from: RGBA colours, texture coordinates, or entries of other groups."""

    entries: list[list[float]] = field(default_factory=list)
    texture_id: str | None = None
    layers: tuple[int, ...] = ()


class ModelFile:
    def __init__(self, stream: IO[bytes]) -> None:
        self.objects: dict[str, Object] = {}
        self.groups: dict[int, Group] = {}
        self.texture_paths: dict[str, str] = {}
        self.items: list[Placement] = []
        self.has_beams = False
        self._object, self._group = Object(-1, 0), Group()
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EntityDeclHandler = _refuse_entities
        parser.ParseFile(stream)

    def _start(self, tag: str, attributes: Attributes) -> None:
        match tag[tag.find(":") + 1 :]:
            case "triangle":
                self._add_triangle(attributes)
            case "vertex" if "z" in attributes:  # the slice extension's vertices are flat
                position = float(attributes["x"]), float(attributes["y"]), float(attributes["z"])
                self._object.coordinates.extend(position)
            case "object":
                default = int(attributes.get("pid", -1)), int(attributes.get("pindex", 0))
                self._object = self.objects[attributes["id"]] = Object(*default)
            case "component":
                self._object.components.append(_placement(attributes))
            case "item":
                self.items.append(_placement(attributes))
            case "basematerials" | "colorgroup" | "texture2dgroup" | "multiproperties":
                layers = tuple(map(int, attributes.get("pids", "").split()))
                self._group = self.groups[int(attributes["id"])] = Group([], attributes.get("texid"), layers)
            case "base" | "color":
                code = attributes.get("displaycolor", attributes.get("color", "#FFFFFF"))
                red, green, blue, alpha = bytes.fromhex(code.strip().lstrip("#") + "FF")[:4]
                self._group.entries.append([red / 255, green / 255, blue / 255, alpha / 255 or 1])
            case "tex2coord":
                self._group.entries.append([float(attributes["u"]), float(attributes["v"])])
            case "multi":
                indices = [*map(float, attributes["pindices"].split()), *[0] * len(self._group.layers)]
                self._group.entries.append(indices[: len(self._group.layers)])
            case "texture2d":
                self.texture_paths[attributes["id"]] = attributes["path"]
            case "beam":
                self.has_beams = True

    def _add_triangle(self, attributes: Attributes) -> None:
        owner = self._object
        if "p1" in attributes:
            first, group = attributes["p1"], attributes.get("pid", owner.default_group)
            entries = first, attributes.get("p2", first), attributes.get("p3", first)
            owner.paints.extend((len(owner.corners) // 3, int(group), *map(int, entries)))
        owner.corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))


def _placement(attributes: Attributes) -> Placement:
    matrix = np.eye(4)
    if attributes.get("transform"):
        matrix[:3] = np.array(attributes["transform"].split(), np.float64).reshape(4, 3).T
    path = next((value for name, value in attributes.items() if name.endswith(":path")), None)
    return Placement(attributes["objectid"], path, matrix)


def _refuse_entities(*_: object) -> None:
    raise UnreadableFileError("The 3MF declares XML entities, which the format forbids. Export it again.")
