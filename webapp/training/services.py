import hashlib
import tempfile
from pathlib import Path

from ml.learning.card import Task, read_card, shipped_path
from webapp.data_folder import sync
from webapp.training.models import ModelInUse, ModelVersion
from webapp.wells.models import Project


def shipped_model(task: Task) -> ModelVersion:
    """The version that comes with this release, copied into the data folder when it is first used."""
    return keep_model(task, shipped_path(task), None)


def project_model(project: Project) -> ModelVersion | None:
    """The model that names a project's rock. The shipped one knows only simulated rock, as in the demo."""
    if in_use := ModelInUse.objects.filter(project=project).select_related("version").first():
        return in_use.version
    return shipped_model("lithology") if project.is_demo else None


def keep_model(task: Task, source: Path, project: Project | None, **facts: bool) -> ModelVersion:
    content = source.read_bytes()
    version = ModelVersion(task=task, sha256=hashlib.sha256(content).hexdigest())
    if not version.path.exists():
        with tempfile.NamedTemporaryFile(dir=version.path.parent, delete=False) as draft:
            draft.write(content)
        sync(Path(draft.name))
        Path(draft.name).replace(version.path)
    defaults = {"task": task, "name": lambda: read_card(version.path).name, **facts}
    return ModelVersion.objects.get_or_create(sha256=version.sha256, project=project, defaults=defaults)[0]
