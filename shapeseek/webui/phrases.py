"""What the app and the command line both say. It imports nothing heavy, so that `--help` stays quick."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shapeseek import IndexReport, Labelled

NONE_OF_THESE = "(none of these)"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def verdict(item: "Labelled") -> str:
    return item.labels[0].label if item.confident else NONE_OF_THESE


def found_nothing(report: "IndexReport") -> bool:
    return not (report.indexed or report.unchanged or report.removed or report.failed)


def index_summary(report: "IndexReport") -> str:
    if found_nothing(report):
        return "No 3D files were found there. Native files, such as .blend and .max, must be exported first."
    moved = f" ({report.moved:,} moved)" if report.moved else ""
    return (
        f"{report.indexed:,} indexed, {report.unchanged:,} unchanged{moved}, "
        f"{report.removed:,} removed, {len(report.failed):,} failed."
    )
