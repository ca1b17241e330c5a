import io
import zipfile

from PIL import Image
from playwright.sync_api import expect

from tests.webui.driving import cards, drawn_view, pixels, upload

SQUARE = """mtllib square.mtl
usemtl paint
v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
f 1/1 2/2 3/3 4/4
"""


def test_an_upload_gets_a_caption_and_the_nearest_descriptions(page, demo):
    page.goto("/describe")
    page.get_by_role("radio", name="Z").click()
    upload(page, "mine.ply", demo.shapes["office chair"].read_bytes())
    assert pixels(drawn_view(page)).min() < 60
    expect(page.locator(".ss-heading")).to_contain_text("chair")
    expect(cards(page, "descriptions")).to_have_count(5)
    expect(cards(page, "descriptions").first).to_contain_text("chair")


def test_a_zip_is_shown_with_its_texture_the_right_way_up(page):
    texture, picture, archive = Image.new("RGB", (32, 32), "blue"), io.BytesIO(), io.BytesIO()
    texture.paste("red", (0, 0, 32, 16))
    texture.save(picture, "PNG")
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("square.obj", SQUARE)
        zipped.writestr("square.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd paint.png")
        zipped.writestr("paint.png", picture.getvalue())

    page.goto("/describe")
    page.get_by_role("radio", name="Z").click()
    upload(page, "square.zip", archive.getvalue())
    seen = pixels(drawn_view(page))
    upper, lower = (seen[round(share * len(seen)), seen.shape[1] // 2] for share in (0.3, 0.7))
    assert upper[0] > 150 and upper[2] < 30
    assert lower[2] > 150 and lower[0] < 30


def test_an_upload_cannot_draw_on_other_files_of_the_machine(page, tmp_path):
    (material := tmp_path / "private.mtl").write_text("newmtl paint\nKd 0 1 0")
    page.goto("/describe")
    upload(page, "square.obj", SQUARE.replace("square.mtl", str(material)).encode())
    seen = pixels(drawn_view(page))
    assert (seen[..., 1] - seen[..., 0]).max() < 20
    expect(page.locator(".ss-warning")).to_contain_text("private.mtl")
    expect(page.get_by_text("To upload a model with its materials")).to_be_visible()


def test_a_damaged_upload_gets_a_sentence_with_its_own_name(page):
    page.goto("/describe")
    upload(page, "*broken*.glb", b"not a model")
    expect(page.get_by_role("alert")).to_contain_text("*broken*.glb cannot be read.")
