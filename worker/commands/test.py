"""`wellread test`: the test suite. Arguments go to pytest."""

import os
import sys
from pathlib import Path


def main(argv: list[str]) -> int:
    checkout = Path(__file__).parents[2]
    if not (checkout / "tests" / "settings.py").is_file():
        sys.exit("The tests are not installed with Wellread. Run `python3 manage.py test` in a checkout.")
    os.chdir(checkout)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.execv(sys.executable, [sys.executable, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", *argv])
