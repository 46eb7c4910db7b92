"""Signing in, the first admin, and API tokens."""
