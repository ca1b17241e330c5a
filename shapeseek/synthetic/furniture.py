"""The kinds of furniture that rooms are composed from: what they are called, and how big they are."""

import re
from dataclasses import dataclass
from functools import cache

Range = tuple[float, float]


@dataclass(frozen=True)
class Role:
    pattern: str
    """Matches the whole name of a mesh that can play the role."""
    height: Range
    """Metres."""
    longest: float
    """The longest that it can be along the floor."""


ROLES = {
    "office chair": Role(r".*(office|swivel|barber).* chair|chair desk", (0.85, 1.2), 0.75),
    "armchair": Role(r".*armchair.*|.*lounge.* chair.*|bean bag|rocking chair", (0.7, 1.05), 1.05),
    "stool": Role(r".*stool.*|bar chair|.*ottoman|puff", (0.4, 0.8), 0.6),
    "chair": Role(r"(?!.*(deck|beach|relax|wheel)).*\bchair( \w+)*", (0.75, 1.05), 0.62),
    "sofa": Role(r".*\b(sofa|couch|futon)\b.*", (0.7, 1.0), 2.8),
    "bench": Role(r"(?!weight).*\bbench( \w+)?", (0.42, 0.85), 1.7),
    "nightstand": Role(r".*(night ?stand|bedside|side table|cabinet bed).*", (0.42, 0.7), 0.6),
    "bunk bed": Role(r"bunk bed|bed bunk|mezzanine bed", (1.5, 1.85), 2.2),
    "bed": Role(r"(?!flower).*\bbed( (double|king|single|frame|decorated))?|crib", (0.55, 1.2), 2.2),
    "lamp": Role(
        r"((desk|table|little) )?lamp( (round |square )?table)?|light (desk|small)", (0.3, 0.65), 0.45
    ),
    "floor lamp": Role(
        r"floor lamp|lamp .*(floor|standing)|light (floor|stand)|coat rack.*", (1.3, 1.85), 0.55
    ),
    "ceiling lamp": Role(
        r".*(pendant|chandelier|hanging l|ceiling (l|fan)).*|(lamp|light).* ceiling.*", (0.2, 0.7), 0.8
    ),
    "coffee table": Role(r".*(coffee|tea) table|table (coffee|low).*", (0.3, 0.5), 1.3),
    "desk": Role(r"(.* )?desk( corner| table)?|dressing table", (0.72, 0.8), 1.8),
    "table": Role(r"(.* )?table( (cloth|cross|glass|medium|round|small|long|with|on).*)?", (0.7, 0.8), 2.0),
    "wall cabinet": Role(
        r".*(upper|wall).* cabinet|.*cabinet upper.*|kitchencabinet.*|bathroom cabinet", (0.5, 0.9), 1.0
    ),
    "range hood": Role(r"(range )?hood( \w+)?|extractorhood", (0.4, 0.8), 0.9),
    "sink": Role(r"(?!.*heat).*(\bsink|basin|vanity|lavatory)( (square|cabinet|large))?", (0.8, 1.05), 1.3),
    "kitchen cabinet": Role(
        r"kitchen ?(cabinet|counter|drawers).*|(lower|drawers).* cabinet|dishwasher", (0.84, 0.92), 1.2
    ),
    "stove": Role(r"(kitchen )?(stove|oven|cooker)( (electric|large|multi|single))?", (0.84, 0.95), 0.9),
    "refrigerator": Role(r".*(fridge|refrigerator).*|water cooler", (1.2, 1.95), 0.95),
    "washing machine": Role(
        r".*(washing machine|dryer machine|freezer)|washer dryer stacked", (0.82, 0.9), 0.8
    ),
    "wardrobe": Role(
        r"wardrobe|cupboard|.*(high|display|door|chinese) cabinet|.*locker|closet", (1.6, 2.25), 1.8
    ),
    "bookcase": Role(r".*(bookcase|bookshelf|shelves|shelving|shelf unit|cube shelf).*", (0.9, 2.1), 1.8),
    "cabinet": Role(r".*(cabinet|dresser|sideboard|tv stand).*|drawer|.*of drawers", (0.45, 1.3), 1.8),
    "wall shelf": Role(r"wall shelf|shelf (small|large|big).*|towel rack", (0.15, 0.5), 1.2),
    "toilet": Role(r"(bathroom )?toilet( square)?|toilets unit|bidet", (0.6, 0.85), 0.75),
    "bathtub": Role(r".*bathtub|island bath|jacuzzi", (0.5, 0.7), 1.8),
    "shower": Role(r"(corner |bathroom )?shower( (stall|cubicle|round))?", (1.9, 2.2), 1.1),
    "television": Role(
        r"(.* )?(tv|television|monitor)( (16:9|modern|vintage|on a stand))?"
        r"|.*screen|.*imac.*|desktop computer",
        (0.35, 0.75),
        1.3,
    ),
    "plant": Role(
        r"(potted |house|little |decorative |small potted )?plant( small)?|ficus|flowers|orchids|bonsai tree",
        (0.35, 1.6),
        0.9,
    ),
    "door": Role(r"(double |glass )?door( (double|with .*))?|.*french window.*", (2.0, 2.15), 1.6),
    "window": Role(r"(?!wall|roof)(\w+ ){0,2}window( (large|small|. panes|with .*))?", (0.9, 1.5), 1.8),
    "curtain": Role(r".*curtains?( \w+)?", (1.6, 2.3), 1.8),
    "picture": Role(r".*(picture ?frame|painting|mirror|white ?board).*|.*wall clock", (0.4, 1.0), 1.4),
    "radiator": Role(r".*radiator.*|.*(wall air conditioner|internal unit)", (0.4, 0.75), 1.3),
    "fireplace": Role(r"fireplace|(grand )?piano", (0.95, 1.4), 1.6),
    "pillow": Role(r"(throw )?pillows?( \w+)*|cushion.*|teddy bear|folded clothes", (0.12, 0.4), 0.6),
    "bin": Role(r"trash ?can.*|.*\b(bin|dustbin|basket|laundry bag|bucket)", (0.3, 0.8), 0.55),
    "box": Role(
        r"(.*(cardboard|storage) )?box( (open|closed))?|crate|suitcase|briefcase|backpack", (0.2, 0.6), 0.7
    ),
    "person": Role(r"(\w+ )?(man|woman|male|female|boy|girl)", (1.3, 1.85), 1.0),
}
CLUTTER = "object"
"""The role of any mesh that has no other."""
STRUCTURE = ("wall", "floor", "ceiling")
"""The labels of the objects that make up the room itself."""
CLASSES = (*STRUCTURE, *ROLES, CLUTTER)
TABLE_TOP_THINGS = ("box", "book", "bottle", "cup", "bowl", "plate", "plant", "lamp", "laptop", "keyboard")
"""What is expected in place of furniture, in a scan that is too small for a room."""


@cache
def role_of(name: str) -> str:
    return next((role for role, rule in ROLES.items() if re.fullmatch(rule.pattern, name)), CLUTTER)
