#!/usr/bin/env python3
"""Wellread's command in a checkout. It builds `.venv` if need be, and runs `wellread` there.

Until then only the standard library is at hand.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def install(extra: str) -> None:
    """Install the pinned dependencies, unless that has been done since they last changed."""
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(pins + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed{extra}"
    VENV.mkdir(exist_ok=True)
    with (VENV / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
            return
        print("Installing what Wellread needs into .venv. This takes a few minutes, once.", file=sys.stderr)
        if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
            run([sys.executable, "-m", "venv", str(VENV)])
        run(
            [
                str(PYTHON),
                "-m",
                "pip",
                "install",
                "--constraint",
                "constraints.txt",
                "--editable",
                f".{extra}",
            ]
        )
        for done in (stamp, VENV / "installed"):
            done.write_text(wanted)


def run(command: list[str]) -> None:
    # Standard output is kept for results, which scripts parse.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("Set-up failed for the reason above. Mend that and run the same command again.")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Wellread needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install("[dev]" if sys.argv[1:2] == ["test"] else "")
    os.environ.setdefault("WELLREAD_DATA_DIR", str(ROOT / "data"))
    os.execv(PYTHON, [str(PYTHON), "-P", "-m", "worker", *sys.argv[1:]])


if __name__ == "__main__":
    main()
