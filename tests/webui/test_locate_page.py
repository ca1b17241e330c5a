"""The page must show what the library answers. How good those answers are is for the evaluation to say."""

import re
import shutil

import numpy as np
from playwright.sync_api import expect

from shapeseek import Library
from tests.webui.driving import ask, cards, drawn_view, pixels, served, settle

SENTENCE = "the chair next to the table"


def lit(picture: np.ndarray) -> int:
    red, green, blue = picture.transpose(2, 0, 1)
    return int(((red > 140) & (blue > green + 15) & (red > blue + 50)).sum())


def changed(before: np.ndarray, after: np.ndarray) -> float:
    return (np.abs(after - before).max(axis=2) > 30).mean()


def test_a_sentence_lights_up_its_object_with_its_box_and_anchors(page, demo, served_library):
    with Library(served_library) as library:
        (best,) = library.locate(SENTENCE, k=1)
        exported = library.export_object(demo.room, best.object)
    page.goto("/locate")
    unlit = lit(pixels(drawn_view(page)))

    ask(page, "Locate", SENTENCE)
    expect(page.locator(".names .target")).to_have_text(best.label)
    assert sorted(page.locator(".names .anchor").all_inner_texts()) == sorted(best.anchor_labels)
    assert page.locator(".boxes .target").get_attribute("d").count("L") == 12
    assert lit(pixels(drawn_view(page))) > unlit + 100
    expect(page.locator(".ss-heading")).to_have_text(best.caption)
    expect(cards(page, "similar")).to_have_count(3)

    with page.expect_download() as download:
        page.get_by_role("button", name="Export as PLY").click()
    assert download.value.path().read_bytes() == exported

    page.get_by_role("button", name="See more").click()
    expect(page.get_by_text(f"Best matches for object {best.object} of {demo.room.name}")).to_be_visible()


def test_the_ceiling_is_cut_away_and_the_colouring_can_be_switched(page):
    page.goto("/locate")
    view = drawn_view(page)
    true_colour = pixels(view)
    red, _, blue = true_colour.transpose(2, 0, 1)
    assert (blue > red + 80).mean() > 0.004  # the sofa

    view.get_by_text("Instances").click()
    expect(view).to_have_attribute("data-colouring", "instances")
    assert changed(true_colour, instances := pixels(view)) > 0.05
    view.get_by_text("Classes").click()
    expect(view.locator(".legend span").first).to_be_visible()
    assert changed(instances, pixels(view)) > 0.005

    view.get_by_text("True colour").click()
    view.get_by_label("Cut away above").press("End")
    expect(view).to_have_attribute("data-colouring", "colour")
    assert changed(true_colour, pixels(view)) > 0.1


def test_an_object_can_be_picked_in_the_view_or_from_the_list(page, demo):
    page.goto("/locate")
    page.get_by_role("combobox").click()
    page.get_by_role("option", name=demo.room.name).click()
    expect(page).to_have_url(re.compile(f"scene=.*{demo.room.name}"))
    settle(page)

    view = drawn_view(page)
    red, _, blue = pixels(view).transpose(2, 0, 1)
    row, column = np.median(np.argwhere(blue > red + 80), axis=0).tolist()
    view.hover(position={"x": column, "y": row})
    under_pointer = view.locator(".tip").inner_text()
    view.click(position={"x": column, "y": row})
    expect(page.locator(".names .target")).to_have_text(under_pointer)

    settle(page)
    (card := cards(page, "objects").nth(2)).click()
    expect(card).to_have_class(re.compile("current"))
    expect(page.locator(".ss-heading")).to_have_text(card.locator("small").inner_text())


def test_a_sentence_is_asked_of_all_scenes_or_of_the_chosen_one(visit, demo, served_library, tmp_path):
    folder = shutil.copytree(served_library, tmp_path / "two scenes")
    rooms = [demo.room.name, "copy.ply"]
    with Library(folder) as library:
        library.index(shutil.copy(demo.room, tmp_path / rooms[1]))

    with served(folder) as url:
        page = visit(url)
        page.goto("/locate")
        expect(cards(page, "scenes")).to_have_count(2)

        ask(page, "Locate", "the sofa")
        answers = cards(page, "answers")
        for room in rooms:
            (answer := answers.filter(has_text=room).first).click()
            expect(answer).to_have_class(re.compile("current"))
            expect(page.get_by_text(f"{room}, object")).to_be_visible()
            settle(page)

        page.goto("/locate")
        cards(page, "scenes").filter(has_text=rooms[1]).click()
        expect(page).to_have_url(re.compile(f"scene=.*{rooms[1]}"))
        drawn_view(page)
        ask(page, "Locate", "the sofa")
        expect(answers.first).to_contain_text(rooms[1])
        expect(answers.filter(has_text=rooms[0])).to_have_count(0)
