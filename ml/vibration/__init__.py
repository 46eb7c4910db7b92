"""What a vibration log looks like, at any length and with no model. Nothing here needs torch."""
