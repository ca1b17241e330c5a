"""Looking through a library, which needs neither the model nor the user's files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from shapeseek.analysis.results import Preview, Scene, SceneObject
from shapeseek.search.duplicates import find_duplicates
from shapeseek.search.results import Labelled
from shapeseek.store import catalogue, notes, scenes
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Database
from shapeseek.store.filters import EVERYTHING, Filter, as_list
from shapeseek.store.paths import AnyPath, absolute
from shapeseek.store.records import Item


class Browser:
    """The part of `Library` that only reads and tags rows."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def items(self, where: Filter = EVERYTHING, *, offset: int = 0, limit: int | None = None) -> list[Item]:
        """One page of the items, in order of path."""
        with self._database.read() as connection:
            return catalogue.page(connection, where, offset, limit)

    def count(self, where: Filter = EVERYTHING) -> int:
        with self._database.read() as connection:
            return catalogue.count(connection, where)

    def is_empty(self) -> bool:
        with self._database.read() as connection:
            return catalogue.is_empty(connection)

    def item(self, path: AnyPath) -> Item:
        with self._database.read() as connection:
            return catalogue.item(connection, absolute(path))

    def thumbnail(self, path: AnyPath) -> bytes:
        """JPEG."""
        with self._database.read() as connection:
            return catalogue.thumbnail(connection, absolute(path))

    def objects(self, scene: AnyPath) -> tuple[SceneObject, ...]:
        """The objects of an indexed scene, each with its thumbnail, in order of id."""
        with self._database.read() as connection:
            return _objects(connection, scenes.scene_id(connection, absolute(scene)))

    def preview(self, scene: AnyPath) -> Preview:
        """A sample of an indexed scene to draw, in the frame of its objects' `upright_box`."""
        with self._database.read() as connection:
            return Preview(**scenes.preview(connection, scenes.scene_id(connection, absolute(scene))))

    def duplicates(self, where: Filter = EVERYTHING) -> list[list[Item]]:
        """Copies of one geometry in any format, scale or rotation. Shapes, unless `where` names a kind."""
        with self._database.read() as connection:
            return find_duplicates(connection, where.with_default_kind("shape"))

    def tags(self) -> dict[str, int]:
        """Every tag, with the number of items that have it."""
        with self._database.read() as connection:
            return notes.tag_counts(connection)

    def tag(self, *paths: AnyPath, add: Sequence[str] = (), remove: Sequence[str] = ()) -> int:
        """Change the tags of items, or of all the items in folders. Returns how many items that is."""
        with self._database.write() as connection:
            return notes.retag(connection, [absolute(path) for path in paths], as_list(add), as_list(remove))

    def save_labels(self, labelled: Iterable[Labelled]) -> int:
        """Tag each confidently labelled item with its best label. Returns how many items that is."""
        paths_by_label = defaultdict(list)
        for item in labelled:
            if item.confident:
                paths_by_label[item.labels[0].label].append(item.path)
        with self._database.write() as connection:
            return sum(notes.retag(connection, paths, [label], []) for label, paths in paths_by_label.items())

    def _stored_scene(self, path: str) -> Scene:
        with self._database.read() as connection:
            scene = scenes.scene_id(connection, path)
            preview = Preview(**scenes.preview(connection, scene))
            return Scene(_objects(connection, scene), scenes.instance(connection, scene), preview)


def _objects(connection: Connection, scene: int) -> tuple[SceneObject, ...]:
    return tuple(
        SceneObject(
            id=row.number,
            label=row.label,
            caption=row.caption,
            score=row.score,
            box=row.box,
            upright_box=row.upright_box,
            vector=unpack_vectors([row.vector])[0],
            thumbnail=row.thumbnail,
        )
        for row in scenes.objects_of(connection, scene, thumbnails=True)
    )
