"""The one expected failure."""


class InputError(ValueError):
    """What the user gave cannot be used. The message names the cause and what to do, and is shown as it is."""
