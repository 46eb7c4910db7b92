"""A project's rock classes, labels and ties."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from ml.errors import InputError
from ml.formats.reading import Drilling, Intervals
from ml.formats.store import load_reading
from ml.lithology.labelling import Marked
from ml.lithology.sensor import sample_rate
from ml.lithology.track import UNKNOWN
from ml.lithology.wording import described_rows, is_mixture, leading_phrase, suggest
from webapp.labels.models import Label, RockClass, Tie, Wording
from webapp.labels.ties import worked_out
from webapp.lithology.findings import restate
from webapp.lithology.services import log_of
from webapp.uploads.models import Revision, Upload
from webapp.wells.models import Project, Role

LONGEST_NAME, LONGEST_WORDING = 60, 300
MOST_WORDINGS = 800  # a form may have 1,000 fields


@dataclass(frozen=True)
class Described:
    """The intervals of a table that share a wording."""

    wording: str
    intervals: list[tuple[float, float]]

    @property
    def thickness(self) -> float:
        return sum(base - top for top, base in self.intervals)


@transaction.atomic
def add_rock(user: User, project: Project, name: str) -> RockClass:
    """The class of that name, in any case of letters, made if it is new."""
    _take_turns(user, project)
    name = rock_name(name)
    return _named(project, name) or project.rocks.create(name=name)


@transaction.atomic
def rename_rock(user: User, rock: RockClass, name: str) -> None:
    _take_turns(user, rock.project)
    rock.name = rock_name(name)
    if _named(rock.project, rock.name) not in (None, rock):
        raise InputError(
            f'There is already a class named "{rock.name}". Merge the two, or choose another name.'
        )
    rock.save(update_fields=["name"])


@transaction.atomic
def merge_rocks(user: User, rock: RockClass, into: RockClass) -> None:
    _take_turns(user, rock.project)
    if into == rock or into.project != rock.project:
        raise InputError("Choose another of the project's classes to merge it into.")
    rock.labels.update(rock=into)
    rock.wordings.update(rock=into)
    rock.delete()


@transaction.atomic
def remove_rock(user: User, rock: RockClass) -> None:
    _take_turns(user, rock.project)
    if rock.labels.exists():
        raise InputError(f'"{rock}" has labels. Merge it into another class, or remove them first.')
    rock.delete()


@transaction.atomic
def add_label(user: User, revision: Revision, mark: Marked, note: str = "") -> Label:
    """A label by depth serves every log of the well. One by time serves this log alone."""
    log, (start, end, name) = revision.upload, mark.span
    return log.well.labels.create(
        rock=add_rock(user, log.well.project, name),
        log=None if mark.by_depth else log,
        rate_hz=None if mark.by_depth else sample_rate(log_of(revision)),
        start=start,
        end=end,
        note=note[:LONGEST_WORDING],
        created_by=user,
    )


def remove_label(user: User, label: Label) -> None:
    label.well.project.require(user, Role.ENGINEER)
    label.delete()


@transaction.atomic
def tie_log(user: User, revision: Revision, tie: Tie) -> None:
    """Replace a log's tie with an unsaved one, if that gives it depths."""
    _take_turns(user, revision.upload.well.project)
    worked_out(tie, log_of(revision))
    chosen = {name: getattr(tie, name) for name in ("drilling", "starts", "offset_s", "top", "base")}
    Tie.objects.update_or_create(log=revision.upload, defaults={**chosen, "tied_by": user})
    restate(user, revision.upload)


@transaction.atomic
def untie(user: User, log: Upload) -> None:
    _take_turns(user, log.well.project)
    Tie.objects.filter(log=log).delete()
    restate(user, log)


