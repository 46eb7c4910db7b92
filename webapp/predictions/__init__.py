"""What the models said about each upload."""
