"""Which columns of a vibration log are the accelerometer's axes."""

import re

from ml.errors import InputError
from ml.formats.columns import Columns, Field
from ml.formats.reading import Question
from ml.formats.time_columns import Timing

_DERIVED = r"\b(free|filtered|filt|offset|bias)\b"


def choose_axes(columns: Columns, timing: Timing | None) -> list[Field]:
    likely = likely_axes(columns, timing)
    axes = [columns.named(name) for name in columns.findings.inputs.channels] or likely[:3]
    if not axes:
        raise InputError("The file holds no waveform. Export the samples, with a column for each axis.")
    if wrong := [field.name for field in axes if field.content != "numbers"]:
        raise InputError(f'The column "{wrong[0]}" holds no samples. Choose other channels.')
    if len({field.index for field in axes}) < len(axes):
        raise InputError("Choose one to three different channels.")
    numbers = _untimed([field for field in columns.fields if field.content == "numbers"], timing)
    if len(numbers) > 1:
        text = f"Which of the {len(numbers)} channels are the axes? Choose up to three."
        choices, chosen = tuple((f.name, f.name) for f in numbers), tuple(field.name for field in axes)
        unreadable = any(field.content == "words" and not field.heading.words for field in columns.fields)
        is_open = len(likely) > 3 or (len(likely) < 3 and unreadable)
        columns.findings.offer(Question("channels", text, choices, multiple=True, chosen=chosen), is_open)
    return axes


def likely_axes(columns: Columns, timing: Timing | None) -> list[Field]:
    named, unnamed = (_untimed(columns.having(role), timing) for role in ("axis", "unknown"))
    is_recorder = columns.table.sample_rate_hz is not None  # then every channel is a signal, named or not
    if is_recorder and len(named) + len(unnamed) <= 3:
        return sorted(named + unnamed, key=lambda field: field.index)
    named = [field for field in named if not field.heading.says(_DERIVED)] or named
    measured = [field for field in named if field.heading.unit("acceleration")]
    named = measured if len(measured) >= 3 else named  # and not the same axes in counts
    lettered = [field for field in named if _letter(field)]
    if len(lettered) == 3 == len({_letter(field) for field in lettered}):
        return sorted(lettered, key=_letter)
    return named or (unnamed if is_recorder else columns.varying(unnamed))


def _untimed(fields: list[Field], timing: Timing | None) -> list[Field]:
    return [field for field in fields if not (timing and timing.uses(field))]


def _letter(field: Field) -> str:
    letter = re.search(r"(?:\b|^a|acc|accel|gf)([xyz])\b", field.heading.words)
    return letter[1] if letter else ""
