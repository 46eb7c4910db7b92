"""The signal of a vibration log: its waveform, indicators and spectra, at any zoom and across rocks."""
