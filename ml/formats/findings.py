"""What is learnt while a table is read: the choices made, the questions left, the rows left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ml.errors import InputError
from ml.formats import units
from ml.formats.headings import Heading, plain
from ml.formats.inputs import Inputs
from ml.formats.reading import Question
from ml.formats.units import Unit


@dataclass
class Findings:
    inputs: Inputs
    settings: dict[str, Question] = field(default_factory=dict)
    open: set[str] = field(default_factory=set)
    used: dict[int, tuple[str, str | None]] = field(default_factory=dict)  # role and unit, by column
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    rows: int = 0
    duration: float | None = None
    sample_rate_hz: float | None = None

    def offer(self, question: Question, ask: bool = False) -> None:
        """Record a choice that can be corrected. With `ask` it is an open question, unless it is answered."""
        self.settings[question.field] = question
        self.open.discard(question.field)
        if ask and not getattr(self.inputs, question.field):
            self.open.add(question.field)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def unit(
        self, name: str, dimension: str, column: Heading, stated: Unit | None, ask: bool = True
    ) -> Unit | None:
        """The unit given in the input `name`, or else the one that the file states."""
        given = getattr(self.inputs, name)
        unit = units.unit(given, dimension) if given else stated
        if stated and unit and unit != stated:
            self.note(
                f'The file gives "{column.name}" in {stated.name}. It is read in {unit.name}, as chosen.'
            )
        text = f'Which unit is the {name.removesuffix("_unit")} in "{column.name}" in?'
        choices = tuple((choice, choice) for choice in units.names(dimension))
        self.offer(Question(name, text, choices, chosen=(unit.name,) if unit else ()), ask and unit is None)
        return unit


def pick(wanted: str, names: Sequence[str], what: str) -> int:
    """The position of the sheet or column that a user names, or numbers from 1."""
    for spell in (str, plain, lambda name: plain(name.split("(")[0].split("[")[0].rsplit("/")[-1])):
        spelt = [spell(name) for name in names]
        if spell(wanted) and spelt.count(spell(wanted)) == 1:
            return spelt.index(spell(wanted))
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f'The file has no {what} "{wanted}". It has {", ".join(names[:20])}.')
