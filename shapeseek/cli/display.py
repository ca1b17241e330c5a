"""Printing. Results go to stdout and all else to stderr, and a user's text is never read as markup."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.cells import cell_len

if TYPE_CHECKING:
    from shapeseek import Failure, Filter, Library, Progress

# Control characters could drive the terminal, and surrogates stand for a file name's undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_WIDEST_COLUMN = 64


def print_json(value: object) -> None:
    print(json.dumps(value, default=_as_mapping))


def _as_mapping(result: Any) -> dict[str, object]:
    """`dataclasses.asdict` would copy every value, which takes seconds for a large library."""
    return {name: getattr(result, name) for name in result.__dataclass_fields__}


def say(text: str = "", *, err: bool = False, **style: Any) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding
    shown = _UNPRINTABLE.sub("?", text).encode(encoding, "replace").decode(encoding)
    typer.secho(shown, err=err, **style)


def note(text: str) -> None:
    say(text, err=True, dim=True)


def warn(text: str) -> None:
    for line in text.splitlines():
        say(line, err=True, fg="red")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One line a row however long, so that a path in the last column can be copied or piped."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        say("  ".join(padded).rstrip(), bold=number == 0)


def print_facts(facts: dict[str, object]) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        say(f"{name:<{width}}  {value}")


def report_failures(failures: Sequence["Failure"]) -> None:
    """Exits with 1 if there are any."""
    for failure in failures:
        say(f"{failure.path}: {failure.reason}", err=True, fg="red")
    if failures:
        raise typer.Exit(1)


def explain_nothing(library: "Library", otherwise: str, where: "Filter | None" = None) -> None:
    if library.is_empty():
        note(f"The library at {library.path} is empty. Fill it with: shapeseek index FOLDER")
    elif where is not None and not library.count(where):
        place = "" if where.folder is None else f" in {Path(where.folder).absolute()}"
        note(f"No item{place} meets the filters.")
    else:
        note(otherwise)


def box_text(box: Sequence[float]) -> str:
    return " to ".join(",".join(f"{value:z.2f}" for value in corner) for corner in (box[:3], box[3:]))


@contextmanager
def progress_bar() -> Iterator[Callable[["Progress"], None]]:
    """A bar on a terminal, and a line for each batch in a log."""
    if not sys.stderr.isatty():
        yield lambda progress: note(f"{_activity(progress)}: {progress.done:,} of {progress.total:,}")
        return
    from rich import progress as bars
    from rich.console import Console

    columns = ("{task.description}", bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Looking for changes", total=None)
        yield lambda now: bar.update(task, description=_activity(now), completed=now.done, total=now.total)


def _activity(progress: "Progress") -> str:
    return f"Indexing ({progress.failed:,} failed)" if progress.failed else "Indexing"
