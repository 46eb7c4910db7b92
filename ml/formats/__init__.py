"""Files to readings, and the units they come in."""
