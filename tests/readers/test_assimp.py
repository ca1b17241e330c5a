import base64

import numpy as np
import pytest

from shapeseek.geometry.readers.fbx_images import embedded_images
from tests.readers.samples import CORNERS, QUADS, RED, face_colour, image, load, volume


def joined(values, separator=" "):
    return separator.join(map(str, np.ravel(values)))


COLLADA = f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.0254"/><up_axis>Z_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
<diffuse><color>1 0 0.2 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="24">{joined(CORNERS)}</float_array><technique_common>
<accessor source="#a" count="8" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="6" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
<vcount>4 4 4 4 4 4</vcount><p>{joined(QUADS)}</p></polylist>
<lines count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 7</p></lines>
</mesh></geometry>
<geometry id="edges"><mesh>
<vertices id="u"><input semantic="POSITION" source="#p"/></vertices>
<lines count="1"><input semantic="VERTEX" source="#u" offset="0"/><p>0 7</p></lines>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node id="n"><instance_geometry url="#g"><bind_material>
<technique_common><instance_material symbol="s" target="#m"/></technique_common>
</bind_material></instance_geometry><instance_geometry url="#edges"/>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>"""

FBX = f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
    FBXVersion: 7400
}}
GlobalSettings: {{
    Properties70: {{
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "UnitScaleFactor", "double", "Number", "",1
    }}
}}
Objects: {{
    Geometry: 1, "Geometry::", "Mesh" {{
        Vertices: *24 {{
            a: {joined(CORNERS, ",")}
        }}
        PolygonVertexIndex: *24 {{
            a: {joined(QUADS ^ (0, 0, 0, -1), ",")}
        }}
        LayerElementMaterial: 0 {{
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 {{
                a: 0
            }}
        }}
        Layer: 0 {{
            LayerElement: {{
                Type: "LayerElementMaterial"
                TypedIndex: 0
            }}
        }}
    }}
    Model: 2, "Model::box", "Mesh" {{
    }}
    Geometry: 6, "Geometry::", "Line" {{
        Points: *6 {{
            a: 0,0,0,9,9,9
        }}
        PointsIndex: *2 {{
            a: 0,-2
        }}
    }}
    Model: 7, "Model::guide", "Line" {{
    }}
    Material: 3, "Material::m", "" {{
    }}
    Texture: 4, "Texture::t", "" {{
        RelativeFilename: "maps\\t.png"
    }}
    Video: 5, "Video::t", "Clip" {{
        RelativeFilename: "maps\\t.png"
        Content: , "{base64.b64encode(image()).decode()}"
    }}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",7,0
    C: "OO",6,7
    C: "OO",3,2
    C: "OP",4,3, "DiffuseColor"
    C: "OO",5,4
}}
"""


@pytest.mark.parametrize(
    ("name", "content", "unit", "colour"),
    [("a.dae", COLLADA, 0.0254, (255, 0, 51, 255)), ("a.fbx", FBX, 0.01, RED)],
    ids=["dae", "fbx"],
)
def test_z_up_files_come_out_in_metres_with_y_up_and_their_colour(tmp_path, name, content, unit, colour):
    box = load(tmp_path / name, content)
    assert (len(box.faces), box.up) == (12, "y")
    assert np.allclose(box.extent / unit, (1, 3, 2))
    assert volume(box) / unit**3 == pytest.approx(6)
    assert face_colour(box) == colour


def test_images_inside_a_binary_fbx():
    def record(label, value):
        return b"\xa7\x01" + bytes(10) + label + len(value).to_bytes(4, "little") + value

    name, pixels = record(b"\x10RelativeFilenameS", rb"maps\t.png"), record(b"\x07ContentR", image())
    content = b"Kaydara FBX Binary" + b"\x05VideoL" + name + b"\x05VideoL" + name + pixels
    assert embedded_images(content) == {"t.png": image(), "*0": image()}
