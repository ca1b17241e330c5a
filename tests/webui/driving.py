"""A served app, and a browser to drive it with. The tests, the benchmark and the screenshots share them."""

import io
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PATIENCE_MS = 300_000  # the first query waits for the model to load

_FLAGS = [
    "--enable-unsafe-swiftshader",  # WebGL without a GPU
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]

expect.set_options(timeout=PATIENCE_MS)


def shapeseek(*arguments: str | Path) -> list[str]:
    return [sys.executable, "-m", "shapeseek", *map(str, arguments)]


@contextmanager
def served(library: Path, *options: str) -> Iterator[str]:
    """Runs `shapeseek ui` on a free port, and yields its URL."""
    command = shapeseek("ui", "--library", library, "--port", "0", "--no-browser", *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            announced = re.search(r"http://\S+\d", server.stdout.readline())
            assert announced, "The app did not start."
            yield announced[0]
            if sys.platform != "win32":  # where Ctrl-C cannot be sent to one process
                server.send_signal(signal.SIGINT)
                assert server.wait(PATIENCE_MS / 1000) == 0
        finally:
            server.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


def new_page(browser: Browser, url: str, width: int = 1400, height: int = 900, **settings: object) -> Page:
    page = browser.new_page(base_url=url, viewport={"width": width, "height": height}, **settings)
    page.set_default_timeout(PATIENCE_MS)
    return page


def cards(page: Page, gallery: str) -> Locator:
    return page.locator(f".st-key-{gallery} .card")


def ask(page: Page, box: str, words: str) -> None:
    field = page.locator(f'input[aria-label="{box}"]')
    field.fill(words)
    field.press("Enter")


def settle(page: Page) -> None:
    """Wait until the page's script has run to its end."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def drawn_view(scope: Page | Locator) -> Locator:
    view = scope.locator('.frame[data-state="drawn"]')
    expect(view).to_be_visible()
    return view


def pixels(view: Locator) -> np.ndarray:
    """(H, W, 3) of what WebGL drew, without the controls that lie over it."""
    view.evaluate(
        "frame => frame.querySelectorAll(':scope > :not(.stage)').forEach(e => e.style.opacity = 0)"
    )
    picture = Image.open(io.BytesIO(view.screenshot())).convert("RGB")
    view.evaluate("frame => frame.querySelectorAll(':scope > *').forEach(e => e.style.opacity = '')")
    return np.asarray(picture, int)


def upload(page: Page, name: str, content: bytes) -> None:
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def wait_until(page: Page, holds: Callable[[], bool]) -> None:
    for _ in range(PATIENCE_MS // 100):
        if holds():
            return
        page.wait_for_timeout(100)
    raise AssertionError("It never came true.")
