"""Caption embeddings, each made once, when a query first needs it."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from sqlalchemy import delete, insert, select

from shapeseek.store.batches import batched
from shapeseek.store.columns import pack_vector, unpack_vectors
from shapeseek.store.database import Database
from shapeseek.store.schema import caption_vectors


def embed_captions(
    database: Database, captions: Collection[str], embed: Callable[[Sequence[str]], np.ndarray]
) -> np.ndarray:
    """(N, DIMENSIONS), in the order of `captions`."""
    packed: dict[str, bytes] = {}
    for batch in batched(captions):
        with database.read() as connection:
            stored = connection.execute(select(caption_vectors).where(caption_vectors.c.caption.in_(batch)))
            packed |= {row.caption: row.vector for row in stored}
        if new := [caption for caption in batch if caption not in packed]:
            packed |= zip(new, map(pack_vector, embed(new)), strict=True)
            rows = [{"caption": caption, "vector": packed[caption]} for caption in new]
            with database.write() as connection:
                # Another reader may have stored some of them in the meantime.
                connection.execute(delete(caption_vectors).where(caption_vectors.c.caption.in_(new)))
                connection.execute(insert(caption_vectors), rows)
    return unpack_vectors(packed[caption] for caption in captions)
