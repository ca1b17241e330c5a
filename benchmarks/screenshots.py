"""Takes the pictures in docs/images, of the app on the demo's library.

python -m benchmarks.screenshots
python -m benchmarks.screenshots --library DIR     keeps the library, so the next run is quicker
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tests.webui.driving import cards, chromium, drawn_view, new_page, served, settle, shapeseek

IMAGES = Path(__file__).parent.parent / "docs" / "images"

# These views show files' names, and never their folders.
SHOTS = {
    "search": ("/?q=something to sit on", "results", "light"),
    "label": ("/label?labels=furniture, vehicle, plant, kitchenware, lamp, toy", "labelled", "light"),
    "locate": ("/locate?q=the chair next to the table", "similar", "dark"),
}


def take(page: Page, name: str, address: str, gallery: str) -> None:
    page.goto(address)
    cards(page, gallery).first.wait_for()
    if name == "locate":
        drawn_view(page)
    settle(page)
    page.wait_for_load_state("networkidle")
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.save(IMAGES / f"{name}.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--library", type=Path, metavar="DIR")
    chosen = parser.parse_args().library
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        library = chosen or Path(scratch)
        subprocess.run(shapeseek("demo", "--no-ui", "--library", library), check=True)
        with served(library) as url, chromium() as browser:
            for name, (address, gallery, scheme) in SHOTS.items():
                with new_page(browser, url, 1360, 712, color_scheme=scheme) as page:
                    take(page, name, address, gallery)


if __name__ == "__main__":
    main()
