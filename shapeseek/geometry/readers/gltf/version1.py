"""glTF 1.0, rewritten as the 2.0 that the reader knows: lists for dictionaries, and base colours."""

from typing import Any

from shapeseek.errors import UnreadableFileError

_COLLECTIONS = (
    *("accessors", "buffers", "bufferViews", "images", "materials"),
    *("meshes", "nodes", "scenes", "textures"),
)


def upgrade(old: dict[str, Any]) -> dict[str, Any]:
    if "Open3DGC-compression" in str(old.get("bufferViews", {}).keys()) + str(old.get("extensionsUsed")):
        raise UnreadableFileError(
            "The file uses Open3DGC compression, which cannot be read. Export glTF 2.0."
        )
    new: dict[str, Any] = {kind: list(old.get(kind, {}).values()) for kind in _COLLECTIONS}
    numbers = {kind: {name: n for n, name in enumerate(old.get(kind, {}))} for kind in _COLLECTIONS}

    def renumber(owner: dict[str, Any], key: str, kind: str) -> None:
        if key in owner:
            named, number_of = owner[key], numbers[kind]
            owner[key] = [number_of[name] for name in named] if isinstance(named, list) else number_of[named]

    for name in {"binary_glTF", "KHR_binary_glTF"} & set(numbers["buffers"]):
        old["buffers"][name].pop("uri", None)
    for view in new["bufferViews"]:
        renumber(view, "buffer", "buffers")
    for image in new["images"]:
        image.update(image.get("extensions", {}).get("KHR_binary_glTF", {}))
    for owner in new["accessors"] + new["images"]:
        renumber(owner, "bufferView", "bufferViews")
    for texture in new["textures"]:
        renumber(texture, "source", "images")
    for material in new["materials"]:
        common = material.get("extensions", {}).get("KHR_materials_common", material)
        diffuse = common.get("values", {}).get("diffuse")
        if isinstance(diffuse, str):
            material["pbrMetallicRoughness"] = {"baseColorTexture": {"index": numbers["textures"][diffuse]}}
        elif diffuse:
            material["pbrMetallicRoughness"] = {"baseColorFactor": [*(c**2.2 for c in diffuse[:3]), 1]}
    for primitive in (primitive for mesh in new["meshes"] for primitive in mesh["primitives"]):
        renumber(primitive, "indices", "accessors")
        renumber(primitive, "material", "materials")
        for attribute in primitive["attributes"]:
            renumber(primitive["attributes"], attribute, "accessors")
    for node in list(new["nodes"]):
        renumber(node, "children", "nodes")
        node.pop("skin", None)
        for mesh in node.get("meshes", ()):  # a node now holds one mesh at most
            node.setdefault("children", []).append(len(new["nodes"]))
            new["nodes"].append({"mesh": numbers["meshes"][mesh]})
    for scene in new["scenes"]:
        renumber(scene, "nodes", "nodes")
    new["scene"] = numbers["scenes"].get(old.get("scene"), 0)
    return new
