import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from ml.errors import InputError
from ml.formats.inputs import inputs_beside
from ml.formats.read import open_reading
from ml.formats.reading import Vibration
from webapp.live import services
from webapp.wells.models import Role, Well

_CHUNK_S = 0.5


class Command(BaseCommand):
    help = "Replay a vibration log into a well as a live feed, as the first admin of its project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--well", type=int, required=True, help="the number in the address of its page")
        parser.add_argument("--speed", type=float, default=1.0, help="times real time (default: 1)")

    def handle(self, *args: Any, file: Path, well: int, speed: float, **options: Any) -> None:
        target = Well.objects.filter(pk=well).first()
        if target is None or not speed > 0:
            raise CommandError("Give the number of a well that exists, and a speed above zero.")
        try:
            with open_reading(file, inputs_beside(file)) as reading:
                if reading.summary.questions:
                    raise InputError(f"{reading.summary.questions[0].text} Answer that in {file.stem}.toml.")
                if not isinstance(reading.data, Vibration):
                    raise InputError(f"{file.name} holds no vibration.")
                self._replay(
                    reading.data, target, f"{file.stem[:90]} {timezone.now():%Y-%m-%d %H%M%S}", speed
                )
        except (InputError, OSError) as error:
            raise CommandError(error) from None

    def _replay(self, log: Vibration, well: Well, name: str, speed: float) -> None:
        rate = log.sample_rate_hz or 0
        user = well.project.memberships.filter(role=Role.ADMIN).earliest("pk").user
        feed = services.open_feed(user, well, name, rate, len(log.axes))
        self.stdout.write(f"Follow it from the well's page, or at {feed.get_absolute_url()}")
        self.stdout.flush()
        step = min(max(1, round(rate * _CHUNK_S)), services.MAX_CHUNK_BYTES // 12)
        began = time.monotonic()
        for start in range(0, log.samples, step):
            stop = min(start + step, log.samples)
            time.sleep(max(0, began + stop / rate / speed - time.monotonic()))
            services.append(user, feed, start, log.read(start, stop))
        services.close(user, feed)
