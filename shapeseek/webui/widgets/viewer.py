"""The interactive 3D view."""

from collections.abc import Sequence
from dataclasses import dataclass

from shapeseek.analysis.results import SceneObject
from shapeseek.webui import visit
from shapeseek.webui.widgets.buffers import Drawable, drawable_scene
from shapeseek.webui.widgets.component import mount
from shapeseek.webui.workspace import Workspace


@dataclass(frozen=True)
class OpenScene:
    path: str
    objects: tuple[SceneObject, ...]
    drawable: Drawable


def open_scene(workspace: Workspace, path: str) -> OpenScene:
    """From the library's stored sample, so the size of the scan's file does not matter."""

    def load() -> OpenScene:
        objects = workspace.library.objects(path)
        labels = [thing.label for thing in objects]
        return OpenScene(path, objects, drawable_scene(workspace.library.preview(path), labels))

    return visit.remember("scene", (path, workspace.revision()), load)


def viewer(
    drawable: Drawable, *, key: str, target: SceneObject | None = None, anchors: Sequence[SceneObject] = ()
) -> int | None:
    """Returns the id of the scene's object that was just clicked."""
    marks = [
        {"object": thing.id, "role": "target" if thing is target else "anchor", "box": thing.upright_box}
        for thing in (target, *anchors)
        if thing is not None
    ]
    picked = mount("viewer", drawable.message(marks), key=key)
    return None if picked is None else int(picked)
