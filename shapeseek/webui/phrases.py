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
        return _passed_over(report.unsupported) or "No 3D files were found there."
    moved = f" ({report.moved:,} moved)" if report.moved else ""
    return (
        f"{report.indexed:,} indexed, {report.unchanged:,} unchanged{moved}, "
        f"{report.removed:,} removed, {len(report.failed):,} failed.\n{_passed_over(report.unsupported)}"
    ).rstrip()


def _passed_over(unsupported: dict[str, int]) -> str:
    counts = ", ".join(f"{count:,} .{suffix}" for suffix, count in unsupported.items())
    return counts and (
        f"Passed over {counted(sum(unsupported.values()), 'file')} that shapeseek has no reader for "
        f"({counts}). Export such models as GLB, OBJ, STL or PLY."
    )
