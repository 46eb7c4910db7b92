"""A vibration log: its plots, the rock along it, and why the network thinks so."""
