"""The plots of a flow period. Each is a pure function of its result and the reader's units."""
