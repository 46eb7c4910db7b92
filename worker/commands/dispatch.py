"""`wellread dispatch`: the dispatcher."""

import argparse

from worker.startup import start_django


def main(argv: list[str]) -> int:
    argparse.ArgumentParser("wellread dispatch", description="Recover and resend jobs.").parse_args(argv)
    start_django()

    from worker.dispatcher import run_forever

    run_forever()
    return 0
