"""Vibration that arrives in chunks while the well is drilled."""
