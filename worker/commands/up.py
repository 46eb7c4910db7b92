"""`wellread up`: set everything up and run the whole application."""

import argparse
import http.client
import os
import signal
import socket
import sys
import time
from contextlib import closing, suppress

from filelock import FileLock, Timeout

from ml.errors import InputError
from webapp.data_folder import data_folder
from worker.startup import migrate, start_django
from worker.supervisor import Service, Supervisor

_EVERY_ADDRESS = ("0.0.0.0", "::")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("wellread up", description="Set everything up and run Wellread.")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this machine only)"
    )
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args(argv)
    try:
        with (
            FileLock(data_folder() / "up.lock", timeout=0),
            _listen(arguments.host, arguments.port) as listener,
        ):
            _run(arguments.host, listener)
    except Timeout:
        sys.exit(f"Wellread is already running on {data_folder()}. Stop it, or set WELLREAD_DATA_DIR.")
    except InputError as error:
        sys.exit(str(error))
    return 0


def _listen(host: str, port: int) -> socket.socket:
    """The port is held here, so that requests wait while the web server starts or restarts."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from None


def _run(host: str, listener: socket.socket) -> None:
    shown = "localhost" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    named = os.environ.get("WELLREAD_HOSTS") or ("*" if host in _EVERY_ADDRESS else "")
    os.environ["WELLREAD_HOSTS"] = f"{named},{shown}"
    address = f"{shown}:{listener.getsockname()[1]}"
    _say(f"Data folder: {data_folder()}")
    first_page = _prepare()

    stopping: list[int] = []  # not an Event, whose lock a signal handler could find held
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: stopping.append(received))
    _say("Starting the web server, the workers and the dispatcher…")
    web = Service("web server", ["serve", f"--bind=fd://{listener.fileno()}"], (listener.fileno(),))
    supervisor = Supervisor([web])
    try:
        # The web server goes first, as the workers' imports would hold it up.
        while not stopping and not _answers(address, supervisor):
            time.sleep(0.1)
        supervisor.services += [
            *(
                Service(f"{queue} worker", ["work", queue])
                for queue in ("analysis", "interactive", "training")
            ),
            Service("dispatcher", ["dispatch"]),
        ]
        if not stopping:
            print(f"Wellread is at http://{address}/ (Ctrl-C stops it)", flush=True)
            if first_page:
                print(
                    f"Create the first admin with this one-time link: http://{address}{first_page}",
                    flush=True,
                )
        while not stopping:
            supervisor.tend()
            time.sleep(0.2)
    finally:
        _say("Stopping…")
        supervisor.stop()


def _prepare() -> str | None:
    """Migrate, and gather the static files. Returns the path of the set-up page while there is no admin."""
    start_django()

    from django.core.management import call_command
    from django.db import connection
    from django.urls import reverse

    from webapp.accounts.services import setup_secret

    migrate()
    _say("Preparing the pages…")
    unused = ["datasets", "templates", "widgetbundle.js", "htma*", "htmx-4*", "ext"]
    call_command("collectstatic", verbosity=0, interactive=False, ignore_patterns=unused, skip_checks=True)
    secret = setup_secret()
    connection.close()
    return reverse("accounts:setup", args=[secret]) if secret else None


def _answers(address: str, supervisor: Supervisor) -> bool:
    supervisor.tend()
    with (
        suppress(OSError, http.client.HTTPException),
        closing(http.client.HTTPConnection(address, timeout=2)) as web,
    ):
        web.request("GET", "/healthz")
        return web.getresponse().status < 500
    return False


def _say(text: str) -> None:
    with suppress(OSError):  # the terminal may be gone
        print(text, file=sys.stderr, flush=True)
