"""How fast the web app answers, from the key or click to the finished picture in headless Chromium.

    python -m benchmarks.app              50,000 items and a scan of 5 million points: needs 1 GB of disk
    python -m benchmarks.app --share 0.1

The items are synthetic rows with real thumbnails. The scan is really indexed, and the model is the real one.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Page
from sqlalchemy import update

from benchmarks.scale import QUERIES, make_library
from shapeseek import Library
from shapeseek.analysis.views import jpeg
from shapeseek.geometry.camera import View
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.types import Geometry
from shapeseek.store.database import Database
from shapeseek.store.schema import thumbnails
from shapeseek.synthetic.demo import outdoors
from shapeseek.synthetic.demo.room import living_room
from tests.webui.driving import ask, cards, chromium, drawn_view, new_page, served, settle

SEARCHES, OPENINGS = 12, 3

# In the page, so that the driver's round trips and polling are not counted.
WAIT_FOR = """async (selector) => {
  const find = () => [...document.querySelectorAll('[class*="st-key-"] *')]
    .map((host) => host.shadowRoot?.querySelector(selector)).find(Boolean);
  const frame = () => new Promise(requestAnimationFrame);
  while (!find()) await new Promise((wake) => setTimeout(wake, 15));
  const root = find().getRootNode();
  await Promise.all([...root.querySelectorAll("img")].map((image) => image.decode()));
  await frame();
  const gl = root.querySelector("canvas")?.getContext("webgl2");
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));  // waits for the drawing
  await frame();
}"""


def fill(path: Path, shapes: int, points: int) -> None:
    make_library(path, shapes=shapes)
    pictures = [jpeg(Renderer(make())(View(turn, 20))) for make in outdoors.MODELS for turn in (30, 120, 210)]
    with closing(Database(path)) as database, database.write() as connection:
        for number, picture in enumerate(pictures):
            share = thumbnails.c.id % len(pictures) == number
            connection.execute(update(thumbnails).where(share).values(jpeg=picture))

    room, random = living_room(), np.random.default_rng(0)
    chosen = random.integers(len(room.vertices), size=points)
    dense = (room.vertices[chosen] + random.normal(0, 0.004, (points, 3))).astype(np.float32)
    (scan := path / "scan.ply").write_bytes(ply_bytes(Geometry(dense, colours=room.colours[chosen])))
    with Library(path) as library:
        assert library.index(scan, kind="scene", up="z").indexed == 1


def processor_seconds() -> float:
    """Used so far by the app, the browser and its driver."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def timed(page: Page, act: Callable[[], object], until: str) -> tuple[float, float]:
    used, start = processor_seconds(), time.perf_counter()
    act()
    page.evaluate(WAIT_FOR, until)
    return time.perf_counter() - start, processor_seconds() - used


def search(page: Page, sentence: str) -> tuple[float, float]:
    page.locator('input[aria-label="Search"]').fill(sentence)
    cards(page, "results").evaluate_all("cards => cards.forEach((card) => card.classList.add('old'))")
    took = timed(page, partial(page.keyboard.press, "Enter"), ".card:not(.old)")
    settle(page)
    return took


def open_scene(page: Page) -> tuple[float, float]:
    page.goto("/")
    cards(page, "results").first.wait_for()
    settle(page)
    link = page.get_by_role("link", name="Locate").element_handle()
    took = timed(page, partial(link.dispatch_event, "click"), '.frame[data-state="drawn"]')
    drawn_view(page)
    page.close()
    return took


def report(work: str, times: Sequence[tuple[float, float]]) -> None:
    waits, used = zip(*times, strict=True)
    figures = (statistics.median(waits), max(waits), statistics.median(used))
    print(f"| {work} | {' | '.join(f'{figure:.2f} s' for figure in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--share", type=float, default=1, help="run at this share of the full sizes")
    share = parser.parse_args().share
    shapes, points = round(50_000 * share), round(5_000_000 * share)
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch), shapes, points)
        with served(Path(scratch)) as url, chromium() as browser:
            page = new_page(browser, url)
            page.goto("/")
            ask(page, "Search", "something to load the model with")
            page.get_by_text("Best matches").wait_for()
            settle(page)
            print("| Work | Median | Slowest | Processor time |\n|---|---|---|---|")
            report(f"search {shapes:,} items", [search(page, text) for text in QUERIES[:SEARCHES]])
            page.close()
            openings = [open_scene(new_page(browser, url)) for _ in range(OPENINGS)]
            report(f"open a scan of {points:,} points", openings)
    print(f"\n{os.cpu_count()} cores, with a load of {psutil.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
