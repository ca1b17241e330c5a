import base64
import json
import struct

import DracoPy
import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import read
from tests.readers.samples import (
    BLUE,
    CORNERS,
    QUARTER_RED,
    RED,
    TRIANGLES,
    area,
    assert_is_box,
    face_colour,
    image,
    load,
    volume,
    write,
)

COMPONENT_TYPES = {"uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}


class Glb:
    """A box in one node, for a test to alter."""

    def __init__(self, path):
        self.path, self.binary = path, b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "buffers": [{}]}
        self.attributes = {"POSITION": self.add(CORNERS)}
        self.primitive = {
            "attributes": self.attributes,
            "indices": self.add(TRIANGLES.reshape(-1, 1), "uint16"),
        }
        self.node = {"mesh": 0}
        self.json |= {
            "meshes": [{"primitives": [self.primitive]}],
            "nodes": [self.node],
            "scenes": [{"nodes": [0]}],
        }

    def view(self, content):
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(content)}
        )
        self.binary += content
        return len(self.json["bufferViews"]) - 1

    def add(self, values, dtype="float32", **extra):
        values = np.array(values, dtype)
        kind = {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")
        accessor = {"componentType": COMPONENT_TYPES[dtype], "count": len(values), "type": kind}
        self.json["accessors"].append(accessor | {"bufferView": self.view(values.tobytes())} | extra)
        return len(self.json["accessors"]) - 1

    def paint(self, pbr, **material):
        self.json["materials"] = [{"pbrMetallicRoughness": pbr, **material}]
        self.primitive["material"] = 0

    def add_texture(self, content):
        self.attributes["TEXCOORD_0"] = self.add([(0.25, 0.25)] * 8)
        self.json |= {"images": [{"bufferView": self.view(content)}], "textures": [{"source": 0}]}

    def read(self):
        text = json.dumps(self.json).encode()
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return read(write(self.path, struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks))


@pytest.fixture
def glb(tmp_path):
    return Glb(tmp_path / "a.glb")


def test_a_bare_box(glb):
    box = glb.read().geometry
    assert_is_box(box)
    assert (box.up, box.has_colour) == ("y", False)


def test_nodes_compose_and_mirrors_keep_the_outside_out(glb):
    glb.node["scale"] = [-2, 1, 1]
    glb.json["nodes"].append(
        {"children": [0], "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "translation": [10, 0, 0]}
    )
    glb.json["scenes"][0]["nodes"] = [1]
    box = glb.read().geometry
    assert np.allclose(box.bounds, [[8, -2, 0], [10, 0, 3]])
    assert volume(box) == pytest.approx(12)


def test_quantised_and_interleaved_positions(glb):
    padded = np.c_[CORNERS / 3 * 32767, np.zeros(8)].round()
    glb.attributes["POSITION"] = glb.add(padded, "int16", normalized=True, type="VEC3")
    glb.json["bufferViews"][-1]["byteStride"] = 8
    glb.node["scale"] = [3, 3, 3]
    assert_is_box(glb.read().geometry)


def test_sparse_values_replace_the_stored_ones(glb):
    glb.json["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": glb.view(b"\x07"), "componentType": 5121},
        "values": {"bufferView": glb.view(struct.pack("<3f", 1, 9, 3))},
    }
    assert glb.read().geometry.vertices[7].tolist() == [1, 9, 3]


@pytest.mark.parametrize(("mode", "indices"), [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
def test_strips_and_fans(glb, mode, indices):
    glb.primitive |= {"mode": mode, "indices": glb.add(np.c_[indices], "uint8")}
    side = glb.read().geometry
    a, b, c = side.vertices[side.faces].transpose(1, 0, 2)
    assert area(side) == 6
    assert (np.cross(b - a, c - a)[:, 0] < 0).all()


def test_gpu_instances(glb):
    moves = glb.add([(0, 0, 0), (4, 0, 0), (8, 0, 0)])
    glb.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}}
    row = glb.read().geometry
    assert (len(row.faces), row.extent.tolist()) == (36, [9, 2, 3])


def test_a_skin_places_the_mesh_and_its_node_does_not(glb):
    glb.attributes |= {
        "JOINTS_0": glb.add(np.zeros((8, 4)), "uint8"),
        "WEIGHTS_0": glb.add([(1, 0, 0, 0)] * 7 + [[np.nan] * 4]),
    }
    glb.json["nodes"].append({"scale": [4, 4, 4]})
    glb.json["skins"] = [{"joints": [1], "inverseBindMatrices": glb.add([np.diag([0.25] * 3 + [1]).ravel()])}]
    glb.node |= {"skin": 0, "scale": [100, 100, 100]}
    assert_is_box(glb.read().geometry)


def test_draco(glb):
    packed = DracoPy.encode(CORNERS, TRIANGLES, quantization_bits=20)
    extension = {"bufferView": glb.view(packed), "attributes": {"POSITION": 0}}
    glb.primitive["extensions"] = {"KHR_draco_mesh_compression": extension}
    for accessor in glb.json["accessors"]:
        del accessor["bufferView"]
    assert_is_box(glb.read().geometry)


@pytest.mark.parametrize(("mode", "alpha"), [("OPAQUE", 255), ("BLEND", 51)])
def test_factors_are_linear(glb, mode, alpha):
    glb.paint({"baseColorFactor": [0.216, 0, 1, 0.2]}, alphaMode=mode)
    assert face_colour(glb.read().geometry) == (128, 0, 255, alpha)


def test_vertex_colours_multiply_the_material(glb):
    glb.paint({"baseColorFactor": [1, 0, 1, 1]})
    glb.attributes["COLOR_0"] = glb.add([(55, 255, 255, 0)] * 8, "uint8", normalized=True)
    assert face_colour(glb.read().geometry) == (128, 0, 255, 255)


def test_glass_and_glowing_materials(glb):
    glb.paint({}, extensions={"KHR_materials_transmission": {"transmissionFactor": 1}})
    assert face_colour(glb.read().geometry)[3] < 128
    glb.paint({"baseColorFactor": [0, 0, 0, 1]}, emissiveFactor=[0, 1, 0])
    assert face_colour(glb.read().geometry) == (0, 255, 0, 255)


@pytest.mark.parametrize(("mode", "alpha"), [("OPAQUE", 255), ("BLEND", 100), ("MASK", 0)])
def test_alpha_modes_apply_to_the_texture(glb, mode, alpha):
    glb.add_texture(image([[(*RED[:3], 100)]]))
    glb.paint({"baseColorTexture": {"index": 0}}, alphaMode=mode)
    assert face_colour(glb.read().geometry) == (*RED[:3], alpha)


def test_materials_that_share_a_texture_keep_their_own_cutoffs(glb):
    glb.add_texture(image([[(*RED[:3], 100)]]))
    glb.paint({"baseColorTexture": {"index": 0}}, alphaMode="MASK")
    glb.json["materials"].append(glb.json["materials"][0] | {"alphaCutoff": 0.1})
    glb.json["meshes"][0]["primitives"].append(glb.primitive | {"material": 1})
    assert [texture[0, 0, 3] for texture in glb.read().geometry.textures] == [0, 255]


@pytest.mark.parametrize(
    ("transform", "uv", "colour"),
    [
        ({}, (0.25, 0.25), RED),
        ({"scale": [2, 1], "offset": [0.25, 0]}, (0.75, 0.25), BLUE),
        ({"rotation": np.pi / 2}, (0.25, -0.25), BLUE),
    ],
)
def test_texture_transforms(glb, transform, uv, colour):
    glb.add_texture(QUARTER_RED)
    glb.paint({"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}})
    box = glb.read().geometry
    assert np.allclose(box.uv, uv)
    assert face_colour(box) == colour


def test_ktx2_is_named_in_a_warning(glb):
    glb.add_texture(b"\xabKTX 20\xbb")
    glb.json["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    glb.paint({"baseColorTexture": {"index": 0}})
    assert "KTX2" in glb.read().warnings[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"extensionsRequired": ["EXT_meshopt_compression"]}, "meshopt"),
        ({"buffers": [{"uri": "gone.bin"}]}, r"gone\.bin, which is missing"),
        ({"buffers": [{"uri": "data:,AAAA"}]}, "cut short"),
        ({"nodes": [{"mesh": 0, "children": [0]}]}, "loop"),
    ],
)
def test_faults_are_named(glb, change, cause):
    glb.json |= change
    with pytest.raises(UnreadableFileError, match=cause):
        glb.read()


def test_version_1(tmp_path):
    corners = CORNERS[TRIANGLES].astype("<f4").tobytes()
    document = {
        "buffers": {
            "b": {"uri": "data:application/octet-stream;base64," + base64.b64encode(corners).decode()}
        },
        "bufferViews": {"v": {"buffer": "b", "byteLength": len(corners)}},
        "accessors": {"a": {"bufferView": "v", "componentType": 5126, "count": 36, "type": "VEC3"}},
        "materials": {"red": {"values": {"diffuse": [1, 0, 0, 1]}}},
        "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}, "material": "red"}]}},
        "nodes": {"n": {"meshes": ["m"]}},
        "scenes": {"s": {"nodes": ["n"]}},
    }
    box = load(tmp_path / "a.gltf", json.dumps(document))
    assert_is_box(box)
    assert face_colour(box) == (255, 0, 0, 255)
