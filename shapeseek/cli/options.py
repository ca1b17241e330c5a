"""Options that several commands share. Paths stay strings, since they may lead into an archive."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from shapeseek import Library

Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Count = Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many results.")]
Seed = Annotated[int, typer.Option("--seed", min=0, metavar="N", help="For all that is random.")]
Up = Annotated[
    Literal["auto", "x", "y", "z"],
    typer.Option("--up", case_sensitive=False, help="The axis that points up."),
]
Root = Annotated[
    Path | None,
    typer.Option(
        "--root",
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="Where textures may be read from. For a lone file, the folder above its own by default.",
    ),
]
Image = Annotated[Path | None, typer.Option("--image", metavar="FILE", help="Ask with a picture.")]
Like = Annotated[str | None, typer.Option("--like", metavar="FILE", help="Ask with a 3D file.")]
Object = Annotated[
    int | None,
    typer.Option("--object", metavar="ID", help="Ask with this object of the scene given to --like."),
]
Queries = Annotated[Path | None, typer.Option("--queries", metavar="FILE", help="Ask each line of a file.")]
Labels = Annotated[
    list[str] | None, typer.Option("--labels", metavar="A,B,C", help="The names to choose from.")
]
LabelsFile = Annotated[Path | None, typer.Option("--labels-file", metavar="FILE", help="One name a line.")]


def split_commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def split_tags(library: "Library", texts: list[str] | None) -> list[str]:
    """A saved label may have a comma in it, so a tag that the library already has stays whole."""
    known = library.tags() if any("," in text for text in texts or ()) else {}
    return [tag for text in texts or () for tag in ([text] if text in known else split_commas(text) or [""])]


def require_one(choices: dict[str, object]) -> None:
    if sum(choice is not None for choice in choices.values()) != 1:
        raise typer.BadParameter(f"Give exactly one of {', '.join(choices)}.")


def require_together(option: str, value: object, needed: str, needed_value: object) -> None:
    if value is not None and needed_value is None:
        raise typer.BadParameter(f"{option} needs {needed}.")


def lines_of(file: Path) -> list[str]:
    from shapeseek.geometry.tables import read_lines

    return read_lines(file)


def labels_from(labels: list[str] | None, labels_file: Path | None) -> list[str]:
    from shapeseek.geometry.tables import read_labels

    require_one({"--labels": labels, "--labels-file": labels_file})
    return split_commas(",".join(labels or ())) if labels_file is None else read_labels(labels_file)
