"""Analytical responses in Laplace space. Any well combines with any reservoir and any boundary."""
