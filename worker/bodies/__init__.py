"""What each kind of job does. Importing this loads torch, so that no upload waits for it."""

from webapp.lithology.services import EXPLAIN, NAME_ROCK, PREVIEW
from webapp.live.services import CLOSE, NAME_LIVE_ROCK
from webapp.training.lithology import TRAIN
from webapp.uploads.services import ANALYSE
from webapp.wells.services import FILL_DEMO
from webapp.welltests.services import REFIT
from worker.bodies import demo, lithology, live, training, uploads, welltests
from worker.runner import Body

BODIES: dict[str, Body] = {
    ANALYSE.name: uploads.analyse_upload,
    FILL_DEMO.name: demo.fill_demo,
    PREVIEW.name: lithology.preview_lithology,
    NAME_ROCK.name: lithology.name_rock,
    EXPLAIN.name: lithology.explain_window,
    TRAIN.name: training.train_lithology,
    REFIT.name: welltests.refit_period,
    NAME_LIVE_ROCK.name: live.name_rock,
    CLOSE.name: live.close_feed,
}
