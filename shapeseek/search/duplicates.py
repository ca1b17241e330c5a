"""Groups of files that hold the same geometry."""

from collections import defaultdict

import numpy as np
from sqlalchemy import Connection

from shapeseek.geometry.signature import TOLERANCE
from shapeseek.store import catalogue
from shapeseek.store.filters import Filter
from shapeseek.store.records import Item
from shapeseek.store.schema import embeddings


def find_duplicates(connection: Connection, where: Filter) -> list[list[Item]]:
    """The largest group first, and each group in order of path."""
    rows = [row for batch in catalogue.scan(connection, embeddings.c.signature, where) for row in batch]
    if not rows:
        return []
    paths, blobs = zip(*rows, strict=True)
    signatures = np.frombuffer(b"".join(blobs), "<f4").reshape(len(paths), -1)
    members = defaultdict(list)
    for path, group in zip(paths, _group(signatures).tolist(), strict=True):
        members[group].append(path)
    groups = [sorted(group) for group in members.values() if len(group) > 1]
    groups.sort(key=lambda group: (-len(group), group[0]))
    items = catalogue.at_paths(connection, [path for group in groups for path in group])
    return [[items[path] for path in group] for group in groups]


def _group(signatures: np.ndarray) -> np.ndarray:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    # Merging near-equal signatures first keeps ten thousand cubes from making fifty million pairs.
    step = TOLERANCE / 10
    distinct, which = np.unique(np.rint(signatures / step).astype(np.int64), axis=0, return_inverse=True)
    near = KDTree(distinct).query_ball_point(distinct, TOLERANCE / step, p=np.inf)
    columns, row_starts = np.concatenate(near), np.cumsum([0, *map(len, near)])
    links = csr_array((np.ones(len(columns), bool), columns, row_starts))
    return connected_components(links, directed=False)[1][which.ravel()]
