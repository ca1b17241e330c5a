import re

from playwright.sync_api import expect

from tests.webui.driving import ask, cards, drawn_view, served

ODD_NAME = "<i>*odd* :smile: 100%25 é"


def test_it_shows_counts_and_duplicates(page, demo):
    page.goto("/library")
    expect(page.get_by_test_id("stMetric").first).to_have_text(re.compile(r"Shapes\s*40"))
    expect(page.get_by_test_id("stMetric").last).to_have_text(re.compile(r"Disk use\s*[\d.]+ MB"))
    page.get_by_role("tab", name="Duplicates").click()
    teapots = sorted(demo.shapes[name].name for name in ("teapot", "teapot in millimetres"))
    expect(cards(page, "copies-0").locator("b")).to_have_text(teapots)


def test_an_empty_library_is_filled_rescanned_and_emptied_again(visit, demo, tmp_path):
    (folder := tmp_path / "models").mkdir()
    (folder / f"{ODD_NAME}.ply").write_bytes(demo.shapes["mug"].read_bytes())
    (folder / "empty.stl").touch()

    with served(tmp_path / "new") as url:
        page, searcher = visit(url), visit(url)
        page.goto("/")
        expect(page.get_by_text("This library is empty")).to_be_visible()
        ask(page, "Folder, archive or file", str(tmp_path / "typo"))
        expect(page.get_by_text("Check the path.")).to_be_visible()
        ask(page, "Folder, archive or file", str(folder))
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        expect(page.get_by_text("1 indexed, 0 unchanged, 0 removed, 1 failed.")).to_be_visible()
        page.get_by_role("tab", name="Failed files").click()
        expect(page.get_by_role("tabpanel").get_by_text("The file is empty.")).to_be_visible()

        (folder / "car.ply").write_bytes(demo.shapes["car"].read_bytes())
        page.get_by_role("button", name="Rescan all").click()
        searcher.goto("/?q=a+mug")
        expect(cards(searcher, "results").first.locator("small")).to_have_text(f"{ODD_NAME}.ply")
        expect(page.get_by_text("1 indexed, 1 unchanged")).to_be_visible()
        cards(searcher, "results").first.click()
        drawn_view(searcher)
        expect(searcher.get_by_role("dialog")).to_contain_text(f"{ODD_NAME}.ply")

        (folder / f"{ODD_NAME}.ply").unlink()
        searcher.reload()
        cards(searcher, "results").first.click()
        expect(searcher.get_by_role("alert")).to_contain_text("There is no file")

        page.get_by_role("tab", name="Folders").click()
        page.get_by_role("button", name="Remove").click()
        page.get_by_role("button", name="Remove from the library").click()
        expect(page.get_by_text("This library is empty")).to_be_visible()
    assert (folder / "car.ply").exists()


def test_a_read_only_app_offers_no_way_to_change_the_library(visit, served_library):
    with served(served_library, "--read-only") as url:
        page = visit(url)
        page.goto("/library")
        expect(page.get_by_text("Stored in")).to_be_visible()
        expect(page.get_by_role("button", name=re.compile("Add|Rescan|Remove"))).to_have_count(0)

        page.goto("/label?labels=chair,car")
        cards(page, "labelled").first.click()
        drawn_view(page)
        expect(page.get_by_role("dialog").get_by_test_id("stMultiSelect")).to_have_count(0)
        expect(page.get_by_text("Download CSV")).to_have_count(1)
        expect(page.get_by_text("Save as tags")).to_have_count(0)
