"""What `inspect`, `interpret` and `classify` share: one result per file, for a person or as JSON."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console

from ml.errors import InputError

Result = TypeVar("Result")


def file_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"wellread {command}", description=description)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON object per file")
    return parser


def for_each_file(
    arguments: argparse.Namespace,
    work: Callable[[Path], Result],
    as_json: Callable[[Result], dict[str, Any]],
    show: Callable[[Console, Result], None],
) -> int:
    """Report on every file, going on past those that cannot be used. Returns the exit status."""
    console = Console(markup=False, highlight=False, emoji=False)
    status = 0
    for name in arguments.files:
        try:
            result = work(Path(name))
        except (InputError, OSError) as error:
            status = 1
            cause = (
                f"The file cannot be opened: {error.strerror}." if isinstance(error, OSError) else str(error)
            )
            if arguments.json:
                print(json.dumps({"file": name, "error": cause}), flush=True)
            else:
                console.print(f"{name}: {cause}", style="red")
            continue
        if arguments.json:
            print(json.dumps({"file": name, **as_json(result)}, allow_nan=False), flush=True)
        else:
            console.print(name, style="bold")
            show(console, result)
    return status
