"""The Celery app. Its one task carries a job's id, and everything else about the job is in its row."""

from celery import Celery
from django.conf import settings

RUN_JOB = "wellread.run_job"

app = Celery("wellread")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,  # the dispatcher sends a job again, so a request never waits for the broker
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_timeout=1,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {"socket_connect_timeout": 1, "socket_timeout": 5}
else:
    _folder = str(settings.DATA_DIR / "broker")
    app.conf.broker_url = "filesystem://localhost"
    app.conf.broker_transport = "webapp.broker:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": _folder,
        "data_folder_out": _folder,
        "control_folder": _folder,
        "polling_interval": 0.05,
    }
