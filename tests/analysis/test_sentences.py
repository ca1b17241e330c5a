import pytest

from shapeseek.analysis.sentences import parse


@pytest.mark.parametrize(
    ("text", "target", "clauses"),
    [
        ("A blue sofa.", "blue sofa", []),
        ("the chair right next to the window", "chair", [("NEAR", "window")]),
        ("Where's the nearest bin to the door?", "bin", [("NEAREST", "door")]),
        ("the stool farthest away from the bar", "stool", [("FARTHEST", "bar")]),
        ("It is a brown box. It is under the desk.", "brown box", [("UNDER", "desk")]),
        ("the rug between the sofa and the TV", "rug", [("BETWEEN", "sofa", "tv")]),
        ("the shelf with a clock on it", "shelf", [("UNDER", "clock")]),
        ("Next to the bed, the lamp", "lamp", [("NEAR", "bed")]),
        ("the cabinet to the left of the oven", "cabinet", [("LEFT_OF", "oven")]),
        ("Facing the window, the chair on the right", "chair", [("RIGHT", "window")]),
        ("the tallest plant in the corner of the room", "plant", [("TALLEST",), ("CORNER",)]),
        ("the vase on the table, not the one by the door", "vase", [("ON", "table")]),
        ("I am tired. Show me a bed", "bed", []),
        ("the clock on the wall", "clock", []),
        ("a built-in wardrobe", "built-in wardrobe", []),
        ("a standing lamp", "standing lamp", []),
        ("窓のそばの椅子", "窓のそばの椅子", []),
        ("🪑", "🪑", []),
        ("next to", "next to", []),
    ],
)
def test_a_sentence_is_split_into_target_relations_and_anchors(text, target, clauses):
    sentence = parse(text)
    assert sentence.target == target
    assert [(clause.relation.name, *clause.anchors) for clause in sentence.clauses] == clauses