def descriptions(table: Upload) -> list[Described]:
    """What an upload says of the rock, thickest first. Most kinds of file say nothing."""
    if table.analysed is None or table.analysed.kind not in ("intervals", "drilling"):
        return []
    data = load_reading(table.analysed.reading_folder).data
    found = described_rows(data) if isinstance(data, Drilling) else data
    if not isinstance(found, Intervals):
        return []
    wordings = [text.casefold()[:LONGEST_WORDING] for text in found.description]
    if len(set(wordings)) > MOST_WORDINGS:  # free text, which differs on every row
        wordings = ["mixed rocks" if is_mixture(text) else leading_phrase(text) or text for text in wordings]
    if len(set(wordings)) > MOST_WORDINGS:
        raise InputError(
            f"{table} has over {MOST_WORDINGS} different descriptions. Add a column of plain rock names."
        )
    grouped: dict[str, Described] = {}
    for wording, top, base in zip(wordings, found.top.tolist(), found.base.tolist(), strict=True):
        grouped.setdefault(wording, Described(wording, [])).intervals.append((top, base))
    return sorted(grouped.values(), key=lambda described: -described.thickness)


def proposals(project: Project, wordings: list[str]) -> dict[str, tuple[str, bool]]:
    """A class name for each wording, empty to leave it out, and whether the project chose that before."""
    remembered = dict(project.wordings.values_list("text", "rock__name"))
    names = list(project.rocks.values_list("name", flat=True))
    return {
        text: (remembered[text] or "", True) if text in remembered else (suggest(text, names), False)
        for text in wordings
    }


@transaction.atomic
def import_table(user: User, table: Upload, content: list[Described], meanings: Mapping[str, str]) -> int:
    """Replace the labels that came from a table, and remember what its wordings mean."""
    project = table.well.project
    _take_turns(user, project)
    rocks = {name: add_rock(user, project, name) for name in dict.fromkeys(meanings.values()) if name}
    Wording.objects.bulk_create(
        [Wording(project=project, text=text, rock=rocks.get(name)) for text, name in meanings.items()],
        update_conflicts=True,
        unique_fields=["project", "text"],
        update_fields=["rock"],
    )
    return _replace_labels(user, table, content, {text: rocks.get(name) for text, name in meanings.items()})


def import_again(table: Upload) -> None:
    """Have a table's labels follow a new reading of it, as when its unit is corrected. Lock the project."""
    if labels := list(table.imported_labels.select_related("rock")):
        rocks = {each.text: each.rock for each in table.well.project.wordings.select_related("rock")}
        try:
            content = descriptions(table)
        except InputError:
            content = []
        _replace_labels(labels[0].created_by, table, content, rocks | {x.note: x.rock for x in labels})


def remove_imported(user: User, table: Upload) -> None:
    table.well.project.require(user, Role.ENGINEER)
    table.imported_labels.all().delete()


def rock_name(text: str) -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"Give the rock a name of 1 to {LONGEST_NAME} ordinary characters.")
    if name.casefold() == UNKNOWN:
        raise InputError('"Unknown" is what a model says when it names no rock. Leave such rock unlabelled.')
    return name


def _replace_labels(
    user: User, table: Upload, content: list[Described], rocks: Mapping[str, RockClass | None]
) -> int:
    """They keep their age, so a newer table still wins."""
    created = table.imported_labels.values_list("created", flat=True).first() or timezone.now()
    table.imported_labels.all().delete()
    rows = {(span, rocks.get(each.wording)): each.wording for each in content for span in each.intervals}
    constituents = Counter(span for span, _ in rows)  # a row for each is another way to write a mixture
    shared = {"well": table.well, "table": table, "created_by": user, "created": created}
    labels = [
        Label(rock=rock, start=span[0], end=span[1], note=wording, **shared)
        for (span, rock), wording in rows.items()
        if rock and constituents[span] == 1
    ]
    # A table may give a thin bed inside a thick interval, and the thin one says more.
    return len(Label.objects.bulk_create(sorted(labels, key=lambda label: label.start - label.end)))


def _named(project: Project, name: str) -> RockClass | None:
    return next((rock for rock in project.rocks.all() if rock.name.casefold() == name.casefold()), None)


def _take_turns(user: User, project: Project) -> None:
    """Lock the project, so that no label is given to a class while it is merged away."""
    project.require(user, Role.ENGINEER)
    project.lock()
