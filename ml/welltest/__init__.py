"""Pressure transient analysis: the network proposes, the physics checks."""
