"""Find objects in room scans, and look at them where they stand."""

from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

import numpy as np
import streamlit as st

from shapeseek.analysis.results import STRUCTURE, SceneObject
from shapeseek.library import Library
from shapeseek.search.results import Located
from shapeseek.store.columns import printable
from shapeseek.store.filters import Filter
from shapeseek.webui import visit
from shapeseek.webui.widgets import text
from shapeseek.webui.widgets.details import download, show_details
from shapeseek.webui.widgets.gallery import Card, gallery, item_card, pager
from shapeseek.webui.widgets.viewer import OpenScene, open_scene, viewer
from shapeseek.webui.workspace import Workspace

MOST_ANSWERS = 8
LEAST_SCORE = 0.01
"""For an answer other than the best to be worth showing."""
SIMILAR_SHAPES = 3


@dataclass
class Focus:
    """What is in view. It starts on the best answer, and clicks move it."""

    scene: str
    object: int | None = None


def show(workspace: Workspace) -> None:
    scenes = workspace.library.items(Filter(kind="scene"))
    if not scenes:
        text.invitation(
            "No scans yet",
            "Add a folder of room scans on the Library page, and their objects can be found here.",
        )
        return
    sentence, chosen = _ask([scene.path for scene in scenes])
    if not sentence and chosen is None and len(scenes) > 1:
        text.aside(f"Ask across all {len(scenes):,} scenes, or open one.")
        grid, page = st.container(), pager(len(scenes), key="scene-page")
        with grid:
            cards = [item_card(workspace.library, scene.path, scene.caption) for scene in scenes[page]]
            if picked := gallery(cards, key="scenes"):
                visit.go_to("locate", scene=visit.to_token(picked))
        return

    def locate() -> tuple[list[Located], Focus]:
        with st.spinner("Looking"):
            found = workspace.library.locate(sentence, scene=chosen, k=MOST_ANSWERS) if sentence else []
        found[1:] = [one for one in found[1:] if one.score >= LEAST_SCORE]
        return found, Focus(found[0].scene, found[0].object) if found else Focus(chosen or scenes[0].path)

    answers, focus = visit.remember("located", (sentence, chosen, workspace.revision()), locate)
    _show_scene(workspace, sentence, answers, focus)


def _ask(scenes: list[str]) -> tuple[str, str | None]:
    with st.container(horizontal=True):
        sentence = st.text_input(
            "Locate",
            key="q",
            type="search",
            placeholder="Say which object, such as the chair next to the window",
            label_visibility="collapsed",
            bind="query-params",
        )
        in_url, names = visit.from_token(st.query_params.get("scene", "")), _short_names(scenes)
        st.session_state["chosen-scene"] = in_url if in_url in names else None
        chosen = st.selectbox(
            "Scene",
            scenes,
            index=None,
            format_func=lambda path: names[path],
            key="chosen-scene",
            placeholder="All scenes",
            label_visibility="collapsed",
            width=280,
            on_change=_put_scene_in_url,
        )
    return sentence.strip(), chosen


def _put_scene_in_url() -> None:
    """Streamlit's own binding would put the short name there, which changes as scenes are added."""
    if (chosen := st.session_state["chosen-scene"]) is None:
        st.query_params.pop("scene", None)
    else:
        st.query_params["scene"] = visit.to_token(chosen)


def _short_names(paths: list[str]) -> dict[str, str]:
    """The paths' ends, with as many folders as it takes to tell them apart."""
    depth, parts = 1, [PurePath(path).parts for path in paths]
    while len({own[-depth:] for own in parts}) < len(set(parts)):
        depth += 1
    return {path: printable(str(PurePath(*own[-depth:]))) for path, own in zip(paths, parts, strict=True)}


