import pytest

from shapeseek.geometry.readers import read
from tests.readers.samples import QUARTER_RED, RED, TEXTURED_OBJ, face_colour, write, zipped


def model_files(reference: bytes) -> dict[str, bytes]:
    return {"meshes/a.obj": TEXTURED_OBJ.encode(), "meshes/a.mtl": b"newmtl m\nmap_Kd " + reference}


def write_model(folder, reference: str):
    for name, content in model_files(reference.encode()).items():
        write(folder / name, content)
    return folder / "meshes/a.obj"


@pytest.mark.parametrize("in_archive", [False, True])
@pytest.mark.parametrize(
    ("reference", "stored"),
    [
        (rb".\maps\t.png", "meshes/maps/t.png"),
        (b"MAPS/T.PNG", "meshes/Maps/t.png"),
        (b"../Maps/t.png", "maps/t.png"),
        (rb"C:\Users\me\maps\t.png", "meshes/maps/t.png"),
        (rb"D:\job\Photos\t.png", "photos/t.png"),
        (b"/home/me/t.png", "textures/t.png"),
        (b"file:///old/red%20t.png", "meshes/red t.png"),
        (b'"100%20.png"', "meshes/100%20.png"),
        ("chêne.png".encode("latin-1"), "meshes/chêne.png"),
        ("chêne.png".encode(), "meshes/che\u0302ne.png"),
    ],
)
def test_paths_as_other_machines_write_them(tmp_path, reference, stored, in_archive):
    files = model_files(reference) | {stored: QUARTER_RED}
    if in_archive:
        reading = read(f"{write(tmp_path / 'p.zip', zipped(files))}!/meshes/a.obj")
        assert reading.side_files == ()
    else:
        for name, content in files.items():
            write(tmp_path / name, content)
        reading = read(tmp_path / "meshes/a.obj")
        assert any(path.exists() and path.samefile(tmp_path / stored) for path in reading.side_files)
    assert reading.warnings == ()
    assert face_colour(reading.geometry) == RED


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_nothing_is_read_from_outside_the_root(tmp_path, way):
    private = write(tmp_path / "private.png", QUARTER_RED)
    references = {"relative": "../../private.png", "absolute": str(private), "link": "link.png"}
    model = write_model(tmp_path / "root", references[way])
    (model.parent / "link.png").symlink_to(private)

    confined = read(model)
    assert not confined.geometry.textures
    assert "outside the root" in confined.warnings[0]
    assert all(path.resolve().is_relative_to(tmp_path / "root") for path in confined.side_files)
    assert face_colour(read(model, root=tmp_path).geometry) == RED


def test_an_archive_is_its_own_root(tmp_path):
    private = write(tmp_path / "private.png", QUARTER_RED)
    archive = write(tmp_path / "p.zip", zipped(model_files(bytes(private))))
    assert not read(f"{archive}!/meshes/a.obj", root=tmp_path).geometry.textures


def test_the_place_of_a_missing_file_is_reported(tmp_path):
    reading = read(write_model(tmp_path, "maps/t.png"))
    assert {tmp_path / "meshes/a.mtl", tmp_path / "meshes/maps/t.png"} <= set(reading.side_files)
    assert reading.geometry.has_colour


def test_a_model_in_a_linked_folder_finds_its_own_files(tmp_path):
    write_model(tmp_path / "drive", "t.png")
    write(tmp_path / "drive/meshes/t.png", QUARTER_RED)
    (tmp_path / "home").mkdir()
    (tmp_path / "home/link").symlink_to(tmp_path / "drive/meshes")
    assert face_colour(read(tmp_path / "home/link/a.obj").geometry) == RED


def test_a_link_loop_is_a_missing_file(tmp_path):
    model = write_model(tmp_path, "loop.png")
    (model.parent / "loop.png").symlink_to("loop.png")
    assert "loop.png is missing" in read(model).warnings[0]
