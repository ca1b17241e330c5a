"""The labels that the Label page shows and saves."""

from dataclasses import dataclass, replace

from shapeseek.search.results import Labelled, LabelScore
from shapeseek.webui.phrases import NONE_OF_THESE, verdict

MOST_DOUBTFUL = 24


@dataclass
class Sheet:
    """The model's labels, with the visitor's corrections over them."""

    names: list[str]
    labelled: list[Labelled]
    corrections: dict[str, str]
    """By path."""
    accept_guesses: bool
    """Whether an item that no label fits well still gets its best one."""

    def corrected(self) -> list[Labelled]:
        return [self._correct(item) for item in self.labelled]

    def _correct(self, item: Labelled) -> Labelled:
        name = self.corrections.get(item.path)
        if name is None:
            return replace(item, confident=True) if self.accept_guesses and not item.confident else item
        if name == NONE_OF_THESE:
            return replace(item, confident=False)
        return Labelled(item.path, (LabelScore(name, 1.0),), confident=True)

    def groups(self) -> dict[str, list[Labelled]]:
        """The largest first, and in each the surest item first."""
        groups: dict[str, list[Labelled]] = {name: [] for name in (*self.names, NONE_OF_THESE)}
        for item in sorted(self.corrected(), key=lambda item: -item.labels[0].score):
            groups[verdict(item)].append(item)
        order = sorted(groups, key=lambda name: (name == NONE_OF_THESE, -len(groups[name])))
        return {name: groups[name] for name in order}

    def doubtful(self) -> list[Labelled]:
        unchecked = (item for item in self.corrected() if item.path not in self.corrections)
        return sorted(unchecked, key=lambda item: item.labels[0].score)[:MOST_DOUBTFUL]
