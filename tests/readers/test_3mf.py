import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from tests.readers.samples import (
    CORNERS,
    QUARTER_RED,
    RED,
    TRIANGLES,
    assert_is_box,
    face_colour,
    load,
    zipped,
)

BASE = '<basematerials id="5"><base displaycolor="#0000FF"/><base displaycolor="#C82814"/></basematerials>'
COLOURS = '<m:colorgroup id="6"><m:color color="#00FF0080"/></m:colorgroup>'
TEXTURE = (
    '<m:texture2d id="7" path="/3D/t.png"/>'
    '<m:texture2dgroup id="8" texid="7"><m:tex2coord u="0.25" v="0.75"/></m:texture2dgroup>'
    '<m:multiproperties id="9" pids="5 8"><m:multi pindices="0"/></m:multiproperties>'
)


def box(default="", paint=""):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in CORNERS)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}" {paint}/>' for a, b, c in TRIANGLES)
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"
    return f'<object id="1" {default}>{mesh}</object>'


def model(resources, items='<item objectid="1"/>'):
    return f'<model xmlns:m="m" xmlns:p="p"><resources>{resources}</resources><build>{items}</build></model>'


def package(main, others=()):
    relationships = '<Relationships><Relationship Target="/3D/main.model"/></Relationships>'
    return zipped(
        {"_rels/.rels": relationships, "3D/main.model": main, "3D/t.png": QUARTER_RED, **dict(others)}
    )


def test_components_and_items_in_other_files(tmp_path):
    turned = '<component p:path="/3D/Objects/box.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 0"/>'
    items = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 10 0 0"/>'
    items += '<item p:path="/3D/Objects/box.model" objectid="1"/>'
    main = model(f'<object id="1"><components>{turned}</components></object>', items)
    plate = load(tmp_path / "a.3mf", package(main, {"3D/Objects/box.model": model(box(), "")}))
    assert (len(plate.faces), plate.up, plate.has_colour) == (24, "z", False)
    assert np.allclose(plate.vertices[:8].min(axis=0), (8, 0, 0))
    assert np.allclose(plate.vertices[8:], CORNERS)


@pytest.mark.parametrize(
    ("default", "paint", "colour"),
    [
        ('pid="5" pindex="1"', "", RED),
        ('pid="5" pindex="0"', 'p1="1"', RED),
        ('pid="5" pindex="0"', 'pid="6" p1="0"', (0, 255, 0, 128)),
        ("", 'pid="8" p1="0" p2="0" p3="0"', RED),
        ("", 'pid="9" p1="0"', RED),
    ],
)
def test_colours(tmp_path, default, paint, colour):
    mesh = load(tmp_path / "a.3mf", package(model(BASE + COLOURS + TEXTURE + box(default, paint))))
    assert_is_box(mesh)
    assert face_colour(mesh) == colour


@pytest.mark.parametrize(
    ("main", "cause"),
    [
        (model('<object id="1"><mesh><b:beam v1="0" v2="1"/></mesh></object>'), "beam lattice"),
        (model("", '<item objectid="1" p:path="/gone.model"/>'), "lacks its part"),
        ('<!DOCTYPE model [<!ENTITY a "b">]>' + model(box()), "XML entities"),
    ],
)
def test_faults_are_named(tmp_path, main, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load(tmp_path / "a.3mf", package(main))
