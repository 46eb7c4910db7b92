"""The one expected failure."""


class InputError(ValueError):
    """What the user gave cannot be used. The message, shown as it is, names the cause and what to do."""
