import re
from urllib.parse import quote

import numpy as np
from playwright.sync_api import expect

from shapeseek import Library
from tests.webui.driving import ask, cards, drawn_view, pixels, upload, wait_until

MARKUP = "<b>:smile: **x** [y](z)"


def test_a_sentence_finds_a_shape_and_is_kept_in_the_url(page, demo):
    page.goto("/")
    ask(page, "Search", "an acoustic guitar")
    expect(cards(page, "results").first).to_contain_text(demo.shapes["guitar"].name)
    expect(page).to_have_url(re.compile("q=an.+acoustic"))
    page.reload()
    expect(cards(page, "results").first).to_contain_text(demo.shapes["guitar"].name)


def test_browsing_goes_by_pages_and_a_filter_narrows_it(page, demo):
    page.goto("/?page=2")
    expect(cards(page, "results").last).to_contain_text("0040.ply")
    expect(cards(page, "results")).to_have_count(41 - 36)
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("radio", name="Scene").click()
    expect(cards(page, "results")).to_have_text([re.compile(demo.room.name)])
    expect(page).to_have_url(re.compile(r"\?kind=Scene$", re.IGNORECASE))
    page.goto("/?min_triangles=1000000")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_a_photo_and_then_a_3d_file_ask_in_place_of_the_sentence(page, demo, served_library):
    with Library(served_library) as library:
        photo = library.thumbnail(demo.shapes["rocket"])
    page.goto("/?q=a+bed")
    page.get_by_role("button", name="Photo or 3D file").click()
    upload(page, "photo.jpg", photo)
    expect(cards(page, "results").first).to_contain_text(demo.shapes["rocket"].name)
    expect(page.locator('input[aria-label="Search"]')).to_have_value("")
    upload(page, "mine.ply", demo.shapes["duck"].read_bytes())
    expect(cards(page, "results").first).to_contain_text(demo.shapes["duck"].name)
    ask(page, "Search", "a snowman")
    expect(cards(page, "results").first).to_contain_text(demo.shapes["snowman"].name)


def test_a_result_opens_in_3d_in_its_own_colours_and_can_be_turned_and_downloaded(page, demo):
    page.goto("/?q=a+yellow+rubber+duck")
    cards(page, "results").first.click()
    dialog = page.get_by_role("dialog")
    before = pixels(view := drawn_view(dialog))
    red, green, blue = before.transpose(2, 0, 1)
    assert ((red > 150) & (green > 110) & (blue < 70)).mean() > 0.1
    expect(dialog).to_contain_text(str(demo.shapes["duck"]))
    expect(dialog).to_contain_text(re.compile(r"Triangles[\d,]+"))

    view.hover()
    page.mouse.down()
    view.hover(position={"x": 100, "y": 200})
    page.mouse.up()
    assert (np.abs(pixels(view) - before).max(axis=2) > 40).mean() > 0.03

    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download").click()
    assert download.value.path().read_bytes() == demo.shapes["duck"].read_bytes()


def test_more_like_this_finds_the_other_teapot(page, demo):
    teapots = {demo.shapes[name].name for name in ("teapot", "teapot in millimetres")}
    page.goto("/?q=a+teapot")
    (other,) = teapots - {first := cards(page, "results").first.locator("small").inner_text()}
    cards(page, "results").first.click()
    page.get_by_role("button", name="More like this").click()
    expect(page.get_by_text(f"Best matches for {first}")).to_be_visible()
    expect(cards(page, "results").first).to_contain_text(other)
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("41 items")).to_be_visible()


def test_tags_can_be_edited_and_stay_text(page, visit, url, demo, served_library):
    page.goto("/?q=a+traffic+cone")
    cards(page, "results").first.click()
    dialog = page.get_by_role("dialog")
    drawn_view(dialog)
    dialog.get_by_role("combobox").fill(MARKUP)
    page.get_by_role("option").filter(has_text=MARKUP).click()
    expect(dialog.get_by_test_id("stMultiSelect")).to_contain_text(MARKUP)
    with Library(served_library) as library:
        wait_until(page, lambda: library.item(demo.shapes["traffic cone"]).tags == (MARKUP,))

        other = visit(url)
        other.goto(f"/?tag={quote(MARKUP)}&q={quote(MARKUP)}")
        expect(cards(other, "results")).to_have_text([re.compile(demo.shapes["traffic cone"].name)])
        expect(other.get_by_text(f"Best matches for “{MARKUP}”")).to_be_visible()

        dialog.get_by_label("Clear all").click()
        wait_until(page, lambda: library.item(demo.shapes["traffic cone"]).tags == ())


def test_a_url_cannot_name_a_file_that_is_not_indexed(page, demo, tmp_path):
    (private := tmp_path / "private.ply").write_bytes(demo.shapes["mug"].read_bytes())
    page.goto(f"/?like={quote(str(private))}")
    expect(page.get_by_role("alert")).to_contain_text("is not in the library")
    expect(cards(page, "results")).to_have_count(0)
