"""Outcomes as rows of the store."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePath

from sqlalchemy import Connection

from shapeseek.analysis.results import Analysis, SceneObject
from shapeseek.indexer import staleness
from shapeseek.indexer.batches import Done
from shapeseek.store import ledger, schema
from shapeseek.store.columns import pack_vector


def write(connection: Connection, batch: Sequence[Done], fingerprint: str) -> set[str]:
    """Returns the paths that have the analysis that they had before."""
    rows = []
    for done in batch:
        analysis_id = ledger.analysis_with(connection, done.key)
        if analysis_id is None:
            assert done.analysis is not None, "analyses are only deleted under the indexer's lock"
            analysis_id = ledger.add_analysis(connection, *_analysis_rows(done, done.analysis, fingerprint))
        rows.append({**_file_row(done, fingerprint), "analysis_id": analysis_id})
    return ledger.put_files(connection, rows)


def _file_row(done: Done, fingerprint: str) -> ledger.Values:
    job, facts = done.job, done.facts
    return {
        "path": job.path,
        "root": job.source.root,
        "format": PurePath(job.path).suffix.lower().lstrip("."),
        "size": facts.size,
        "stamp": job.stamp,
        "recipe": staleness.recipe(job.source, fingerprint),
        "side_files": facts.side_files,
        "warnings": facts.warnings,
        "digest": facts.digest,
    }


def _analysis_rows(done: Done, analysis: Analysis, fingerprint: str) -> tuple[ledger.Values, ledger.Parts]:
    facts = done.facts
    row = {
        "key": done.key,
        "weights": fingerprint,
        "kind": analysis.kind,
        "caption": analysis.caption,
        "up": analysis.up,
        "triangles": facts.triangles,
        "points": facts.points,
        "extent": facts.extent,
        "longest_side": max(facts.extent),
        "has_colour": facts.has_colour,
    }
    vector = pack_vector(analysis.prominence * analysis.vector)
    signature = facts.signature.astype("<f4").tobytes()
    parts: ledger.Parts = {
        schema.embeddings: [{"vector": vector, "signature": signature}],
        schema.thumbnails: [{"jpeg": analysis.thumbnail}],
    }
    if (scene := analysis.scene) is not None:
        parts[schema.scenes] = [{"preview": asdict(scene.preview), "masks": {"instance": scene.instance}}]
        parts[schema.objects] = [_object_row(found) for found in scene.objects]
    return row, parts


def _object_row(found: SceneObject) -> ledger.Values:
    return {
        "number": found.id,
        "label": found.label,
        "caption": found.caption,
        "score": float(found.score),
        "box": tuple(map(float, found.box)),
        "upright_box": tuple(map(float, found.upright_box)),
        "vector": pack_vector(found.vector),
        "thumbnail": found.thumbnail,
    }
