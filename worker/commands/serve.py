"""`wellread serve`: the web server."""

import argparse
import os
import sys

from gunicorn.app.wsgiapp import run

from webapp.data_folder import data_folder


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("wellread serve", description="Run the web server.")
    parser.add_argument("--bind", default="127.0.0.1:8000", help="HOST:PORT, or fd://N for an open socket")
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args(argv)
    # Gunicorn imports from the working directory, and reads a gunicorn.conf.py that it finds there.
    os.environ["WELLREAD_DATA_DIR"] = str(data_folder())
    os.chdir("/")
    sys.argv[1:] = [
        "webapp.wsgi:application",
        f"--bind={arguments.bind}",
        f"--workers={arguments.processes}",
        "--worker-class=gthread",
        "--threads=16",
        "--graceful-timeout=3",
        "--log-level=warning",
        "--no-control-socket",
    ]
    run()
    return 0
