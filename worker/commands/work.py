"""`wellread work QUEUE`: one worker."""

import argparse
import os
import tempfile

from webapp.data_folder import data_folder
from worker.startup import start_django


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("wellread work", description="Run the jobs of one queue.")
    parser.add_argument("queue", choices=["interactive", "analysis", "training"])
    queue = parser.parse_args(argv).queue
    if queue == "training":
        os.nice(10)
    else:
        # Read by NumPy and torch when they are imported.
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    start_django()
    # Scratch files can be gigabytes, and the system's folder for them is often held in memory.
    tempfile.tempdir = str(data_folder() / "incoming")

    from worker.bodies import BODIES
    from worker.consumer import consume

    consume(queue, BODIES)
    return 0
