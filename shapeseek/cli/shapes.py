"""The commands that ask about shapes."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shapeseek.cli import options
from shapeseek.cli.display import explain_nothing, note, print_json, print_table, say
from shapeseek.cli.filters import with_filter
from shapeseek.cli.opening import with_library
from shapeseek.webui.phrases import counted, verdict

if TYPE_CHECKING:
    from shapeseek import Filter, Labelled, Library

_SLIGHTEST_SHOWN = 0.05


@with_library
@with_filter
def search(
    library: "Library",
    sentence: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="What to look for.")] = None,
    *,
    image: options.Image = None,
    like: options.Like = None,
    object: options.Object = None,
    queries: options.Queries = None,
    k: options.Count = 10,
    words: Annotated[bool, typer.Option(help="Also match the words of names, tags and descriptions.")] = True,
    up: options.Up = "auto",
    root: options.Root = None,
    as_json: options.Json = False,
    where: "Filter",
) -> None:
    """Find shapes and scenes by a sentence, a photo or another 3D file."""
    text = " ".join(sentence) if sentence else None
    options.require_one({"TEXT": text, "--image": image, "--like": like, "--queries": queries})
    options.require_together("--object", object, "--like", like)
    if queries is None:
        hits = library.search(
            text, image=image, like=like, object=object, k=k, where=where, words=words, up=up, root=root
        )
        texts, answers = [""], [hits]
    else:
        texts = options.lines_of(queries)
        answers = library.search_many(texts, k=k, where=where, words=words)

    if as_json:
        print_json(answers if queries else answers[0])
    elif not any(answers):
        explain_nothing(library, "Nothing matches.", where)
    else:
        for heading, hits in zip(texts, answers, strict=True):
            if heading:
                say(heading, fg="cyan")
            print_table(("score", "caption", "path"), [(f"{h.score:.3f}", h.caption, h.path) for h in hits])
    if text and os.path.isfile(text):  # noqa: PTH113 - Path raises for a sentence too long to be a name
        note("That searched for the words of the file's name. To search by its content: --like or --image")


@with_library
def describe(
    library: "Library",
    file: Annotated[str, typer.Argument(metavar="FILE", help="It need not be indexed.")],
    *,
    k: options.Count = 5,
    up: options.Up = "auto",
    root: options.Root = None,
    as_json: options.Json = False,
) -> None:
    """Caption a 3D file, and show the library's descriptions that fit it best."""
    described = library.describe(file, k=k, up=up, root=root)
    if as_json:
        print_json(described)
        return
    say(described.caption, bold=True)
    if rows := [(f"{one.score:.3f}", one.text, one.source, one.path) for one in described.descriptions]:
        say()
        print_table(("score", "description", "source", "of"), rows)


@with_library
@with_filter
def label(
    library: "Library",
    *,
    labels: options.Labels = None,
    labels_file: options.LabelsFile = None,
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many labels for each item.")] = 5,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the labels as CSV.")] = None,
    save_tags: Annotated[
        bool, typer.Option("--save-tags", help="Keep each confident label as a tag.")
    ] = False,
    as_json: options.Json = False,
    where: "Filter",
) -> None:
    """Sort every shape under any list of names, with no training."""
    from shapeseek.search import labelling, output

    names = options.labels_from(labels, labels_file)
    write = None if csv is None else output.claim(csv, labelling.CSV_START)
    labelled = library.label(names, k=k, where=where)
    # Before the printing, which `| head` would cut short.
    if write is not None:
        write(labelling.labels_csv(labelled))
        note(f"Wrote {csv}.")
    if save_tags:
        note(f"Tagged {counted(library.save_labels(labelled), 'item')}.")
    if as_json:
        print_json(labelled)
    elif labelled:
        _print_labels(labelled)
    else:
        explain_nothing(library, "There are no shapes to label.", where)


def _print_labels(labelled: list["Labelled"]) -> None:
    rows = []
    for item in sorted(labelled, key=lambda item: (not item.confident, verdict(item))):
        best, *others = item.labels
        likely = [best, *(other for other in others if other.score >= _SLIGHTEST_SHOWN)]
        rows.append((verdict(item), ", ".join(f"{one.label} {one.score:.0%}" for one in likely), item.path))
    print_table(("label", "probabilities", "path"), rows)
    note(", ".join(f"{name}: {count:,}" for name, count in Counter(map(verdict, labelled)).most_common()))


@with_library
@with_filter
def duplicates(library: "Library", *, as_json: options.Json = False, where: "Filter") -> None:
    """Group the copies of one geometry, across formats, scales and rotations."""
    groups = library.duplicates(where)
    if as_json:
        print_json(groups)
    elif groups:
        rows = [
            (number, f"{item.triangles:,}", f"{item.size:,}", item.path)
            for number, group in enumerate(groups, start=1)
            for item in group
        ]
        print_table(("group", "triangles", "bytes", "path"), rows)
    else:
        explain_nothing(library, "There are no duplicates.", where)