def _show_scene(workspace: Workspace, sentence: str, answers: list[Located], focus: Focus) -> None:
    scene = open_scene(workspace, focus.scene)
    target = next((thing for thing in scene.objects if thing.id == focus.object), None)
    answer = next((one for one in answers if Focus(one.scene, one.object) == focus), None)
    anchors = [scene.objects[anchor] for anchor in answer.anchors] if answer else []

    view, side = st.columns([5, 2], gap="medium")
    with view:
        clicked = viewer(scene.drawable, key="scene-view", target=target, anchors=anchors)
    with side:
        if sentence and not (answers and answers[0].confident):
            closest = " These come closest." if answers else ""
            text.notice("warning", f"Nothing fits that well.{closest}")
        if target is None:
            _about_scene(workspace, scene)
        else:
            _about_object(workspace, scene, target, answer)
        shape = None if target is None else _similar_shapes(workspace.library, scene, target)

    if answers:
        st.markdown("**Best matches**")
        if (picked := _answers(workspace, answers, answer)) is not None:
            focus.scene, focus.object = picked.scene, picked.object
            st.rerun()
    st.markdown("**Objects in this scene**")
    listed = _objects(scene, target)
    if clicked is not None or listed is not None:
        focus.object = listed if clicked is None else clicked
        st.rerun()
    show_details(workspace, shape)


def _about_scene(workspace: Workspace, scene: OpenScene) -> None:
    item = workspace.library.item(scene.path)
    text.heading(item.caption)
    text.facts(
        {
            "Scene": text.file_name(item.path),
            "Dimensions": text.dimensions(item.extent),
            "Points": f"{item.points:,}",
            "Objects": f"{len(_things(scene)):,}",
        }
    )
    text.aside("Click an object for its caption, its points and shapes like it.")


def _about_object(workspace: Workspace, scene: OpenScene, thing: SceneObject, answer: Located | None) -> None:
    box = np.reshape(thing.upright_box, (2, 3))
    text.heading(thing.caption)
    text.facts(
        {
            "Match": f"{answer.score:.0%}" if answer else "",
            "Placed by": ", ".join(answer.anchor_labels) if answer else "",
            "Size": f"{text.dimensions((box[1] - box[0]).round(2))} m",
            "Scene": f"{text.file_name(scene.path)}, object {thing.id}",
        }
    )
    name = f"{PurePath(text.file_name(scene.path)).stem}-object-{thing.id}.ply"
    download("Export as PLY", name, partial(workspace.library.export_object, scene.path, thing.id))


def _similar_shapes(library: Library, scene: OpenScene, thing: SceneObject) -> str | None:
    """Returns the path of the one that was just clicked."""
    if not (hits := library.search(like=scene.path, object=thing.id, k=SIMILAR_SHAPES)):
        return None
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.markdown("**Similar shapes**", width="content")
        if st.button("See more", type="tertiary", icon=":material/arrow_forward:", icon_position="right"):
            visit.go_to("search", like=visit.to_token(scene.path), object=str(thing.id))
    return gallery([item_card(library, hit.path, hit.caption) for hit in hits], key="similar", layout="list")


def _answers(workspace: Workspace, answers: list[Located], current: Located | None) -> Located | None:
    objects = {scene: workspace.library.objects(scene) for scene in {one.scene for one in answers}}
    cards = [
        Card(
            str(rank),
            objects[one.scene][one.object].thumbnail,
            one.caption,
            text.file_name(one.scene),
            f"{one.score:.0%}",
        )
        for rank, one in enumerate(answers)
    ]
    rank = str(answers.index(current)) if current else ""
    picked = gallery(cards, key="answers", layout="small", current=rank)
    return None if picked is None else answers[int(picked)]


def _objects(scene: OpenScene, current: SceneObject | None) -> int | None:
    things, grid = _things(scene), st.container()
    page = pager(len(things), key=f"objects of {visit.to_token(scene.path)}")
    cards = [Card(str(thing.id), thing.thumbnail, thing.label, thing.caption) for thing in things[page]]
    with grid:
        picked = gallery(cards, key="objects", layout="small", current=str(current.id) if current else "")
    return None if picked is None else int(picked)


def _things(scene: OpenScene) -> list[SceneObject]:
    return [thing for thing in scene.objects if thing.label not in STRUCTURE]
