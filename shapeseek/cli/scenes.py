"""The commands that ask about room scans."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapeseek.cli import options
from shapeseek.cli.display import box_text, explain_nothing, note, print_json, print_table, say
from shapeseek.cli.filters import with_filter
from shapeseek.cli.opening import with_library

if TYPE_CHECKING:
    from shapeseek import Filter, Library, Located, Segment


@with_library
@with_filter
def locate(
    library: "Library",
    sentence: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="As in: the chair next to the window.")
    ] = None,
    *,
    image: options.Image = None,
    like: options.Like = None,
    object: options.Object = None,
    at: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Ask what is at a point of --scene.")
    ] = None,
    queries: options.Queries = None,
    scene: Annotated[str | None, typer.Option(metavar="PATH", help="Look in this scene only.")] = None,
    k: options.Count = 5,
    up: options.Up = "auto",
    root: options.Root = None,
    as_json: options.Json = False,
    where: "Filter",
) -> None:
    """Find an object in the indexed scans by a sentence, a picture, a 3D file or a point."""
    text = " ".join(sentence) if sentence else None
    options.require_one({"TEXT": text, "--image": image, "--like": like, "--at": at, "--queries": queries})
    options.require_together("--at", at, "--scene", scene)
    options.require_together("--object", object, "--like", like)
    point = None if at is None else _point(at)
    texts = [text] if queries is None else options.lines_of(queries)
    ask = partial(library.locate, image=image, like=like, object=object, at=point, up=up, root=root)
    answers = [ask(one, scene=scene, k=k, where=where) for one in texts]

    if as_json:
        print_json(answers if queries else answers[0])
    elif not any(answers):
        explain_nothing(library, "There are no objects to choose from. Index a scan with --as scene.", where)
    else:
        for heading, located in zip(texts, answers, strict=True):
            if queries and heading:
                say(heading, fg="cyan")
            _print_located(located)


def _point(text: str) -> tuple[float, float, float]:
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        raise typer.BadParameter("--at takes three numbers, as in 1.5,-2,0.4.") from None
    return x, y, z


def _print_located(located: list["Located"]) -> None:
    if not any(found.confident for found in located):
        say("Nothing matches well. These come closest:", fg="yellow")
    rows = []
    for found in located:
        anchors = ", ".join(map("{} {}".format, found.anchor_labels, found.anchors))
        score = f"{found.score:.2f}{'' if found.confident else '?'}"
        rows.append((score, found.object, found.caption, anchors or "-", box_text(found.box), found.scene))
    print_table(("score", "object", "caption", "anchors", "box", "scene"), rows)


def _require_ply(out: Path | None) -> Path | None:
    if out is not None and out.suffix.lower() != ".ply":
        raise typer.BadParameter("The file will be a PLY, so end its name in .ply.")
    return out


def _ply_option(help: str) -> Any:
    return typer.Option(metavar="FILE.ply", callback=_require_ply, help=help)


@with_library
def segment(
    library: "Library",
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="It need not be indexed.")],
    *,
    labels: options.Labels = None,
    labels_file: options.LabelsFile = None,
    out: Annotated[Path | None, _ply_option("Write the points with their instance and label.")] = None,
    up: options.Up = "auto",
    root: options.Root = None,
    as_json: options.Json = False,
) -> None:
    """Split a room scan into named objects."""
    names = None if labels is None and labels_file is None else options.labels_from(labels, labels_file)
    segments = library.segment(scene, labels=names, out=out, up=up, root=root)
    if as_json:
        print_json(segments)
    else:
        _print_segments(segments)
    if out is not None:
        note(f"Wrote {out}.")


def _print_segments(segments: list["Segment"]) -> None:
    rows = [(one.object, one.label, f"{one.score:.2f}", box_text(one.box), one.caption) for one in segments]
    print_table(("object", "label", "score", "box", "caption"), rows)


@with_library
def export(
    library: "Library",
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="An indexed scene.")],
    object: Annotated[int, typer.Argument(metavar="OBJECT", help="An id from `locate` or `segment`.")],
    *,
    out: Annotated[Path | None, _ply_option("By default SCENE-OBJECT.ply in this folder.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write one object of a scene as its own PLY file."""
    from shapeseek.geometry.export import PLY_START
    from shapeseek.search import output
    from shapeseek.store.paths import absolute

    target = absolute(out or f"{Path(scene).stem}-{object}.ply")
    write = output.claim(target, PLY_START, made_from=scene)
    write(library.export_object(scene, object))
    if as_json:
        print_json({"path": target})
    else:
        say(f"Wrote {target}.")
