"""Choosing the captioner's nouns from WordNet and from the names of the training shapes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from shapeseek.errors import ShapeseekError
from shapeseek.model.captioner import MODIFIERS, Vocabulary
from shapeseek.synthetic.furniture import CLASSES, TABLE_TOP_THINGS
from shapeseek.training.pack import Pack

MOST_THINGS = 2700
ANIMAL, ARTIFACT, FOOD, PLANT = "05", "06", "13", "20"
EVERYDAY = {
    *(
        "furniture",
        "home appliance",
        "musical instrument",
        "hand tool",
        "kitchen utensil",
        "tableware",
        "plaything",
    ),
    *("motor vehicle", "sports equipment", "electronic equipment", "lamp", "footwear", "edible fruit", "bag"),
    *("plumbing fixture", "aircraft", "computer", "timepiece", "fastener", "power tool", "domestic animal"),
}
"""WordNet's counts come from old prose, so the kinds of these are taken even if it never saw them used."""
PLACES = (
    "room",
    "bedroom",
    "bathroom",
    "kitchen",
    "living room",
    "dining room",
    "office",
    "hallway",
    "classroom",
    "workshop",
    "shop",
    "table top",
)
BEINGS = ("man", "woman", "boy", "girl", "baby", "skull", "skeleton", "rock", "hand", "book", "logs")
MISFITS = {
    *("bed bunk", "bed floor", "pipe straight", "pot stew", "road corner", "table round", "wall corner"),
    *("arms", "bacteria", "colors", "cows", "dive", "flats", "irons", "oxen", "quarters", "stacks", "works"),
}
"""They pass the rules below, but are file names back to front, or are read in another sense."""


@dataclass(frozen=True)
class _Synset:
    topic: str
    words: list[str]
    parents: list[str]


def choose_vocabulary(pack: Pack, wordnet: Path) -> Vocabulary:
    if not (wordnet / "data.noun").is_file():
        raise ShapeseekError(f"WordNet is not in {wordnet}. On Debian and Ubuntu, install wordnet-base.")
    named_in = defaultdict(set)
    for collection, name in zip(pack.collections, pack.texts[pack.names], strict=True):
        for phrase in phrases(str(name)):
            named_in[phrase].add(collection)
    whole_names = Counter(name for _, name in set(zip(pack.collections, pack.texts[pack.names], strict=True)))

    merit = {
        noun: merit + 3 * len(named_in[noun]) ** 0.5
        for noun, merit in _concrete_nouns(wordnet, set(named_in))
    }
    # A phrase that two makers both chose as a name is a natural one, unless it begins with a mere adjective.
    for name, makers in whole_names.items():
        first, *rest = str(name).split() or [""]
        if (
            makers > 1
            and rest
            and rest[-1] in merit
            and first not in (*MODIFIERS, "small", "large", "big", "modern")
        ):
            merit.setdefault(str(name), 3.0 * makers)
    # "Antique" and "acoustic" are nouns too, but read as a caption cut short.
    for adjective, *_ in _records(wordnet / "index.adj"):
        if whole_names[adjective] < 2:
            merit.pop(adjective, None)
    ranked = sorted((noun for noun in merit if merit[noun] > 0), key=lambda noun: (-merit[noun], noun))
    candidates = dict.fromkeys([*CLASSES, *TABLE_TOP_THINGS, *BEINGS, *ranked])
    things = [noun for noun in candidates if noun not in (*MODIFIERS, *PLACES, *MISFITS)]
    return Vocabulary(PLACES, tuple(things[:MOST_THINGS]))


def phrases(name: str) -> list[str]:
    """Runs of up to three words, the likeliest to say what the thing is first."""
    words = name.split(" with ")[0].split()
    return [
        " ".join(words[end - length : end])
        for length in (3, 2, 1)
        for end in range(len(words), length - 1, -1)
    ]


def _concrete_nouns(wordnet: Path, in_names: set[str]) -> Iterator[tuple[str, float]]:
    """Nouns that mainly mean a thing, with a measure of how common they are."""
    synsets = {}
    for fields in _records(wordnet / "data.noun"):
        words = [word.replace("_", " ") for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        synsets[fields[0]] = _Synset(
            fields[1], words, [fields[n + 1] for n, field in enumerate(fields) if field == "@"]
        )
    uses: Counter[str] = Counter()
    for key, _, count in _records(wordnet / "cntlist.rev"):
        word, sense = key.split("%")
        uses[word.replace("_", " ")] += int(count) * (
            sense[:1] == "1" and sense[2:4] in (ANIMAL, ARTIFACT, FOOD, PLANT)
        )

    @cache
    def everyday(offset: str) -> bool:
        return synsets[offset].words[0] in EVERYDAY or any(map(everyday, synsets[offset].parents))

    for fields in _records(wordnet / "index.noun"):
        noun, senses = fields[0].replace("_", " "), fields[-int(fields[2]) :]
        concrete = [
            s
            for s in senses[: 3 if noun in in_names else 1]
            if synsets[s].topic in (ANIMAL, ARTIFACT, FOOD, PLANT)
        ]
        if (
            concrete
            and noun in synsets[concrete[0]].words
            and noun.replace(" ", "").isalpha()
            and len(noun) > 2
        ):
            leads = synsets[concrete[0]].words[0] == noun
            yield noun, min(uses[noun], 9) ** 0.5 + 1.5 * (leads and everyday(concrete[0]))


def _records(path: Path) -> Iterator[list[str]]:
    return (
        line.split("|")[0].split()
        for line in path.read_text("utf-8").splitlines()
        if not line.startswith(" ")
    )
