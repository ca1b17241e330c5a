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
    Relation.LEFT: rf"(?:on|to|at) (?:the|your|my) (?:far )?left{_SIDE}|left(?:most|-most|-hand)?(?! out)",
    Relation.RIGHT: rf"(?:on|to|at) (?:the|your|my) (?:far )?right{_SIDE}|right(?:most|-most|-hand)?",
    Relation.CORNER: r"(?:in|into|at) (?:the|a) (?:\w+ )?corner",
    Relation.MIDDLE: r"(?:in|at) the (?:middle|cent(?:re|er))(?! of)|middle(?! of)",
    Relation.FARTHEST: r"(?:f[au]rth(?:er|est)|far|most distant)(?: away)?(?: from)?"
    r"|away from|not (?:next to|near|by)",
    Relation.NEAREST: r"(?:close|near)(?:e?r|e?st)(?: to)?",
    Relation.BETWEEN: r"(?:in )?between",
    Relation.IN_FRONT_OF: r"in front of",
    Relation.BEHIND: r"behind",
    Relation.OPPOSITE: r"opposite(?: to)?|across from|facing",
    Relation.ABOVE: r"above|over",
    Relation.UNDER: r"under(?:neath)?|below|beneath",
    Relation.NEAR: r"next to|besides?|near(?: to)?|(?:close|up|adjacent) to|alongside|against|around|by"
    r"|at(?: \w+ \w+ of)?",
    Relation.ON: r"on top(?: of)?|atop|upon|on|inside|in(?= the| a)",
    Relation.LARGEST: r"(?:bigg|larg|wid|long)(?:er|est)",
    Relation.SMALLEST: r"(?:small|narrow|tini)(?:er|est)",
    Relation.TALLEST: r"tall(?:er|est)",
    Relation.SHORTEST: r"short(?:er|est)",
    Relation.HIGHEST: r"high(?:er|est)|topmost|(?:top|upper)(?= one)",
    Relation.LOWEST: r"lowest|(?:lower|bottom)(?= one| of)",
}
_RELATION = re.compile("|".join(rf"(?<![\w-])(?P<{r.name}>{words})(?![\w-])" for r, words in _WORDS.items()))
_CONVERSE = {
    Relation.ON: Relation.UNDER,
    Relation.ABOVE: Relation.UNDER,
    Relation.UNDER: Relation.ABOVE,
    Relation.NEAR: Relation.NEAR,
    Relation.BEHIND: Relation.IN_FRONT_OF,
    Relation.IN_FRONT_OF: Relation.BEHIND,
}
_ROOM_PARTS = {"floor": Relation.LOWEST, "ground": Relation.LOWEST, "ceiling": Relation.HIGHEST}

_REQUEST = re.compile(
    r"^.*\b(?:(?:find|show|bring|get|give)(?: me)?|locate|where(?:'s| is| are)|(?:look|search)(?:ing)? for"
    r"|(?:go|me|point) to|pick|select|choose|i(?: want| need| mean|'d like| would like)|this is"
    r"|(?:turn|switch) o(?:n|ff)|open|close)(?= (?:the|an?|my|some) (?!one))"
)
_VIEWPOINT = re.compile(
    r"(?:\b(?:when|if|as|while) (?:you(?: are|'re)? )?|^|(?<=[,.] ))(?:stand(?:ing)? [^,.]*?)?"
    r"(?:fac(?:e|ing)|look(?:ing)? at) ([^,.]+)"
)
_ASIDE = re.compile(
    r"\b(?:(?:in|of) (?:the|this) room|in here|"
    r"(?:right|just|directly) (?=next|beside|by|under|above|be[lh]|in fr|over)"
    r"|(?:not|rather than|instead of) (?:the|an?) [^,.]*|^there(?:'s| is| are)(?: \w+ of)?)"
)
_HOLDER = re.compile(r" (?:with|that has|which has|that(?= the| a)|where) ")
_FILLER = re.compile(
    r"^(?:of|among)\b|\b(?:of (?:the|these|those|all) (?:two|three|four)|(?:that|it|which)'s|the|an?|ones?"
    r"|that|which|it|its|them|is|are|there|here|where|each|pick|select|choose|please"
    r"|two|three|four|both|other|side|thing|(?:stand|sitt|ly|hang|lean|rest)ing$"
    r"|stands|sits|lies|hangs?|tucked|pushed|pulled|placed|located|mounted)\b|[^\w\s'-]"
)


def parse(text: str) -> Sentence:
    """English relations are understood. Anything else is taken whole, as the target."""
    rest = " ".join(text[:1000].lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    viewpoint = _VIEWPOINT.search(rest)
    faced = _phrase(viewpoint[1]) if viewpoint else ""
    rest = _ASIDE.sub("", _REQUEST.sub("", _VIEWPOINT.sub("", rest)))

    found = list(_RELATION.finditer(rest))
    starts = [*(match.start() for match in found), len(rest)]
    target, clauses = rest[: starts[0]], []
    for match, end in zip(found, starts[1:], strict=True):
        relation, words = Relation[str(match.lastgroup)], rest[match.end() : end]
        anchor = re.split(r"[.,;]", words)[0]
        if not relation.needs_anchor:
            target = target if _phrase(target) else words
            clauses.append(
                Clause(relation, (faced,) if faced and relation in (Relation.LEFT, Relation.RIGHT) else ())
            )
        elif not _phrase(target):  # "the nearest chair to the door", or "next to the bed, the lamp"
            first, joint, second = [*re.split(r"(,| to | from )", words, maxsplit=1), "", ""][:3]
            target, anchor = (second, first) if joint == "," else (first, second)
            clauses += _anchored(relation, anchor)
        elif not _phrase(anchor) and relation in _CONVERSE and not clauses and _HOLDER.search(target):
            target, anchor = _HOLDER.split(target, maxsplit=1)  # "the table with a vase on it"
            clauses += _anchored(_CONVERSE[relation], anchor)
        else:
            clauses += _anchored(relation, anchor)
    named = _phrase(target) or faced
    return Sentence(named, tuple(clauses)) if named else Sentence(text, ())


def _anchored(relation: Relation, words: str) -> list[Clause]:
    most = 2 if relation == Relation.BETWEEN else 1
    anchors = tuple(filter(None, map(_phrase, words.split(" and "))))[:most]
    # Walls, floor and ceiling span the room, so their boxes say little about what is near them.
    if not anchors or anchors[0].split()[-1] in ("wall", "walls"):
        return []
    return [Clause(_ROOM_PARTS[anchors[0]])] if anchors[0] in _ROOM_PARTS else [Clause(relation, anchors)]


def _phrase(words: str) -> str:
    """The first part that names something, without the small words."""
    parts = re.split(r"[.?!;] |, (?=the |it |which )", words)
    phrases = (" ".join(_FILLER.sub(" ", part.strip()).split()) for part in parts)
    return next(filter(None, phrases), "").removesuffix(" and")
