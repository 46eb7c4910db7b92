import hashlib
import tempfile
from pathlib import Path

from ml.learning.card import Task, read_card, shipped_path
from webapp.data_folder import sync
from webapp.training.models import ModelVersion


def shipped_model(task: Task) -> ModelVersion:
    """The version that comes with this release, copied into the data folder when it is first used."""
    content = shipped_path(task).read_bytes()
    version = ModelVersion(task=task, sha256=hashlib.sha256(content).hexdigest())
    if not version.path.exists():
        with tempfile.NamedTemporaryFile(dir=version.path.parent, delete=False) as draft:
            draft.write(content)
        sync(Path(draft.name))
        Path(draft.name).replace(version.path)
    defaults = {"task": task, "name": lambda: read_card(version.path).name}
    return ModelVersion.objects.get_or_create(sha256=version.sha256, defaults=defaults)[0]
