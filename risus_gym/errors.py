"""The errors that users are meant to see."""


class RisusError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""


class TooLargeError(RisusError):
    """A fight has more states than the exact solver's budget allows."""
