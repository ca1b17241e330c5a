import csv
import re

from playwright.sync_api import expect

from shapeseek import Library
from tests.webui.driving import ask, cards, drawn_view, upload

FORMULA = "=SUM(1)"


def bar(page, name):
    return page.locator(".bars button").filter(has_text=name)


def test_labels_can_be_browsed_corrected_downloaded_and_saved(page, demo, served_library):
    truck, car = demo.shapes["truck"], demo.shapes["car"]
    page.goto("/label")
    ask(page, "Labels", f"chair, truck, car, {FORMULA}")
    expect(page.locator(".bars button")).to_have_count(5)
    assert sum(map(int, page.locator(".bars b").all_inner_texts())) == 40

    bar(page, "truck").click()
    cards(page, "labelled").filter(has_text=truck.name).click()
    dialog = page.get_by_role("dialog")
    drawn_view(dialog)
    dialog.get_by_test_id("stSelectbox").get_by_role("combobox").click()
    page.get_by_role("option", name=FORMULA).click()
    dialog.get_by_role("button", name="Set label").click()
    expect(dialog).to_have_count(0)
    bar(page, FORMULA).click()
    expect(cards(page, "labelled").first).to_contain_text(re.compile(f"{truck.name}.*100%"))

    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    labels = {row["path"]: row["label"] for row in rows}
    assert (len(labels), labels[str(truck)], labels[str(car)]) == (40, f"'{FORMULA}", "car")

    page.get_by_role("button", name="Save as tags").click()
    expect(page.get_by_text(re.compile(r"Tagged \d+ items"))).to_be_visible()
    with Library(served_library) as library:
        assert (library.item(truck).tags, library.item(car).tags) == ((FORMULA,), ("car",))
        library.tag(demo.folder, remove=list(library.tags()))


def test_an_uploaded_list_is_used_and_the_least_certain_come_first(page):
    page.goto("/label")
    page.get_by_role("button", name="Upload a list").click()
    upload(page, "names.csv", b"label\nfurniture\nvehicle\nplant\n")
    expect(page.locator(".bars button")).to_have_count(4)
    page.keyboard.press("Escape")
    page.get_by_text("Accept unsure guesses too").click()
    expect(bar(page, "none of these").locator("b")).to_have_text("0")

    page.get_by_role("tab", name="Least certain").click()
    expect(page.get_by_text("Worth a second look")).to_be_visible()
    expect(cards(page, "labelled")).to_have_count(24)
    badges = cards(page, "labelled").locator(".badge").all_inner_texts()
    chances = [int(re.search(r"\d+", badge)[0]) for badge in badges]
    assert chances == sorted(chances)
