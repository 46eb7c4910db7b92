"""The views of any stretch of a surveyed log. A close one is worked out from its samples, and a wide one
from the survey, so the work is bounded whatever the length."""

from dataclasses import dataclass, replace

import numpy as np

from ml.formats.reading import Vibration
from ml.types import Floats, Integers
from ml.vibration import spectra, wavelet
from ml.vibration.blocks import LONGEST_FRAME, SHORTEST_FRAME, Layout, measure
from ml.vibration.faults import Fault
from ml.vibration.indicators import Indicators, Records, indicators, tally
from ml.vibration.samples import power_of_two, read_padded, read_piece
from ml.vibration.spectra import Image, Spectrum
from ml.vibration.survey import Survey

CLOSE = 1 << 18  # samples
CLOSE_WAVEFORM = 1 << 20
FEWEST_SAMPLES = 16
BUCKETS = 1200
COLUMNS = 600
SPECTRUM_FRAME = 1 << 15


@dataclass(frozen=True)
class Waveform:
    """The least and greatest sample from each time to the next, as (axes, buckets), so no spike is lost."""

    time_s: Floats
    low: Floats
    high: Floats
    samples_in_bucket: int


@dataclass(frozen=True)
class Stretch:
    survey: Survey
    start: int
    stop: int

    @classmethod
    def of(cls, survey: Survey, start_s: float = 0, end_s: float = np.inf) -> "Stretch":
        """The nearest that lies in the log and has enough samples to plot."""
        samples = survey.log.samples
        start, stop = (round(min(max(time * survey.rate, 0), samples)) for time in (start_s, end_s))
        length = min(max(stop - start, FEWEST_SAMPLES), samples)
        start = min(max((start + stop - length) // 2, 0), samples - length)
        return cls(survey, start, start + length)

    @property
    def samples(self) -> int:
        return self.stop - self.start

    @property
    def range_s(self) -> tuple[float, float]:
        return self.start / self.survey.rate, self.stop / self.survey.rate

    @property
    def is_close(self) -> bool:
        return self.samples <= CLOSE

    def faults(self) -> list[Fault]:
        start_s, end_s = self.range_s
        return [fault for fault in self.survey.faults if fault.start_s < end_s and fault.end_s > start_s]

    def waveform(self) -> Waveform:
        if self.samples <= CLOSE_WAVEFORM:
            stop = min(self.stop + 1, self.survey.log.samples)  # so that the line reaches the plot's edge
            low = high = read_padded(self.survey.log, self.start, stop)
            first, width = self.start, 1
        else:
            edges, rows = self.survey.pyramid.across(self.start, self.stop, BUCKETS // 2)
            low, high, first, width = rows["low"].T, rows["high"].T, edges[0], edges[1] - edges[0]
        step = 1 if low.shape[1] <= 2 * BUCKETS else low.shape[1] // BUCKETS
        starts = np.arange(0, low.shape[1], step)
        low, high = np.fmin.reduceat(low, starts, axis=1), np.fmax.reduceat(high, starts, axis=1)
        return Waveform((first + starts * width) / self.survey.rate, low, high, int(step * width))

    def indicators(self) -> Indicators:
        if self.is_close:
            return indicators(self._tally(self.start, self.stop))
        block = self.survey.pyramid.layout.block
        ends = (self.start, self.start + -self.start % block), (self.stop - self.stop % block, self.stop)
        parts = [self._tally(start, stop) for start, stop in ends if start < stop]
        return indicators(np.vstack([self._blocks()["tally"], *parts]))

    def spectrum(self) -> Spectrum:
        if not self.is_close:
            return self.surveyed_spectrum()
        frame = power_of_two(max(self.samples / 8, min(self.samples, 64)), 2, SPECTRUM_FRAME)
        live = read_piece(self.survey.log, self.start, self.stop).live
        frames = spectra.frame_densities(live, frame, max(frame // 3, 1), self.survey.rate)
        (density,) = spectra.where_heard(*spectra.mean_densities(*frames, np.array([0])))
        return Spectrum(spectra.edges_hz(np.arange(frame // 2 + 1), frame, self.survey.rate), density)

    def surveyed_spectrum(self) -> Spectrum:
        return spectrum_of(self.survey, self._blocks())

    def stft(self, axis: int, columns: int = COLUMNS) -> Image:
        layout, rate = self.survey.pyramid.layout, self.survey.rate
        if self.is_close:
            # Frames that grow as the root of the length resolve time and frequency about equally on screen.
            frame = power_of_two(3 * np.sqrt(self.samples), 2 * SHORTEST_FRAME, LONGEST_FRAME)
            layout = Layout(-(-self.samples // columns), frame)
            edges: Integers = np.arange(self.start, self.stop + layout.block, layout.block)
            rows, _ = measure(self._axis(axis), layout, self.start, len(edges) - 1)
        else:
            edges, rows = self.survey.pyramid.across(self.start, self.stop, columns // 2)
            rows = rows[:, axis : axis + 1]
        starts = np.arange(0, len(rows), max(1, round(len(rows) / columns)))
        density = spectra.where_heard(*spectra.mean_densities(rows["density"], rows["weight"], starts))
        edges_s = np.minimum(np.append(edges[starts], edges[-1]), self.survey.log.samples) / rate
        return Image(edges_s, layout.edges_hz(rate), density[:, 0].T)

    def scalogram(self, axis: int, columns: int = COLUMNS) -> Image:
        rate = self.survey.rate
        if not self.is_close:
            lowest_hz = 4 * rate / self.survey.pyramid.layout.frame  # under that, bins are too wide for it
            return wavelet.wavelet_power_from(
                self.stft(axis, columns), wavelet.scale_edges_hz(lowest_hz, rate)
            )
        edges_hz = wavelet.scale_edges_hz(min(12 * rate / self.samples, rate / 20), rate)
        reach = int(wavelet.REACH_PERIODS * rate / edges_hz[0])
        (live,) = read_piece(self._axis(axis), self.start - reach, self.stop + reach).live
        edges = np.linspace(0, self.samples, min(self.samples, columns) + 1)
        power = wavelet.wavelet_power(live, reach + edges, edges_hz, rate)
        return Image((self.start + edges - 0.5) / rate, edges_hz, power)

    def _blocks(self) -> Records:
        return self.survey.pyramid.inside([(self.start, self.stop)])

    def _tally(self, start: int, stop: int) -> Records:
        return tally(read_piece(self.survey.log, start, stop).live, stop - start)

    def _axis(self, axis: int) -> Vibration:
        log, one = self.survey.log, slice(axis, axis + 1)
        return replace(log, axes=log.axes[one], read=lambda start, stop: log.read(start, stop)[one])


def spectrum_of(survey: Survey, rows: Records) -> Spectrum:
    (density,) = spectra.where_heard(*spectra.mean_densities(rows["density"], rows["weight"], np.array([0])))
    return Spectrum(survey.pyramid.layout.edges_hz(survey.rate), density)
