"""Splitting a referring sentence into its target, its relations and their anchors."""

import re
from dataclasses import dataclass

from shapeseek.geometry.relations import Relation


@dataclass(frozen=True)
class Clause:
    relation: Relation
    anchors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sentence:
    target: str
    clauses: tuple[Clause, ...]


_SIDE = r"(?: ?-?hand)?(?: side| end)?"
_WORDS = {
    Relation.LEFT_OF: rf"(?:to|on) the left{_SIDE} of|left of",
    Relation.RIGHT_OF: rf"(?:to|on) the right{_SIDE} of|right of",
    Relation.LEFT: rf"(?:on|to|at) (?:the|your|my) (?:far )?left{_SIDE}|left(?:most|-most|-hand)?",
    Relation.RIGHT: rf"(?:on|to|at) (?:the|your|my) (?:far )?right{_SIDE}|right(?:most|-most|-hand)?",
    Relation.CORNER: r"(?:in|into|at) (?:the|a) (?:\w+ )?corner",
    Relation.MIDDLE: r"(?:in|at) the (?:middle|cent(?:re|er))(?! of (?!the room))|middle(?! of)",
    Relation.FARTHEST: r"(?:f[au]rth(?:er|est)|far|most distant)(?: away)?(?: from)?|away from|not (?:next to|near|by)",
    Relation.NEAREST: r"(?:close|near)(?:e?r|e?st)(?: to)?",
    Relation.BETWEEN: r"(?:in )?between",
    Relation.IN_FRONT_OF: r"in front of",
    Relation.BEHIND: r"behind",
    Relation.OPPOSITE: r"opposite(?: to)?|across from|facing",
    Relation.ABOVE: r"above|over",
    Relation.UNDER: r"under(?:neath)?|below|beneath",
    Relation.NEAR: r"next to|besides?|near(?: to)?|close to|adjacent to|alongside|against|around|by|at(?: \w+ (?:\w+ )?of)?",
    Relation.ON: r"on top of|atop|upon|on|inside|in(?= the| a)",
    Relation.LARGEST: r"(?:bigg|larg|wid|long)(?:er|est)",
    Relation.SMALLEST: r"(?:small|narrow|tini)(?:er|est)",
    Relation.TALLEST: r"tall(?:er|est)",
    Relation.SHORTEST: r"short(?:er|est)",
    Relation.HIGHEST: r"high(?:er|est)|topmost",
    Relation.LOWEST: r"lowest",
}
_RELATION = re.compile(
    "|".join(rf"(?<![\w-])(?P<{relation.name}>{words})(?![\w-])" for relation, words in _WORDS.items())
)
_REQUEST = re.compile(
    r"^.*\b(?:find(?: me)?|show(?: me)?|locate|where(?:'s| is| are)|look(?:ing)? for|search for|(?:go|me|point) to"
    r"|pick|select|choose|bring me|get me|give me|i (?:want|need)(?= the| an? )|(?:this|there) is)\b"
)
_VIEWPOINT = re.compile(
    r"(?:(?:when|if|as|while) (?:you(?: are|'re)? )?|^|(?<=[,.] ))(?:stand(?:ing)? )?(?:fac(?:e|ing)|look(?:ing)? at) ([^,.]+)"
)
_INTENSIFIER = re.compile(
    r"\b(?:right|just|directly|immediately) (?=next|beside|by|under|above|below|behind|in front|over)"
)
_FILLER = re.compile(
    r"^of\b|\b(?:(?:in|of) (?:the|this) room|of (?:the|these|those|all) (?:two|three|four)|(?:that|it|which)'s"
    r"|the|an?|ones?|that|which|it|its|is|are|there|please|two|both|other|side"
    r"|(?:stand|sitt|ly|hang|lean|rest)ing(?! \w)|stands|sits|lies|hangs|tucked|pushed|placed|located|mounted)\b|[^\w\s'-]"
)
_ROOM_PARTS = {"floor": Relation.LOWEST, "ground": Relation.LOWEST, "ceiling": Relation.HIGHEST}


def parse(text: str) -> Sentence:
    """English relations are understood. Anything else is taken whole, as the target."""
    rest = " ".join(text[:1000].lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    viewpoint = _VIEWPOINT.search(rest)
    rest = _INTENSIFIER.sub("", _REQUEST.sub("", _VIEWPOINT.sub("", rest)))
    rest = re.sub(r"\b(?:in|of) (?:the|this) room\b", "", rest)

    found = list(_RELATION.finditer(rest))
    starts = [*(match.start() for match in found), len(rest)]
    target, clauses = _phrase(rest[: starts[0]]), []
    for match, end in zip(found, starts[1:], strict=True):
        relation, words = Relation[str(match.lastgroup)], rest[match.end() : end]
        if not relation.needs_anchor:
            target = target or _phrase(words)
            faced = viewpoint and relation in (Relation.LEFT, Relation.RIGHT) and _phrase(viewpoint[1])
            clauses.append(Clause(relation, (faced,) if faced else ()))
        elif target:
            clauses += _anchored(relation, re.split(r"[.,;]", words)[0])
        else:  # "the nearest chair to the door", or "next to the bed, the lamp"
            first, joint, second = [*re.split(r"(,| to | from )", words, maxsplit=1), "", ""][:3]
            named, anchor = (second, first) if joint == "," else (first, second)
            target, clauses = _phrase(named), clauses + _anchored(relation, anchor)
    return Sentence(target, tuple(clauses)) if target else Sentence(text, ())


def _anchored(relation: Relation, words: str) -> list[Clause]:
    anchors = tuple(filter(None, map(_phrase, words.split(" and "))))[
        : 2 if relation == Relation.BETWEEN else 1
    ]
    # Walls, floor and ceiling span the room, so their boxes say little about what is near them.
    if not anchors or anchors[0].split()[-1] in ("wall", "walls"):
        return []
    return [Clause(_ROOM_PARTS[anchors[0]])] if anchors[0] in _ROOM_PARTS else [Clause(relation, anchors)]


def _phrase(words: str) -> str:
    words = re.sub(r"\b((?:stand|sitt|ly|hang|lean|rest)ing) *$", r"\1", words.strip())
    return " ".join(_FILLER.sub(" ", words).split()).removesuffix(" and")
