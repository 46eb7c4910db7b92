"""The entry point of `wellread` and `manage.py`."""

import sys
from importlib import import_module

from worker.supervisor import follow_supervisor

# These run before Django starts. Each is a module of worker.commands, imported only when it is asked for.
COMMANDS = {
    "up": "Set everything up and run the whole application",
    "test": "Run the tests",
    "inspect": "Say how each file is read",
    "interpret": "Interpret the well tests in each gauge file",
    "train": "Train a lithology model on labelled recordings",
    "classify": "Name the rock in each window of each vibration log",
    "reproduce": "Rerun a paper's experiment",
    "rebuild": "Train a shipped model again from its simulator",
    "serve": "Run only the web server",
    "work": "Run only a worker",
    "dispatch": "Run only the dispatcher",
}
_WITHOUT_TABLES = {"help", "-h", "--help", "version", "check", "makemigrations", "migrate", "showmigrations"}


def main() -> int:
    follow_supervisor()
    command, *arguments = sys.argv[1:] or ["help"]
    if command in COMMANDS:
        try:
            return int(import_module(f"worker.commands.{command}").main(arguments))
        except KeyboardInterrupt:
            return 130
    if command in ("help", "-h", "--help"):
        if arguments and arguments[0] in COMMANDS:
            return int(import_module(f"worker.commands.{arguments[0]}").main(["--help"]))
        if not arguments:
            print("Wellread's commands:", *(f"    {n:<11}{text}" for n, text in COMMANDS.items()), sep="\n")

    from django.core.management import execute_from_command_line

    from worker.startup import migrate, start_django

    start_django()
    if command not in _WITHOUT_TABLES:
        migrate()
    if command == "shell":
        arguments = ["--verbosity=0", *arguments]  # or it lists its imports on standard output
    execute_from_command_line(["wellread", command, *arguments])
    return 0
